#include "patterns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util.h"
#include "listing.h"

typedef struct gathering {
    lk_patterns *patterns;
    lumik_context *context;
    const lk_match_request *request;
    const lk_frames *frames;
    lumik_view reference, own_reference;
} gathering;

static lk_exit read_plane(const gathering *job, lk_frames *file, bool as_frame, lumik_view *image) {
    const lk_layout *layout = &file->layout;
    const char *path = file->stored.paths[0];
    if (layout->planes != 1)
        return LK_FAILURE("%s: it has %lld planes, but must be one", path,
                          (long long)layout->planes);
    if (as_frame && file->stored.layout.type != job->frames->stored.layout.type)
        return LK_FAILURE("%s: it is %s, but the frames are %s", path,
                          lumik_type_name(file->stored.layout.type),
                          lumik_type_name(job->frames->stored.layout.type));
    lumik_view stored = lumik_view_2d(NULL, layout->type, layout->height, layout->width),
               like = stored;
    like.type = as_frame ? job->frames->layout.type : like.type;
    LK_TRY_EXIT(lk_report_status(job->context,
                                 lumik_allocate(job->context, &like, LUMIK_MEMORY_HOST, image)));
    LK_TRY_EXIT(lk_report_status(
        job->context, lumik_allocate(job->context, &stored, LUMIK_MEMORY_HOST, &stored)));
    int64_t done;
    lk_exit result = lk_frames_read(file, stored.data, 1, &done);
    if (!result)
        result = lk_report_status(job->context, lumik_copy(job->context, &stored, image));
    lumik_free(&stored);
    return result;
}

static lk_exit load_image(const gathering *job, const char *path, bool as_frame,
                          lumik_view *image) {
    LK_TRY_EXIT(lk_protect_from_match(job->request, path));
    lk_frames file;
    lk_exit result = lk_frames_open(&file, job->context, &path, 1, (lk_raw_format){0});
    if (!result)
        result = read_plane(job, &file, as_frame, image);
    lk_frames_close(&file);
    return result;
}

/* A name in the table counts from the table's folder. */
static lk_exit load_listed(const gathering *job, const char *name, bool as_frame,
                           lumik_view *image) {
    const char *table = job->request->templates, *slash = strrchr(table, '/');
    char path[FILENAME_MAX + LK_FIELD_SIZE];
    snprintf(path, sizeof path, "%.*s%s", slash && *name != '/' ? (int)(slash + 1 - table) : 0,
             table, name);
    return load_image(job, path, as_frame, image);
}

static lk_exit add_pattern(lk_patterns *patterns, lk_pattern **added) {
    if (patterns->count == LUMIK_MAX_TEMPLATES)
        return LK_FAILURE("there are more than %d templates", LUMIK_MAX_TEMPLATES);
    if (patterns->count == patterns->capacity) {
        patterns->capacity = 2 * patterns->capacity + 64;
        lk_pattern *list = realloc(patterns->list, (size_t)patterns->capacity * sizeof(*list));
        if (!list)
            return LK_FAILURE("out of memory for the templates");
        patterns->list = list;
    }
    *added = &patterns->list[patterns->count++];
    **added = (lk_pattern){0};
    return LK_EXIT_OK;
}

static lumik_view cut_out(const lumik_view *image, int64_t top, int64_t left, int64_t height,
                          int64_t width) {
    lumik_view part = *image;
    part.data = (char *)image->data + top * image->strides[0] + left * image->strides[1];
    part.shape[0] = height;
    part.shape[1] = width;
    return part;
}

static lumik_window window_round(const double place[2], const int64_t search[2]) {
    return (lumik_window){(int64_t)place[0] - search[0], (int64_t)place[1] - search[1],
                          2 * search[0] + 1, 2 * search[1] + 1};
}

static int count_given(const lk_listed *row, lk_field first, int count) {
    int given = 0;
    for (int i = 0; i < count; i++)
        given += !isnan(row->numbers[first + i]);
    return given;
}

static lk_exit take_pixels(const gathering *job, const lk_listed *row, lk_pattern *pattern) {
    const double *box = &row->numbers[LK_FIELD_Y];
    const int64_t *size = job->reference.shape;
    if (row->texts[LK_FIELD_FILE][0]) {
        pattern->owns_pixels = true;
        LK_TRY_EXIT(load_listed(job, row->texts[LK_FIELD_FILE], true, &pattern->pixels));
        const double height = (double)pattern->pixels.shape[0],
                     width = (double)pattern->pixels.shape[1];
        if (fabs(box[2] - height) > 0 || fabs(box[3] - width) > 0)
            return LK_FAILURE("the file has %gx%g pixels, not the row's width and height", width,
                              height);
        return LK_EXIT_OK;
    }
    if (count_given(row, LK_FIELD_Y, 4) < 4)
        return LK_FAILURE("a template needs a file, or all of x, y, width and height");
    for (int axis = 0; axis < 2; axis++)
        if (box[axis] < 0 || box[2 + axis] < 1 || box[axis] + box[2 + axis] > (double)size[axis])
            return LK_FAILURE(
                "the template, %.0fx%.0f at %.0f,%.0f, must lie within the %lldx%lld pixels of "
                "the reference",
                box[3], box[2], box[1], box[0], (long long)size[1], (long long)size[0]);
    pattern->pixels = cut_out(&job->reference, (int64_t)box[0], (int64_t)box[1], (int64_t)box[2],
                              (int64_t)box[3]);
    return LK_EXIT_OK;
}

static lk_exit take_window(const gathering *job, const lk_listed *row, lk_pattern *pattern) {
    const long long height = job->frames->layout.height, width = job->frames->layout.width;
    const long long last_y = height - pattern->pixels.shape[0],
                    last_x = width - pattern->pixels.shape[1];
    const double *box = &row->numbers[LK_FIELD_WINDOW_Y], search = row->numbers[LK_FIELD_SEARCH];
    const int parts = count_given(row, LK_FIELD_WINDOW_Y, 4),
              placed = count_given(row, LK_FIELD_Y, 2);
    const lk_rule rules[] = {
        {placed == 1, "give both x and y, or neither"},
        {parts % 4, "give all of window_x, window_y, window_width and window_height, or none"},
        {parts && !isnan(search), "give a window or search, not both"},
        {!isnan(search) && !placed, "search needs x and y"},
        {search < 0 || box[2] < 1 || box[3] < 1, "the window has no positions"},
    };
    if (lk_check_rules(rules, LK_COUNT(rules)))
        return LK_EXIT_FAILURE;
    if (last_y < 0 || last_x < 0)
        return LK_FAILURE(
            "the template, of %lldx%lld pixels, is larger than the frame, of %lldx%lld",
            width - last_x, height - last_y, width, height);
    lumik_window *window = &pattern->window;
    if (parts)
        *window =
            (lumik_window){(int64_t)box[0], (int64_t)box[1], (int64_t)box[2], (int64_t)box[3]};
    else if (placed)
        *window = window_round(pattern->place, isnan(search)
                                                   ? job->request->search
                                                   : (int64_t[]){(int64_t)search, (int64_t)search});
    else
        *window = (lumik_window){0, 0, last_y + 1, last_x + 1};
    if (window->top > last_y || window->left > last_x || window->top + window->rows <= 0 ||
        window->left + window->columns <= 0)
        return LK_FAILURE(
            "the window is off the frame, where this template's top-left pixel can be "
            "from 0,0 to %lld,%lld",
            last_x, last_y);
    return LK_EXIT_OK;
}

/* A matcher of this template alone finds all else that the library would refuse. */
static lk_exit try_alone(const lk_pattern *pattern) {
    const lumik_match_options options = {sizeof(options), .masks = &pattern->mask};
    lumik_context *context = lumik_context_create();
    lumik_matcher *matcher;
    const lumik_status status =
        lumik_matcher_create(context, &pattern->pixels, &pattern->window, 1, &options, &matcher);
    const lk_exit result = lk_report_status(context, status) ? LK_EXIT_FAILURE : LK_EXIT_OK;
    lumik_matcher_destroy(matcher);
    lumik_context_destroy(context);
    return result;
}

static lk_exit take_row(void *user, const lk_listed *row) {
    const gathering *job = user;
    const double threshold = row->numbers[LK_FIELD_THRESHOLD];
    lk_pattern *pattern;
    LK_TRY_EXIT(add_pattern(job->patterns, &pattern));
    memcpy(pattern->place, &row->numbers[LK_FIELD_Y], sizeof(pattern->place));
    pattern->threshold = isnan(threshold) ? job->request->threshold : threshold;
    if (job->request->options.metric <= LUMIK_METRIC_ZNCC && fabs(threshold) > 1)
        return LK_FAILURE("threshold is %g, but must be from -1 to 1 for zncc", threshold);
    const char *name = row->texts[row->texts[LK_FIELD_NAME][0] ? LK_FIELD_NAME : LK_FIELD_FILE];
    if (!(pattern->name = malloc(strlen(name) + 1)))
        return LK_FAILURE("out of memory for the templates");
    memcpy(pattern->name, name, strlen(name) + 1);
    LK_TRY_EXIT(take_pixels(job, row, pattern));
    LK_TRY_EXIT(take_window(job, row, pattern));
    if (!row->texts[LK_FIELD_MASK][0])
        return LK_EXIT_OK;
    LK_TRY_EXIT(load_listed(job, row->texts[LK_FIELD_MASK], false, &pattern->mask));
    return try_alone(pattern);
}

/* Every window lies whole within the frame, unless --origin says otherwise. */
static lk_exit lay_grid(const gathering *job) {
    const lk_match_request *request = job->request;
    const int64_t *size = request->grid, *step = request->step[0] ? request->step : size;
    const int64_t *search = request->search,
                  *origin = request->origin[0] < 0 ? search : request->origin;
    const int64_t *extent = job->reference.shape;
    for (int64_t y = origin[0]; y + size[0] + search[0] <= extent[0]; y += step[0]) {
        for (int64_t x = origin[1]; x + size[1] + search[1] <= extent[1]; x += step[1]) {
            lk_pattern *pattern;
            LK_TRY_EXIT(add_pattern(job->patterns, &pattern));
            *pattern = (lk_pattern){.pixels = cut_out(&job->reference, y, x, size[0], size[1]),
                                    .place = {(double)y, (double)x},
                                    .threshold = request->threshold};
            pattern->window = window_round(pattern->place, search);
        }
    }
    if (!job->patterns->count)
        return LK_FAILURE("no template of the grid, with its search, fits in %lldx%lld pixels",
                          (long long)extent[1], (long long)extent[0]);
    return LK_EXIT_OK;
}

static lk_exit make_matcher(const gathering *job) {
    lk_patterns *patterns = job->patterns;
    const size_t count = (size_t)patterns->count;
    lumik_view *views = malloc(2 * count * sizeof(*views));
    patterns->windows = malloc(count * sizeof(*patterns->windows));
    for (size_t i = 0; views && patterns->windows && i < count; i++) {
        views[i] = patterns->list[i].pixels;
        views[count + i] = patterns->list[i].mask;
        patterns->windows[i] = patterns->list[i].window;
    }
    const lumik_view thresholds = {&patterns->list->threshold, LUMIK_F64, .rank = 1,
                                   .shape = {patterns->count}, .strides = {sizeof(lk_pattern)}};
    lumik_match_options options = job->request->options;
    options.thresholds = &thresholds;
    options.masks = views ? views + count : NULL;
    const lk_exit result =
        views && patterns->windows
            ? lk_report_status(job->context,
                               lumik_matcher_create(job->context, views, patterns->windows,
                                                    patterns->count, &options, &patterns->matcher))
            : LK_FAILURE("out of memory for the templates");
    free(views);
    return result;
}

static lk_exit gather(gathering *job) {
    const lk_match_request *request = job->request;
    const lk_layout *frame = &job->frames->layout;
    if (request->reference) {
        LK_TRY_EXIT(load_image(job, request->reference, true, &job->own_reference));
        job->reference = job->own_reference;
    }
    const int64_t *extent = job->reference.shape;
    if (!request->templates && (extent[0] != frame->height || extent[1] != frame->width))
        return LK_FAILURE("%s: it has %lldx%lld pixels, but a frame has %lldx%lld",
                          request->reference, (long long)extent[1], (long long)extent[0],
                          (long long)frame->width, (long long)frame->height);
    LK_TRY_EXIT(request->templates ? lk_read_listing(request->templates, take_row, job)
                                   : lay_grid(job));
    return job->patterns->count ? make_matcher(job)
                                : LK_FAILURE("%s: the table has no rows", request->templates);
}

lk_exit lk_patterns_make(lk_patterns *patterns, lumik_context *context,
                         const lk_match_request *request, const lk_frames *frames,
                         const lumik_view *first_frame) {
    *patterns = (lk_patterns){0};
    gathering job = {patterns, context, request, frames, .reference = *first_frame};
    const lk_exit result = gather(&job);
    lumik_free(&job.own_reference);
    return result;
}

lk_exit lk_patterns_follow(lk_patterns *patterns, lumik_context *context,
                           const lumik_match *matches) {
    for (int64_t i = 0; i < patterns->count; i++) {
        lumik_window *window = &patterns->windows[i];
        if (!matches[i].found)
            continue;
        window->top = matches[i].y - (window->rows - 1) / 2;
        window->left = matches[i].x - (window->columns - 1) / 2;
    }
    return lk_report_status(context,
                            lumik_matcher_move(context, patterns->matcher, patterns->windows));
}

void lk_patterns_free(lk_patterns *patterns) {
    for (int64_t i = 0; i < patterns->count; i++) {
        lk_pattern *pattern = &patterns->list[i];
        if (pattern->owns_pixels)
            lumik_free(&pattern->pixels);
        lumik_free(&pattern->mask);
        free(pattern->name);
    }
    lumik_matcher_destroy(patterns->matcher);
    free(patterns->windows);
    free(patterns->list);
}
