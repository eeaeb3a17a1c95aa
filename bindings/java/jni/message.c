/* One marshaller for every operation, driven by the kinds of its parameters.
 *
 * A message is 64-bit words, and only Message.java writes one. A block is a count, then that many
 * words. A text is a block of UTF-8 that ends with a zero byte. A call is the text of its name,
 * then a block of arguments, each the text of a parameter's name and a block with its value. */
#include <string.h>

#include "binding.h"
#include "core/util.h"
#include "core/waiting.h"
#include "ops/chain/chain.h"

#define VIEW_WORDS ((int64_t)(sizeof(lumik_view) / sizeof(int64_t)))

typedef struct block {
    int64_t *words;
    int64_t count;
} block;

typedef struct call {
    lumik_context *context;
    const store *stores;
    const lk_object_type *makes;
    owned *made;
    lk_link steps[LUMIK_MAX_STEPS];
    /* What values point to, for each parameter. No step of a chain has one of these kinds. */
    union {
        lk_views views;
        lk_bytes bytes;
        lk_links links;
        double reals[LUMIK_MAX_RANK];
        const char *texts[LK_MAX_TEXTS + 2];
    } storage[LK_MAX_PARAMETERS];
} call;

static int64_t take_word(block *from) {
    from->count--;
    return *from->words++;
}

static block take_block(block *from) {
    const int64_t count = take_word(from);
    const block taken = {from->words, count};
    from->words += count;
    from->count -= count;
    return taken;
}

static const char *take_text(block *from) {
    return (const char *)take_block(from).words;
}

/* Java gives a store's index in place of `memory`, and an offset into it in place of `data`. */
static lk_views resolve_views(const call *self, block given) {
    lumik_view *views = (lumik_view *)given.words;
    const int64_t count = given.count / VIEW_WORDS;
    for (lumik_view *view = views; view < views + count; view++) {
        view->data = view->rank ? self->stores[view->memory].address + (intptr_t)view->data : NULL;
        view->memory = LUMIK_MEMORY_HOST;
    }
    return (lk_views){views, count};
}

static lumik_status take_steps(call *self, block given, lk_links *links);

static lumik_status take_value(call *self, const lk_parameter *parameter, int index, block given,
                               lk_value *value) {
    switch (parameter->kind) {
    case LK_IMAGE:
    case LK_OUTPUT:
    case LK_WEIGHTS:
    case LK_FOOTPRINT:
    case LK_PER_AXIS:
    case LK_COLUMN:
    case LK_CANVAS:
    case LK_ANY_OUTPUT:
    case LK_MAP:
    case LK_LIKE:
        value->view = resolve_views(self, given).list;
        break;
    case LK_PLANES:
    case LK_OUTPUT_PLANES:
        self->storage[index].views = resolve_views(self, given);
        value->views = &self->storage[index].views;
        break;
    case LK_PER_CANVAS_AXIS:
        memset(self->storage[index].reals, 0, sizeof(self->storage[index].reals));
        value->reals = memcpy(self->storage[index].reals, given.words,
                              (size_t)lk_min(given.count, LUMIK_MAX_RANK) * sizeof(double));
        break;
    case LK_REAL:
    case LK_CHOICE:
    case LK_SWITCH:
    case LK_PREPARED:
        value->integer = *given.words;
        break;
    case LK_POSITIVE: /* several fill the parameters that follow, which share the name */
        for (int64_t i = 0; i < given.count; i++) {
            value[i].integer = given.words[i];
            value[i].real = value[i].real ? value[i].real : -0.0;
        }
        break;
    case LK_NATURAL:
    case LK_SIGN:
        value->integer = *given.words ? *given.words : LK_GIVEN_ZERO;
        break;
    case LK_CHOICES:
    case LK_RESULTS:
        value->results = given.words;
        break;
    case LK_BYTES:
        self->storage[index].bytes =
            (lk_bytes){given.words, given.count * (int64_t)sizeof(int64_t)};
        value->bytes = &self->storage[index].bytes;
        break;
    case LK_TEXT:
        value->text = take_text(&given);
        break;
    case LK_TEXTS: {
        /* One more than any parameter allows is enough to have it refused. */
        const char **texts = self->storage[index].texts;
        value->texts = texts;
        for (int i = 0; given.count && i <= LK_MAX_TEXTS; i++)
            *texts++ = take_text(&given);
        *texts = NULL;
        break;
    }
    case LK_NEW_PREPARED:
        self->makes = parameter->object_type;
        self->made = (owned *)given.words;
        value->made = &self->made->object;
        break;
    case LK_LINKS:
        value->links = &self->storage[index].links;
        return take_steps(self, given, &self->storage[index].links);
    }
    return LUMIK_OK;
}

static lumik_status take_arguments(call *self, const lk_operation *operation, block arguments,
                                   lk_value *values) {
    while (arguments.count) {
        const char *name = take_text(&arguments);
        int i = 0;
        while (i < operation->parameter_count && strcmp(operation->parameters[i].name, name) != 0)
            i++;
        if (i == operation->parameter_count)
            return LK_FAIL(self->context, LUMIK_ERROR_ARGUMENT, "%s takes no %s", operation->name,
                           name);
        LK_TRY(take_value(self, &operation->parameters[i], i, take_block(&arguments), &values[i]));
    }
    return LUMIK_OK;
}

/* Each step is the type of its result, then a call. */
static lumik_status take_steps(call *self, block given, lk_links *links) {
    for (*links = (lk_links){self->steps, 0}; given.count; links->count++) {
        lk_link step = {.type = take_word(&given)};
        LK_TRY(lk_find_step(self->context, take_text(&given), &step.operation));
        LK_TRY(take_arguments(self, step.operation, take_block(&given), step.values));
        /* The library refuses more steps before it reads any. */
        if (links->count < LUMIK_MAX_STEPS)
            self->steps[links->count] = step;
    }
    return LUMIK_OK;
}

lumik_status run_message(session *owner, const store *stores) {
    lumik_context *context = owner->context;
    block message = {(int64_t *)stores->address, INT64_MAX};
    const char *name = take_text(&message);
    const lk_operation *operation = lk_find_operation(name);
    if (!operation)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "there is no operation '%s'", name);

    call self; /* kilobytes, of which a call touches few: not cleared as a whole */
    self.context = context;
    self.stores = stores;
    self.makes = NULL;
    lk_value values[LK_MAX_PARAMETERS] = {{0}};
    LK_TRY(take_arguments(&self, operation, take_block(&message), values));
    const double start = lk_monotonic_seconds();
    LK_TRY(lk_call(context, operation, values));
    owner->seconds = lk_monotonic_seconds() - start;
    if (self.makes)
        self.made->destroy = self.makes->destroy;
    return LUMIK_OK;
}
