#include "layout.h"

#include <inttypes.h>
#include <string.h>

#include "random.h"

Layout plain_layout(void) {
    const bool on_gpu = harness.backend == BACKEND_CUDA;
    return (Layout){.memory = on_gpu ? LUMIK_MEMORY_CUDA : LUMIK_MEMORY_HOST};
}

/* Draws as many numbers on every back end, so that all of them see the same trials. */
static lumik_memory random_memory(void) {
    const int64_t draw = random_int(0, 15);
    if (harness.backend == BACKEND_CPU)
        return LUMIK_MEMORY_HOST;
    if (harness.backend == BACKEND_CUDA && draw >= 2)
        return LUMIK_MEMORY_CUDA;
    return draw % 2 ? LUMIK_MEMORY_PINNED : LUMIK_MEMORY_HOST;
}

Layout random_aligned_layout(void) {
    Layout layout = {.memory = random_memory()};
    layout.anchor = (Anchor)random_int(ANCHOR_MIDDLE, ANCHOR_BACK);
    if (one_in(3)) {
        layout.row_alignment = 64;
        layout.anchor = layout.anchor == ANCHOR_BACK ? ANCHOR_FRONT : layout.anchor;
    }
    return layout;
}

Layout random_layout(int64_t type) {
    Layout layout = {.memory = random_memory()};
    const bool unaligned = one_in(6) && layout.memory != LUMIK_MEMORY_CUDA;
    const int64_t unit = unaligned ? 1 : lumik_type_size(type);
    layout.anchor = (Anchor)random_int(ANCHOR_MIDDLE, ANCHOR_BACK);
    layout.offset = unit * random_int(0, 17);
    layout.padding = one_in(2) ? unit * random_int(1, 9) : 0;
    layout.other_channels = one_in(8) ? random_int(1, 2) : 0;
    layout.flips = one_in(5) ? random_int(1, (1 << LUMIK_MAX_RANK) - 1) : 0;
    layout.column_major = one_in(10);
    return layout;
}

Arrangement arrange(const lumik_view *like, const Layout *layout) {
    const int64_t size = lumik_type_size(like->type);
    Arrangement result = {.view = *like, .span = size};
    result.view.data = NULL;
    result.view.memory = layout->memory;

    int64_t step = size * (1 + layout->other_channels);
    for (int64_t i = 0; i < like->rank; i++) {
        const int64_t axis = layout->column_major ? i : like->rank - 1 - i;
        const int64_t extent = step * larger(like->shape[axis] - 1, 0);
        const bool flipped = layout->flips >> axis & 1;
        result.view.strides[axis] = flipped ? -step : step;
        result.origin += flipped ? extent : 0;
        result.span += extent;
        step += extent + (i < 2 ? layout->padding : 0);
        if (layout->row_alignment)
            step = round_up(step, layout->row_alignment);
    }
    if (pixel_count(like) == 0)
        result.origin = result.span = 0;
    return result;
}

static uint8_t *row_address(const lumik_view *view, int64_t row) {
    uint8_t *address = view->data;
    for (int64_t axis = view->rank - 2; axis >= 0; axis--) {
        address += row % view->shape[axis] * view->strides[axis];
        row /= view->shape[axis];
    }
    return address;
}

void copy_pixels(const lumik_view *from, const lumik_view *to) {
    const int64_t size = lumik_type_size(from->type), width = width_of(from);
    const int64_t from_step = from->strides[from->rank - 1], to_step = to->strides[to->rank - 1];
    const int64_t rows = width ? pixel_count(from) / width : 0;
    for (int64_t row = 0; row < rows; row++) {
        const uint8_t *source = row_address(from, row);
        uint8_t *target = row_address(to, row);
        if (from_step == size && to_step == size)
            memcpy(target, source, width * size);
        else
            for (int64_t x = 0; x < width; x++)
                memcpy(target + x * to_step, source + x * from_step, size);
    }
}

static void note_list(const char *name, const int64_t *values, int64_t count) {
    note(", %s", name);
    for (int64_t i = 0; i < count; i++)
        note(" %" PRId64, values[i]);
}

void note_view(const char *name, const lumik_view *view) {
    static const char *const memories[] = {"host", "GPU", "pinned"};
    note("  %s: %s", name, lumik_type_name(view->type));
    note_list("shape", view->shape, view->rank);
    note_list("strides", view->strides, view->rank);
    note(", in %s memory at %p\n", memories[view->memory], view->data);
}
