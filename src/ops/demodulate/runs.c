#include "ops/demodulate/runs.h"

#include <string.h>

/* How many pixels from column x on are evenly spaced. */
static int64_t reach(const lk_stack *plane, int64_t x) {
    return plane->row_stride == plane->width * plane->pixel_stride ? INT64_MAX : plane->width - x;
}

static lk_row row_at(const lk_stack *plane, int64_t y, int64_t x) {
    return (lk_row){lk_stack_pixel(plane, 0, y, x), plane->type, plane->pixel_stride};
}

void *lk_run_in_place(const lk_stack *plane, const lk_run *run, lumik_type type) {
    const lk_row row = row_at(plane, run->y, run->x);
    const bool whole = run->count == run->padded && run->count <= reach(plane, run->x);
    return whole && row.type == type && lk_is_packed(row) ? row.data : NULL;
}

static void move_run(const lk_converters *converters, const lk_stack *plane, const lk_run *run,
                     lk_row array, bool writes) {
    for (int64_t done = 0, y = run->y, x = run->x; done < run->count; y++, x = 0) {
        const int64_t count = lk_min(run->count - done, reach(plane, x));
        const lk_row ours = lk_row_from(array, done), theirs = row_at(plane, y, x);
        lk_convert_row(converters, writes ? theirs : ours, writes ? ours : theirs, count);
        done += count;
    }
}

const void *lk_read_run(const lk_converters *converters, const lk_stack *plane, const lk_run *run,
                        lumik_type type, void *buffer) {
    const void *in_place = lk_run_in_place(plane, run, type);
    if (in_place)
        return in_place;
    const lk_row array = lk_packed_row(buffer, type);
    move_run(converters, plane, run, array, false);
    memset(lk_row_from(array, run->count).data, 0,
           (size_t)((run->padded - run->count) * array.stride));
    return buffer;
}

void lk_write_run(const lk_converters *converters, const lk_stack *plane, const lk_run *run,
                  const float *values) {
    move_run(converters, plane, run, lk_packed_row((float *)values, LUMIK_F32), true);
}
