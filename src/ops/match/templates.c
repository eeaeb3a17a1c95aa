/* Copies templates and masks into a matcher, and sums what scores need of them. */
#include <inttypes.h>
#include <string.h>

#include "ops/driver/copy.h"
#include "ops/match/matcher.h"
#include "ops/match/score.h"

static lumik_view item_of(const lk_views *images, int64_t index) {
    return images->count == 1 && images->list->rank == 3 ? lk_image_of_stack(images->list, index)
                                                         : images->list[index];
}

static lumik_status check_template(lumik_context *context, const lumik_matcher *matcher,
                                   int64_t index, const lumik_view *image) {
    if (image->rank != 2 || !lk_pixel_count(image) ||
        lk_pixel_count(image) > LUMIK_MAX_TEMPLATE_AREA)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "template %" PRId64 " has shape %s, but must have 2 axes and 1 to %d pixels",
                       index, lk_format_shape(image).text, LUMIK_MAX_TEMPLATE_AREA);
    if (image->type != matcher->rules.type)
        return LK_FAIL(context, LUMIK_ERROR_TYPE,
                       "template %" PRId64 " is %s, but template 0 is %s", index,
                       lumik_type_name(image->type), lumik_type_name(matcher->rules.type));
    return LUMIK_OK;
}

static lumik_status lay_out_store(lumik_context *context, lumik_matcher *matcher,
                                  const lk_views *templates, const lk_views *masks) {
    for (int64_t i = 0; i < matcher->count; i++) {
        const lumik_view image = item_of(templates, i), mask = masks ? item_of(masks, i) : image;
        LK_TRY(check_template(context, matcher, i, &image));
        lk_template *pattern = &matcher->templates[i];
        pattern->height = (int)image.shape[0];
        pattern->width = (int)image.shape[1];
        pattern->pitch = (int)lk_round_up(pattern->width, LK_TEMPLATE_ALIGNMENT);
        pattern->pixels = matcher->store_size;
        const int64_t padded = (int64_t)pattern->height * pattern->pitch;
        matcher->store_size += padded * lk_size_of(matcher->rules.type);
        matcher->work += (double)lk_pixel_count(&image) * pattern->rows * pattern->columns;
        if (!masks || !mask.rank)
            continue;
        if (mask.rank != 2 || mask.shape[0] != pattern->height || mask.shape[1] != pattern->width)
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                           "mask %" PRId64 " has shape %s, but must have its template's, %s", i,
                           lk_format_shape(&mask).text, lk_format_shape(&image).text);
        pattern->mask = matcher->store_size;
        matcher->store_size += padded;
    }
    return LUMIK_OK;
}

static void read_row(const lk_plane *plane, int64_t y, double *values) {
    lk_convert_row(&lk_converters_baseline, lk_packed_row(values, LUMIK_F64),
                   lk_plane_row(plane, y, 0), plane->width);
}

static lumik_status copy_mask(lumik_context *context, const lumik_view *mask, char *store,
                              lk_template *pattern, double *row) {
    lk_plane plane;
    LK_TRY(lk_host_plane(context, "a mask", mask, &plane));
    pattern->count = 0;
    for (int64_t y = 0; y < pattern->height; y++) {
        read_row(&plane, y, row);
        for (int64_t x = 0; x < pattern->width; x++)
            pattern->count += store[pattern->mask + y * pattern->pitch + x] = row[x] != 0;
    }
    if (pattern->count == lk_pixel_count(mask))
        pattern->mask = 0;
    return LUMIK_OK;
}

static bool counts(const char *store, const lk_template *pattern, int64_t y, int64_t x) {
    return !pattern->mask || store[pattern->mask + y * pattern->pitch + x];
}

/* Returns the sum of the pixels that count. */
static double copy_pixels(const lk_plane *plane, char *store, const lk_template *pattern,
                          double *row) {
    const int64_t row_bytes = pattern->pitch * lk_size_of(plane->type);
    double sum = 0;
    for (int64_t y = 0; y < pattern->height; y++) {
        read_row(plane, y, row);
        for (int64_t x = 0; x < pattern->width; x++)
            sum += row[x] = counts(store, pattern, y, x) ? row[x] : 0;
        lk_converters_baseline.from_f64[plane->type](store + pattern->pixels + y * row_bytes, row,
                                                     pattern->width);
    }
    return sum;
}

static void sum_pixels(const lk_plane *plane, const char *store, lk_template *pattern,
                       double *row) {
    const bool exact = lk_sums_exactly(plane->type);
    for (int64_t y = 0; y < pattern->height; y++) {
        read_row(plane, y, row);
        lk_position_sums sums = {{0}, {0}, {0}}, total = {{0}, pattern->sum, pattern->squares};
        for (int64_t x = 0; x < pattern->width; x++) {
            const double value = counts(store, pattern, y, x) ? row[x] - pattern->level : 0;
            if (exact) {
                sums.pixels.exact += (int64_t)value;
                sums.squares.exact += (int64_t)(value * value);
            } else {
                sums.pixels.real += value;
                sums.squares.real += value * value;
            }
        }
        lk_add_position_sums(&total, sums, exact);
        pattern->sum = total.pixels;
        pattern->squares = total.squares;
    }
    pattern->spread = lk_spread_of(pattern->count, pattern->sum, pattern->squares, exact);
}

static lumik_status store_template(lumik_context *context, lumik_matcher *matcher, int64_t index,
                                   const lumik_view *image, const lumik_view *mask) {
    lk_template *pattern = &matcher->templates[index];
    double *row;
    LK_SCRATCH(context, row, pattern->width);
    pattern->count = lk_pixel_count(image);
    if (pattern->mask)
        LK_TRY(copy_mask(context, mask, matcher->store, pattern, row));
    if (!pattern->count)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "mask %" PRId64 " is 0 everywhere", index);
    lk_plane plane;
    LK_TRY(lk_host_plane(context, "a template", image, &plane));
    const double sum = copy_pixels(&plane, matcher->store, pattern, row);
    if (!isfinite(sum))
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "template %" PRId64 " has a pixel that is not finite; mask it out", index);
    if (matcher->rules.metric == LUMIK_METRIC_ZNCC && !lk_sums_exactly(plane.type))
        pattern->level = lk_value_as(sum / (double)pattern->count, plane.type);
    sum_pixels(&plane, matcher->store, pattern, row);
    return LUMIK_OK;
}

static lumik_status read_thresholds(lumik_context *context, lumik_matcher *matcher,
                                    const lumik_view *thresholds) {
    const int64_t given = thresholds ? thresholds->shape[0] : 1;
    if (given != 1 && given != matcher->count)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "thresholds has %" PRId64 " values, but there are %" PRId64 " templates",
                       given, matcher->count);
    double *values;
    LK_SCRATCH(context, values, given);
    values[0] = NAN;
    if (thresholds)
        LK_TRY(lk_read_numbers(context, "thresholds", thresholds, values));
    for (int64_t i = 0; i < matcher->count; i++)
        matcher->templates[i].threshold = values[i % given];
    return LUMIK_OK;
}

lumik_status lk_store_templates(lumik_context *context, lumik_matcher *matcher,
                                const lk_views *templates, const lk_views *masks,
                                const lumik_view *thresholds) {
    LK_TRY(read_thresholds(context, matcher, thresholds));
    LK_TRY(lay_out_store(context, matcher, templates, masks));
    if (!(matcher->store = lk_host_allocate(context, matcher->store_size)))
        return LUMIK_ERROR_MEMORY;
    memset(matcher->store, 0, (size_t)matcher->store_size);
    const int host_taken = context->scratch.taken, gpu_taken = context->gpu_scratch.taken;
    for (int64_t i = 0; i < matcher->count; i++) {
        const lumik_view image = item_of(templates, i), mask = masks ? item_of(masks, i) : image;
        LK_TRY(store_template(context, matcher, i, &image, &mask));
        context->scratch.taken = host_taken;
        context->gpu_scratch.taken = gpu_taken;
    }
    return LUMIK_OK;
}
