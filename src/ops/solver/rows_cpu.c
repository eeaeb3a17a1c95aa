#include "ops/solver/rows_cpu.h"

#include "core/parallel.h"

#define PIXELS_PER_ITEM ((int64_t)1 << 16)

typedef struct row_loop {
    const lk_stack *shape;
    lk_row_pass pass;
    const void *plan;
    int64_t rows, rows_per_item;
    _Atomic uint64_t *first_fault;
} row_loop;

static void pass_over_rows(const void *shared, int64_t item, lk_worker *worker) {
    (void)worker;
    const row_loop *loop = shared;
    const int64_t first = item * loop->rows_per_item, height = loop->shape->height;
    const int64_t end = lk_min(first + loop->rows_per_item, loop->rows);
    for (int64_t row = first, z = first / height, y = first % height; row < end; row++) {
        const int64_t x = loop->pass(loop->plan, z, y);
        if (x >= 0)
            lk_keep_least(loop->first_fault, (uint64_t)(row * loop->shape->width + x));
        if (++y == height)
            y = 0, z++;
    }
}

lumik_status lk_for_rows(lumik_context *context, const lk_stack *shape, double cost,
                         lk_row_pass pass, const void *plan, uint64_t *first_fault) {
    _Atomic uint64_t fault = LK_NONE;
    const row_loop loop = {shape,
                           pass,
                           plan,
                           shape->planes * shape->height,
                           lk_divide_up(PIXELS_PER_ITEM, shape->width),
                           &fault};
    const int threads = lk_threads_for(context, cost * (double)lk_stack_pixels(shape));
    LK_TRY(lk_parallel_for(context, threads, lk_divide_up(loop.rows, loop.rows_per_item),
                           pass_over_rows, &loop));
    if (first_fault)
        *first_fault = fault;
    return LUMIK_OK;
}
