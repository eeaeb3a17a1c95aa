/* Brings rows into a stage's ring: converted, with their borders, and a layer's planes merged. */
#include <string.h>

#include "core/strided.h"
#include "ops/stencil/border.h"
#include "ops/stencil/stage.h"

/* What a layer makes of one row of the source. */
typedef struct loader {
    const lk_stage *stage;
    const lk_pass *pass;
    lk_layers layer;
    int64_t size; /* of the ring's pixels */
} loader;

/* Bytes from the stage's own plane to the one under a slice. False where that is the constant. */
static bool find_plane(const loader *job, const lk_slice *slice, int64_t *offset) {
    const lk_plane *source = &job->stage->source;
    const int64_t z = lk_border_index(job->pass->border, source->z + slice->z, source->planes);
    *offset = (z - source->z) * source->plane_stride;
    return z != LK_OUTSIDE;
}

static void fill(const loader *job, char *to, const void *pixel, int64_t count) {
    lk_move_pixels(to, job->size, pixel, 0, count, job->size);
}

/* The merge of the slices that see the constant: those beyond the last plane, or else all. */
static lk_pixel merge_outside(const loader *job, bool all) {
    lk_pixel merged = {0};
    lk_merged_rows one;
    one.rows[0] = (const char *)&job->pass->outside, one.count = 1, one.flip = 0;
    for (int i = 0; i < job->layer.slice_count && job->pass->outside.bits; i++) {
        int64_t offset;
        one.weights[0] = job->layer.slices[i].weight;
        if (all || !find_plane(job, &job->layer.slices[i], &offset))
            job->pass->merge_imported((char *)&merged, &one, 1);
    }
    return merged;
}

static void load_outside(const loader *job, char *to, int64_t count) {
    const lk_pixel outside =
        job->layer.slice_count > 1 ? merge_outside(job, true) : job->pass->outside;
    fill(job, to, &outside, count);
}

static void import_and_merge(const loader *job, char *to, lk_row row, double weight,
                             int64_t count) {
    _Alignas(LK_LINE) char imported[LK_CHUNK * sizeof(lk_pixel)];
    lk_merged_rows one;
    one.rows[0] = imported, one.weights[0] = weight, one.count = 1, one.flip = 0;
    for (int64_t x = 0; x < count; x += LK_CHUNK) {
        const int64_t length = lk_min(LK_CHUNK, count - x);
        lk_import_row(job->pass->import, job->pass->flip, imported, job->size, lk_row_from(row, x),
                      length);
        job->pass->merge_imported(to + x * job->size, &one, length);
    }
}

static void merge_run(const loader *job, char *to, lk_row row, int64_t count) {
    const lk_pass *pass = job->pass;
    const lk_pixel start = merge_outside(job, false);
    if (start.bits)
        fill(job, to, &start, count);
    else
        memset(to, 0, (size_t)(count * job->size));

    const bool is_direct =
        pass->merge && lk_is_packed(row) && !(job->stage->source.plane_stride & (row.stride - 1));
    lk_merged_rows rows;
    rows.count = 0, rows.flip = pass->flip;
    for (int i = 0; i < job->layer.slice_count; i++) {
        const lk_slice *slice = &job->layer.slices[i];
        int64_t offset;
        if (!find_plane(job, slice, &offset))
            continue;
        if (!is_direct) {
            import_and_merge(job, to, (lk_row){row.data + offset, row.type, row.stride},
                             slice->weight, count);
            continue;
        }
        rows.rows[rows.count] = row.data + offset;
        rows.weights[rows.count++] = slice->weight;
        if (rows.count == LK_MERGED_AT_ONCE)
            pass->merge(to, &rows, count), rows.count = 0;
    }
    if (rows.count)
        pass->merge(to, &rows, count);
}

/* `row` is in the stage's own plane. */
static void import_run(const loader *job, char *to, lk_row row, int64_t count) {
    int64_t offset;
    if (job->layer.slice_count > 1) {
        merge_run(job, to, row, count);
    } else if (find_plane(job, job->layer.slices, &offset)) {
        row.data += offset;
        lk_import_row(job->pass->import, job->pass->flip, to, job->size, row, count);
    } else {
        load_outside(job, to, count);
    }
}

/* Some columns of a row in the ring. */
typedef struct columns {
    int64_t left, right;
    char *pixels; /* at `left` */
} columns;

/* Fills columns beyond an edge in runs, each of which the border rule maps to pixels that go
 * forwards, go backwards or stand still. Copying those from `loaded` saves merging them again. */
static void load_border(const loader *job, int64_t y, columns wanted, columns loaded) {
    const lumik_border border = job->pass->border;
    const int64_t width = job->stage->source.width, size = job->size;
    char *to = wanted.pixels;
    for (int64_t x = wanted.left, count; x < wanted.right; x += count, to += count * size) {
        const int64_t from = lk_border_index(border, x, width);
        count = wanted.right - x;
        if (from == LK_OUTSIDE) {
            load_outside(job, to, count);
            continue;
        }
        int64_t step = 0;
        if (border != LUMIK_BORDER_NEAREST && width > 1) {
            const int64_t next = lk_border_index(border, x + 1, width);
            step = next == from - 1 ? -1 : 1;
            /* `reflect` repeats a pixel where it turns. */
            count = next == from ? 1 : lk_min(count, step < 0 ? from + 1 : width - from);
        }
        const int64_t last = from + step * (count - 1);
        if (lk_min(from, last) >= loaded.left && lk_max(from, last) < loaded.right) {
            const char *first = loaded.pixels + (from - loaded.left) * size;
            lk_move_pixels(to, size, first, step * size, count, size);
            continue;
        }
        lk_row row = lk_plane_row(&job->stage->source, y, from);
        row.stride *= step < 0 ? -1 : 1;
        import_run(job, to, row, step ? count : 1);
        if (!step)
            fill(job, to + size, to, count - 1);
    }
}

static void load_columns(const loader *job, int64_t y, columns all) {
    const int64_t left = lk_clamp(0, all.left, all.right);
    const int64_t right = lk_clamp(job->stage->source.width, left, all.right);
    const columns inside = {left, right, all.pixels + (left - all.left) * job->size};
    if (left < right)
        import_run(job, inside.pixels, lk_plane_row(&job->stage->source, y, left), right - left);
    load_border(job, y, (columns){all.left, left, all.pixels}, inside);
    load_border(job, y, (columns){right, all.right, all.pixels + (right - all.left) * job->size},
                inside);
}

void lk_load_row(lk_stage *stage, char *to) {
    const lk_pass *pass = stage->pass;
    const lk_area row = lk_next_row(stage);
    const int64_t y = lk_border_index(pass->border, row.top, stage->source.height);
    const int64_t size = lk_size_of(pass->type), width = lk_area_width(&row);
    stage->loaded++;
    LK_FOR_LAYERS (layer, &pass->layers) {
        const loader job = {stage, pass, layer, size};
        if (stage->has_margins)
            import_run(&job, to, lk_plane_row(&stage->source, row.top, row.left), width);
        else if (y == LK_OUTSIDE)
            load_outside(&job, to, width);
        else
            load_columns(&job, y, (columns){row.left, row.right, to});
        to += pass->layer_pitch * size;
    }
}
