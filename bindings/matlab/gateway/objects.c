/* Prepared objects by number. No number is used twice, so a stale handle finds nothing. */
#include "gateway.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct object {
    struct object *next;
    int64_t number;
    const lk_object_type *type;
    void *prepared;
} object;

static object *objects;

/* Counts on from the clock's microseconds, as a handle can outlive a copy of the gateway. */
static int64_t new_number(void) {
    static int64_t latest;
    struct timespec now;
    if (!latest && timespec_get(&now, TIME_UTC))
        latest = (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
    return ++latest;
}

mxArray *object_keep(const lk_object_type *type, void *prepared) {
    object *kept = malloc(sizeof(*kept));
    if (!kept) {
        type->destroy(prepared);
        fail(LUMIK_ERROR_MEMORY, "out of memory for the %s", type->name);
    }
    *kept = (object){objects, new_number(), type, prepared};
    objects = kept;
    return mxCreateDoubleScalar((double)kept->number);
}

/* The link to it, or else the list's last, which is NULL. */
static object **link_to(const mxArray *handle) {
    const int64_t number = take_integer(handle, "a handle");
    object **link = &objects;
    while (*link && (*link)->number != number)
        link = &(*link)->next;
    return link;
}

void *object_find(const mxArray *handle, const char *type_name) {
    const object *found = *link_to(handle);
    if (!found || strcmp(found->type->name, type_name) != 0)
        fail(LUMIK_ERROR_ARGUMENT,
             "the %s is gone, as it was deleted or lumik was cleared; make a new one", type_name);
    return found->prepared;
}

static void destroy(object **link) {
    object *gone = *link;
    *link = gone->next;
    gone->type->destroy(gone->prepared);
    free(gone);
}

void object_destroy(const mxArray *handle) {
    object **link = link_to(handle);
    if (*link)
        destroy(link);
}

void objects_destroy_all(void) {
    while (objects)
        destroy(&objects);
}
