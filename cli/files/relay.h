/* Three stages that take the same items in turn, each on a thread of its own. */
#ifndef LK_CLI_FILES_RELAY_H
#define LK_CLI_FILES_RELAY_H

#include "messages.h"

#define LK_STAGES 3

typedef enum lk_pace { LK_GOES_ON, LK_HAS_ENDED, LK_HAS_FAILED } lk_pace;

/* The first stage ends at the item that it cannot make, and the others then end there too. */
typedef lk_pace (*lk_stage)(void *user, int64_t item);

/* No stage gets more than `lead` items ahead of the next. The middle one runs on the calling
 * thread, and `team`, unless it is NULL, gets as many of its threads as that needs. Gives the first
 * stage to fail, or -1. */
lk_exit lk_relay(const lk_stage stages[LK_STAGES], void *user, int64_t lead, lumik_context *team,
                 int *failed);

#endif
