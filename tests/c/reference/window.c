#include "window.h"

Stack stack_of(const Call *call) {
    const int64_t axes = larger(call->axes, larger(call->kernel.rank, call->structure.rank));
    const int64_t height = axes == 1 ? 1 : height_of(&call->image), width = width_of(&call->image);
    return (Stack){pixel_count(&call->image) / (height * width), height, width,
                   axes == 3 ? call->image.shape[call->image.rank - 3] : 1};
}

static int64_t modulo(int64_t value, int64_t period) {
    return (value % period + period) % period;
}

int64_t source_position(int64_t position, int64_t length, lumik_border border) {
    if (position >= 0 && position < length)
        return position;
    switch (border) {
    case LUMIK_BORDER_NEAREST:
        return position < 0 ? 0 : length - 1;
    case LUMIK_BORDER_REFLECT:
        position = modulo(position, 2 * length);
        return position < length ? position : 2 * length - 1 - position;
    case LUMIK_BORDER_MIRROR:
        position = length > 1 ? modulo(position, 2 * length - 2) : 0;
        return position < length ? position : 2 * length - 2 - position;
    case LUMIK_BORDER_WRAP:
        return modulo(position, length);
    default:
        return OUTSIDE;
    }
}

static const int64_t *source_positions(int64_t length, int64_t reach, lumik_border border) {
    int64_t *positions =
        (int64_t *)scratch((length + 2 * reach) * (int64_t)sizeof(int64_t)) + reach;
    for (int64_t i = -reach; i < length + reach; i++)
        positions[i] = source_position(i, length, border);
    return positions;
}

Window window_new(const Image *mask, const Image *weights, bool flipped, Stack stack,
                  lumik_border border) {
    const Image *kernel = mask->rank ? mask : weights;
    const int64_t height = height_of(kernel), width = width_of(kernel), sign = flipped ? -1 : 1;
    const int64_t count = pixel_count(kernel), depth = count / (height * width);
    Window window = {.taps = scratch(count * (int64_t)sizeof(Tap)), .depth = stack.depth};
    window.slices = source_positions(stack.depth, depth / 2, border);
    window.rows = source_positions(stack.height, height / 2, border);
    window.columns = source_positions(stack.width, width / 2, border);
    for (int64_t i = 0; i < count; i++) {
        if (mask->rank && get_pixel(mask, i) == 0)
            continue;
        const int64_t dz = sign * (i / (height * width) - depth / 2);
        const int64_t dy = sign * (i / width % height - height / 2),
                      dx = sign * (i % width - width / 2);
        const double weight = weights->rank ? get_pixel(weights, i) : 1;
        window.taps[window.count++] = (Tap){(int32_t)dz, (int32_t)dy, (int32_t)dx, weight};
        window.has_centre |= dz == 0 && dy == 0 && dx == 0;
    }
    return window;
}
