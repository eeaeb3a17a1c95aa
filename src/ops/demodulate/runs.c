#include "ops/demodulate/runs.h"

#include <string.h>

static void move_run(const lk_converters *converters, const lk_stack *plane, const lk_run *run,
                     lk_row array, bool writes) {
    for (int64_t done = 0, y = run->y, x = run->x; done < run->count; y++, x = 0) {
        const int64_t count = lk_min(run->count - done, lk_even_reach(plane, x));
        const lk_row ours = lk_row_from(array, done), theirs = lk_row_at(plane, y, x);
        lk_convert_row(converters, writes ? theirs : ours, writes ? ours : theirs, count);
        done += count;
    }
}

const void *lk_copy_run(const lk_converters *converters, const lk_stack *plane, const lk_run *run,
                        lumik_type type, void *buffer) {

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
