/* Making, moving and running a matcher: its checks, and the choice of a back end. */
#include "ops/match/matcher.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ops/driver/job.h"
#include "ops/driver/work.h"

#define USUAL_PEAK_RADIUS 2

void lumik_matcher_destroy(lumik_matcher *matcher) {
    if (!matcher)
        return;
    lk_cuda_free(LUMIK_MEMORY_CUDA, (void *)matcher->on_gpu.shares);
    free((void *)matcher->on_cpu.shares);
    free(matcher->templates);
    free(matcher->store);
    free(matcher);
}

static lumik_status check_window_count(lumik_context *context, const lk_bytes *windows,
                                       int64_t count) {
    if (!windows->data || windows->size != count * (int64_t)sizeof(lumik_window))
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "there are %" PRId64 " windows, but %" PRId64 " templates",
                       windows->data ? windows->size / (int64_t)sizeof(lumik_window) : 0, count);
    return LUMIK_OK;
}

static lumik_status check_corner(lumik_context *context, int64_t index,
                                 const lumik_window *window) {
    const int64_t far = LUMIK_MAX_WINDOW_OFFSET;
    if (window->top < -far || window->top > far || window->left < -far || window->left > far)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "window %" PRId64 " starts at (%" PRId64 ", %" PRId64
                       "), but may be at most %" PRId64 " from 0",
                       index, window->top, window->left, far);
    return LUMIK_OK;
}

static lumik_status take_windows(lumik_context *context, lumik_matcher *matcher,
                                 const lumik_window *windows) {
    for (int64_t i = 0; i < matcher->count; i++) {
        const lumik_window *window = &windows[i];
        LK_TRY(check_corner(context, i, window));
        if (window->rows < 1 || window->columns < 1 ||
            (double)window->rows * (double)window->columns >
                (double)(LUMIK_MAX_POSITIONS - matcher->positions))
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                           "window %" PRId64 " has %" PRId64 " rows and %" PRId64
                           " columns, but each must have a position, and all together at most %d",
                           i, window->rows, window->columns, LUMIK_MAX_POSITIONS);
        matcher->templates[i] = (lk_template){
            .top = (int)window->top,
            .left = (int)window->left,
            .rows = (int)window->rows,
            .columns = (int)window->columns,
            .first_score = matcher->positions,
        };
        matcher->positions += window->rows * window->columns;
    }
    return LUMIK_OK;
}

lumik_status lk_move_windows(lumik_context *context, lumik_matcher *matcher,
                             const lk_bytes *given) {
    LK_TRY(check_window_count(context, given, matcher->count));
    const lumik_window *windows = given->data;
    for (int64_t i = 0; i < matcher->count; i++) {
        const lk_template *pattern = &matcher->templates[i];
        LK_TRY(check_corner(context, i, &windows[i]));
        if (windows[i].rows != pattern->rows || windows[i].columns != pattern->columns)
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                           "window %" PRId64 " must keep its %d rows and %d columns", i,
                           pattern->rows, pattern->columns);
    }
    for (int64_t i = 0; i < matcher->count; i++) {
        matcher->templates[i].top = (int)windows[i].top;
        matcher->templates[i].left = (int)windows[i].left;
    }
    matcher->fitting_height = -1;
    matcher->gpu_windows_stale = true;
    return LUMIK_OK;
}

static lumik_status prepare_device(lumik_context *context, lumik_matcher *matcher) {
#ifdef LK_HAVE_CUDA
    if (context->last_device == LUMIK_DEVICE_CUDA)
        return lk_prepare_match_on_cuda(context, matcher);
#endif
    return lk_prepare_match_on_cpu(context, matcher);
}

static int64_t length_of(const lk_views *images) {
    return images->count == 1 && images->list->rank == 3 ? images->list->shape[0] : images->count;
}

static lumik_status fill(lumik_context *context, const lk_matcher_recipe *recipe,
                         lumik_matcher *matcher) {
    matcher->templates = lk_host_allocate(context, matcher->count * (int64_t)sizeof(lk_template));
    if (!matcher->templates)
        return LUMIK_ERROR_MEMORY;
    LK_TRY(take_windows(context, matcher, recipe->windows->data));
    LK_TRY(
        lk_store_templates(context, matcher, recipe->templates, recipe->masks, recipe->thresholds));
    /* Templates that lie on a GPU tell where the frames will. */
    const lk_argument first = {"templates", recipe->templates->list};
    const lk_demand demand = {&first, context->device != LUMIK_DEVICE_CPU, .nanoseconds = 0};
    LK_TRY(lk_start_work(context, &demand));
    return lk_finish_work(context, prepare_device(context, matcher));
}

lumik_status lk_make_matcher(lumik_context *context, const lk_matcher_recipe *recipe, void **made) {
    const int64_t count = length_of(recipe->templates);
    if (count < 1 || count > LUMIK_MAX_TEMPLATES)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "there are %" PRId64 " templates, but must be 1 to %d", count,
                       LUMIK_MAX_TEMPLATES);
    LK_TRY(check_window_count(context, recipe->windows, count));
    if (recipe->masks && length_of(recipe->masks) != count)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "there are %" PRId64 " masks, but %" PRId64 " templates",
                       length_of(recipe->masks), count);
    lumik_matcher *matcher = lk_host_allocate(context, sizeof(*matcher));
    if (!matcher)
        return LUMIK_ERROR_MEMORY;
    *matcher = (lumik_matcher){
        .rules = {(lumik_type)recipe->templates->list->type,
                  recipe->metric ? (lumik_metric)recipe->metric : LUMIK_METRIC_ZNCC,
                  recipe->peak_radius ? (int)recipe->peak_radius : USUAL_PEAK_RADIUS},
        .count = count,
        .fitting_height = -1,
    };
    const lumik_status status = fill(context, recipe, matcher);
    if (status)
        lumik_matcher_destroy(matcher);
    else
        *made = matcher;
    return status;
}

static lumik_status check_fit(lumik_context *context, lumik_matcher *matcher, int64_t height,
                              int64_t width) {
    if (height == matcher->fitting_height && width == matcher->fitting_width)
        return LUMIK_OK;
    for (int64_t i = 0; i < matcher->count; i++) {
        const lk_template *pattern = &matcher->templates[i];
        if (pattern->height > height || pattern->width > width)
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                           "template %" PRId64
                           " has shape (%d, %d), but must fit the frame, (%" PRId64 ", %" PRId64
                           ")",
                           i, pattern->height, pattern->width, height, width);
        if (!lk_has_positions(lk_tried_positions(pattern, height, width)))
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                           "window %" PRId64 ", (%d, %d, %d, %d), is off the frame, where its "
                           "template has positions from (0, 0) to (%" PRId64 ", %" PRId64 ")",
                           i, pattern->top, pattern->left, pattern->rows, pattern->columns,
                           height - pattern->height, width - pattern->width);
    }
    matcher->fitting_height = height;
    matcher->fitting_width = width;
    return LUMIK_OK;
}

static lumik_status check_scores(lumik_context *context, const lumik_matcher *matcher,
                                 const lumik_view *frames, const lumik_view *scores) {
    const int64_t last = scores->rank - 1;
    lumik_view wanted = {.rank = frames->rank - 1, .shape = {frames->shape[0]}};
    wanted.shape[wanted.rank - 1] = matcher->positions;
    LK_TRY(lk_check_same_shape(context, "scores", scores, "result", &wanted));
    LK_TRY(lk_check_writable(context, "scores", scores));
    if (scores->type != LUMIK_F64 || (scores->shape[last] > 1 && scores->strides[last] != 8))
        return LK_FAIL(context, LUMIK_ERROR_TYPE, "scores must be f64, with adjacent values");
    if (lk_pixel_count(scores) && lk_views_meet(scores, frames))
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "scores overlaps frames");
    return LUMIK_OK;
}

static lumik_status check_frames(lumik_context *context, lumik_matcher *matcher,
                                 const lumik_view *frames) {
    if (frames->rank != 2 && frames->rank != 3)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "frames has shape %s, but must be (y, x) or (frames, y, x)",
                       lk_format_shape(frames).text);
    if (frames->type != matcher->rules.type)
        return LK_FAIL(context, LUMIK_ERROR_TYPE, "frames is %s, but the templates are %s",
                       lumik_type_name(frames->type), lumik_type_name(matcher->rules.type));
    return check_fit(context, matcher, frames->shape[frames->rank - 2],
                     frames->shape[frames->rank - 1]);
}

/* The frame's part of an argument that has as many leading axes as the frames do. */
static lk_stack part_of(const lumik_view *view, const lumik_view *frames, int64_t frame) {
    if (!view)
        return (lk_stack){0};
    const lumik_view part = frames->rank == 3 ? lk_image_of_stack(view, frame) : *view;
    return lk_last_plane(&part);
}

static lumik_status match_frame(lumik_context *context, lumik_matcher *matcher,
                                const lk_match_call *call) {
#ifdef LK_HAVE_CUDA
    if (context->last_device == LUMIK_DEVICE_CUDA)
        return lk_match_on_cuda(context, matcher, call);
#endif
    return lk_match_on_cpu(context, matcher, call);
}

lumik_status lk_run_matcher(lumik_context *context, lumik_matcher *matcher,
                            const lumik_view *frames, const lumik_view *records,
                            const lumik_view *scores) {
    LK_TRY(check_frames(context, matcher, frames));
    if (scores)
        LK_TRY(check_scores(context, matcher, frames, scores));
    const int64_t count = frames->rank == 3 ? frames->shape[0] : 1;
    const lk_argument arguments[] = {{"frames", frames}, {"matches", records}, {"scores", scores}};
    const lk_demand demand = {arguments, LK_COUNT(arguments),
                              .nanoseconds = (double)count * lk_match_cost(matcher),
                              .work = count * matcher->count};
    LK_TRY(lk_start_work(context, &demand));
    lumik_status status = prepare_device(context, matcher);
    for (int64_t i = 0; !status && i < count; i++) {
        context->scratch.taken = context->gpu_scratch.taken = 0;
        const lk_match_call call = {part_of(frames, frames, i), part_of(records, frames, i),
                                    part_of(scores, frames, i)};
        status = match_frame(context, matcher, &call);
        context->work_done = (i + 1) * matcher->count;
        lk_report_progress(context);
        status = status ? status : lk_check_cancelled(context);
    }
    return lk_finish_work(context, status);
}
