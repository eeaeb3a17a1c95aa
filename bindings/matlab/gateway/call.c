/* One marshaller for every operation, driven by the kinds of its parameters. */
#include "call.h"

#include <string.h>

#include "core/util.h"

static void take_pair(call *self, const char *name, const mxArray *value) {
    if (!strcmp(name, "device"))
        self->device = is_default(value) ? 0 : take_choice(value, name, lk_device_names);
    else if (!strcmp(name, "threads"))
        self->threads = is_default(value) ? 0 : take_integer(value, name);
    else if (!strcmp(name, "rank"))
        self->layout.rank = lk_clamp(take_integer(value, name), 0, LUMIK_MAX_RANK);
    else if (!strcmp(name, "upright"))
        self->layout.upright = take_integer(value, name);
    else
        take_parameter(self, name, value);
}

/* Fills in what has no pair. Returns the type of the object that is to be `made`, if any. */
static const lk_object_type *complete(call *self, void **made) {
    static const lk_views none;
    const lk_object_type *makes = NULL;
    for (int i = 0; i < self->operation->parameter_count; i++) {
        const lk_parameter *parameter = &self->operation->parameters[i];
        if (parameter->kind == LK_OUTPUT_PLANES && !self->given[i])
            self->values[i].views = &none;
        if (parameter->kind == LK_NEW_PREPARED) {
            self->values[i].made = made;
            makes = parameter->object_type;
        }
    }
    return makes;
}

void call_run(const lk_operation *operation, int pair_count, const mxArray *const *pairs,
              int output_count, mxArray **outputs) {
    call self = {operation, pair_count, .outputs = mxCalloc(pair_count + 1, sizeof(mxArray *))};
    for (int i = 0; i < pair_count; i++, pairs += 2)
        take_pair(&self, take_text(pairs[0], "a name"), pairs[1]);
    void *made = NULL;
    const lk_object_type *makes = complete(&self, &made);

    lumik_context *context = session_context();
    check(lumik_context_set_device(context, (lumik_device)self.device));
    check(lumik_context_set_threads(context, self.threads));
    check_views(lk_call(context, operation, self.values), self.layout.upright);

    if (makes)
        self.outputs[self.output_count++] = object_keep(makes, made);
    for (int i = 0; i < lk_min(self.output_count, output_count); i++) {
        outputs[i] = self.outputs[i];
        if (mxIsLogical(outputs[i]))
            restore_logical(outputs[i]);
    }
}
