/* The inside of a matcher. */
#ifndef LK_OPS_MATCH_MATCHER_H
#define LK_OPS_MATCH_MATCHER_H

#include "core/operation.h"
#include "core/stack.h"
#include "core/view.h"
#include "ops/match/plan.h"

struct lumik_matcher {
    lk_match_rules rules;
    int64_t count, positions;
    double work; /* pixels times positions */
    lk_template *templates;
    char *store;
    int64_t store_size;
    /* Of the latest frame that all the windows were found to fit. */
    int64_t fitting_height, fitting_width;

    /* Each is made when first needed, in one block that starts with its shares. */
    lk_match_state on_cpu, on_gpu;
    int gpu;
    void *stream; /* of the latest frame */
    bool gpu_windows_stale;
};

/* Templates and masks are each a list, or one stack. `masks` and `thresholds` may be NULL. */
typedef struct lk_matcher_recipe {
    const lk_views *templates, *masks;
    const lk_bytes *windows;
    const lumik_view *thresholds;
    int64_t metric, peak_radius;
} lk_matcher_recipe;

lumik_status lk_make_matcher(lumik_context *context, const lk_matcher_recipe *recipe, void **made);
lumik_status lk_move_windows(lumik_context *context, lumik_matcher *matcher, const lk_bytes *given);

/* `records` is (templates, words of an lk_match_record), after the frames' axis if they have one.
 */
lumik_status lk_run_matcher(lumik_context *context, lumik_matcher *matcher,
                            const lumik_view *frames, const lumik_view *records,
                            const lumik_view *scores);

/* templates.c */
lumik_status lk_store_templates(lumik_context *context, lumik_matcher *matcher,
                                const lk_views *templates, const lk_views *masks,
                                const lumik_view *thresholds);

/* shares.c */

typedef struct lk_share_size {
    int tile;    /* the most positions a side, up to LK_MATCH_TILE */
    double work; /* of a band, roughly */
    int fewest_rows;
} lk_share_size;

typedef struct lk_share_list {
    lk_share *shares;
    int64_t count, tiles, partials;
} lk_share_list;

/* In host scratch memory, the largest first. */
lumik_status lk_list_shares(lumik_context *context, const lumik_matcher *matcher,
                            lk_share_size size, lk_share_list *list);

/* Places the arrays of a state, but for its templates and store, in `block`, which may be NULL.
 * Returns the bytes that they take. */
int64_t lk_lay_out_state(const lumik_matcher *matcher, const lk_share_list *list, char *block,
                         lk_match_state *state);

/* One frame. `records` has a row for each template; `scores`, if it has data, is one row. */
typedef struct lk_match_call {
    lk_stack frame, records, scores;
} lk_match_call;

lumik_status lk_prepare_match_on_cpu(lumik_context *context, lumik_matcher *matcher);
lumik_status lk_match_on_cpu(lumik_context *context, lumik_matcher *matcher,
                             const lk_match_call *call);

lumik_status lk_prepare_match_on_cuda(lumik_context *context, lumik_matcher *matcher);
lumik_status lk_match_on_cuda(lumik_context *context, lumik_matcher *matcher,
                              const lk_match_call *call);

/* Rough nanoseconds for a frame on one core. */
static inline double lk_match_cost(const lumik_matcher *matcher) {
    return matcher->work * (matcher->rules.type == LUMIK_U8 ? 0.012 : 0.05) +
           4 * (double)matcher->positions;
}

#endif
