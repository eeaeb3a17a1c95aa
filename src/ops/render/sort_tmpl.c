/* A counting sort of points into tiles. Vector loops find what a run of rows reaches, and the entry
 * that each makes in its first tile. The few that reach further are then taken one by one. */
#include "core/strided.h"
#include "ops/pixels/rows.h"
#include "ops/render/profile.h"
#include "ops/render/render_kernels.h"

#define RUN LK_SORT_RUN

typedef struct spans {
    int first[RUN], last[RUN];
    float distance[RUN], sigma[RUN];
} spans;

enum { REACHES_NOTHING = 1, INVALID = 2 };

typedef struct run {
    _Alignas(LK_LINE) spans along[LK_RENDER_AXES];
    float intensity[RUN];
    int faults[RUN];
    int rows;
} run;

/* Where a column's values are gathered or converted, if they must be. */
typedef struct cells {
    _Alignas(LK_LINE) double doubles[RUN];
    float floats[RUN];
} cells;

/* Returns an array of floats if `in_floats`, and else of doubles. */
static const void *read_column(const lk_column *column, bool in_floats, int64_t first, int rows,
                               cells *restrict room) {
    if (!column->data) {
        for (int i = 0; in_floats && i < rows; i++)
            room->floats[i] = (float)column->constant;
        for (int i = 0; !in_floats && i < rows; i++)
            room->doubles[i] = column->constant;
        return in_floats ? (void *)room->floats : room->doubles;
    }
    const char *from = column->data + first * column->stride;
    const int64_t size = lk_size_of(column->type);
    if (lk_is_packed((lk_row){(char *)from, column->type, column->stride})) {
        for (int64_t byte = 0; byte < rows * size; byte += LK_LINE)
            lk_prefetch_past(from, rows * size + byte);
    } else {
        char *packed = column->type == LUMIK_F32 ? (char *)room->floats : (char *)room->doubles;
        lk_move_pixels(packed, size, from, column->stride, rows, size);
        from = packed;
    }
    if (in_floats || column->type == LUMIK_F64)
        return from;
    for (int i = 0; i < rows; i++)
        room->doubles[i] = ((const float *)from)[i];
    return room->doubles;
}

LK_ALWAYS_INLINE void locate_as(lumik_model model, bool in_floats, lk_axis axis,
                                const void *restrict positions, const void *restrict sigmas,
                                int along, run *restrict points) {
    spans *to = &points->along[along];
    for (int i = 0, rows = points->rows; i < rows; i++) {
        const lk_place place = in_floats
                                   ? lk_place_of_float(&axis, ((const float *)positions)[i])
                                   : lk_place_of(&axis, model, ((const double *)positions)[i]);
        const float scaled = in_floats ? ((const float *)sigmas)[i] * (float)axis.sigma_scale
                                       : (float)(((const double *)sigmas)[i] * axis.sigma_scale);
        const float sigma = lk_sigma_of(&axis, model, scaled);
        const lk_span span = lk_span_of(&axis, model, place, sigma);
        to->first[i] = span.first;
        to->last[i] = span.last;
        to->distance[i] = lk_distance_to_first(span, place, sigma);
        to->sigma[i] = sigma;
        points->faults[i] |= isunordered(place.offset, sigma) ? INVALID : span.last < span.first;
    }
}

LK_ALWAYS_INLINE void locate_in(bool in_floats, const lk_render_plan *plan, int64_t first,
                                run *restrict points) {
    const int rows = points->rows;
    cells room, sigma_room;
    const void *values = read_column(&plan->columns[LK_INTENSITIES], in_floats, first, rows, &room);
    for (int i = 0; i < rows; i++) {
        points->intensity[i] =
            in_floats ? ((const float *)values)[i] : (float)((const double *)values)[i];
        points->faults[i] = lk_is_valid_intensity(points->intensity[i]) ? 0 : INVALID;
    }
    const void *sigmas = NULL;
    for (int along = 0; along < 2 + plan->has_z; along++) {
        const lk_axis *axis = &plan->axes[along];
        const lk_column *column = &plan->columns[LK_SIGMAS + along];
        values = read_column(&plan->columns[LK_POSITIONS + along], in_floats, first, rows, &room);
        if (along == 0 || !lk_same_column(column, column - 1))
            sigmas = read_column(column, in_floats, first, rows, &sigma_room);
        if (axis->model == LUMIK_MODEL_PEAK)
            locate_as(LUMIK_MODEL_PEAK, in_floats, *axis, values, sigmas, along, points);
        else if (in_floats || axis->model == LUMIK_MODEL_FLUX)
            locate_as(LUMIK_MODEL_FLUX, in_floats, *axis, values, sigmas, along, points);
        else
            locate_as(LUMIK_MODEL_HISTOGRAM, false, *axis, values, sigmas, along, points);
    }
}

static void locate(const lk_render_plan *plan, int64_t first, int rows, run *restrict points) {
    points->rows = rows;
    if (plan->in_floats)
        locate_in(true, plan, first, points);
    else
        locate_in(false, plan, first, points);
}

/* Sets one axis of an entry to the part of a point that lies in the nth tile. */
LK_ALWAYS_INLINE void clip(lk_entry *entry, int along, const run *points, int i, int tile,
                           int bits) {
    const spans *all = &points->along[along];
    const int start = tile << bits, end = start + (1 << bits) - 1;
    const int first = all->first[i] > start ? all->first[i] : start;
    const int last = all->last[i] < end ? all->last[i] : end;
    entry->pixels |= lk_pack_span(along, first - start, last - start);
    entry->distance[along] = all->distance[i] + (float)(first - all->first[i]);
    entry->sigma[along] = all->sigma[i];
}

/* The lines of `entries` are many, and the processor sees no order in them. */
LK_ALWAYS_INLINE void put(lk_entry *entries, int64_t *cursor, lk_entry entry) {
    const int64_t place = (*cursor)++;
    if (entries) {
        entries[place] = entry;
        lk_prefetch_past(&entries[place], 2 * LK_LINE);
    }
}

/* Here and below, only counts where `entries` is NULL. */
LK_ALWAYS_INLINE void visit_tiles(const lk_sorter *sorter, const run *points, int i,
                                  bool but_the_first, float intensity, int64_t *cursors,
                                  lk_entry *entries) {
    const spans *x = &points->along[LK_ALONG_X], *y = &points->along[LK_ALONG_Y];
    const int x_bits = sorter->bits[LK_ALONG_X], y_bits = sorter->bits[LK_ALONG_Y];
    const int left = x->first[i] >> x_bits, right = x->last[i] >> x_bits;
    const int bottom = y->last[i] >> y_bits;
    int row = y->first[i] >> y_bits, column = left;
    if (but_the_first) {
        row += column == right;
        column += column != right;
    }
    do {
        lk_entry entry = {.intensity = intensity};
        clip(&entry, LK_ALONG_X, points, i, column, x_bits);
        clip(&entry, LK_ALONG_Y, points, i, row, y_bits);
        put(entries, &cursors[row * sorter->tiles_across + column], entry);
        const int wraps = column == right;
        row += wraps;
        column += 1 - (-wraps & (right - left + 1));
    } while (row <= bottom);
}

LK_ALWAYS_INLINE void visit_plane(lk_sorter sorter, const run *restrict points,
                                  int64_t *restrict cursors, lk_entry *restrict entries) {
    const spans *x = &points->along[LK_ALONG_X], *y = &points->along[LK_ALONG_Y];
    const int x_bits = sorter.bits[LK_ALONG_X], y_bits = sorter.bits[LK_ALONG_Y];
    _Alignas(LK_LINE) int tiles[RUN], reaches_on[RUN], listed[RUN];
    _Alignas(LK_LINE) float shapes[RUN][4];
    _Alignas(LK_LINE) struct {
        uint32_t pixels;
        float intensity;
    } rests[RUN];
    for (int i = 0; i < points->rows; i++) {
        const int column = x->first[i] >> x_bits, row = y->first[i] >> y_bits;
        tiles[i] = points->faults[i] ? -1 : row * (int)sorter.tiles_across + column;
        reaches_on[i] = (x->last[i] >> x_bits > column) | (y->last[i] >> y_bits > row);
        if (!entries)
            continue;
        lk_entry entry = {0};
        clip(&entry, LK_ALONG_X, points, i, column, x_bits);
        clip(&entry, LK_ALONG_Y, points, i, row, y_bits);
        shapes[i][0] = x->distance[i];
        shapes[i][1] = y->distance[i];
        shapes[i][2] = x->sigma[i];
        shapes[i][3] = y->sigma[i];
        rests[i].pixels = entry.pixels;
        rests[i].intensity = points->intensity[i];
    }

    int64_t count = 0;
    for (int i = 0; i < points->rows; i++) {
        if (tiles[i] < 0)
            continue;
        lk_entry entry;
        memcpy(entry.distance, shapes[i], sizeof(shapes[i]));
        memcpy(&entry.pixels, &rests[i], sizeof(rests[i]));
        put(entries, &cursors[tiles[i]], entry);
        listed[count] = i;
        count += reaches_on[i];
    }
    for (const int *i = listed; i < listed + count; i++)
        visit_tiles(&sorter, points, *i, true, points->intensity[*i], cursors, entries);
}

LK_ALWAYS_INLINE void visit_slices(lk_sorter sorter, const run *restrict points,
                                   int64_t *restrict cursors, lk_entry *restrict entries) {
    const spans *z = &points->along[LK_ALONG_Z];
    const lumik_model model = sorter.plan->axes[LK_ALONG_Z].model;
    for (int i = 0; i < points->rows; i++) {
        for (int slice = z->first[i]; !points->faults[i] && slice <= z->last[i]; slice++) {
            const float distance = z->distance[i] + (float)(slice - z->first[i]);
            const float weight = lk_weight(model, distance, lk_sharpness(z->sigma[i]));
            visit_tiles(&sorter, points, i, false, points->intensity[i] * weight,
                        cursors + slice * sorter.tiles_down * sorter.tiles_across, entries);
        }
    }
}

static void count(const lk_sorter *sorter, int64_t first, int rows, int64_t *counts,
                  lk_tally *tally) {
    run points;
    locate(sorter->plan, first, rows, &points);
    if (sorter->plan->has_z)
        visit_slices(*sorter, &points, counts, NULL);
    else
        visit_plane(*sorter, &points, counts, NULL);
    int drawn = 0, skipped = 0;
    for (int i = 0; i < rows; i++) {
        drawn += !points.faults[i];
        skipped += points.faults[i] >= INVALID;
    }
    tally->drawn += drawn;
    tally->skipped += skipped;
}

__attribute__((nonnull)) static void file(const lk_sorter *sorter, int64_t first, int rows,
                                          int64_t *cursors, lk_entry *entries) {
    run points;
    locate(sorter->plan, first, rows, &points);
    if (sorter->plan->has_z)
        visit_slices(*sorter, &points, cursors, entries);
    else
        visit_plane(*sorter, &points, cursors, entries);
}

const lk_sort_kernels LK_TABLE(lk_sort_kernels) = {count, file};
