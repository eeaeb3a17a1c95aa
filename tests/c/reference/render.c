#include "render.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* One point along one axis. A pixel on the very edge of the cut-off may be drawn or not. */
typedef struct Profile {
    int64_t first, last;
    double *weights;
    bool *doubtful;
    double highest, tolerance; /* the second as a share of the first */
    bool valid, surely_reaches;
} Profile;

static double cell(const Image *column, int64_t row) {
    return column->rank ? get_pixel(column, pixel_count(column) == 1 ? 0 : row) : 1;
}

static double sigma_in_pixels(const Scene *scene, int along, int64_t row, double pixel) {
    const lumik_render_options *options = &scene->options;
    const Image *column = &scene->columns[SIGMA_X + along];
    double sigma = cell(along == COLUMN_Y && !column->rank ? column - 1 : column, row);
    if (!isfinite(sigma) || sigma < 0)
        return NAN;
    sigma = fmax(sigma * (options->sigma_scale ? options->sigma_scale : 1), options->sigma_min);
    return fmin(sigma, options->sigma_max ? options->sigma_max : INFINITY) / pixel;
}

static double weight_at(int64_t model, double distance, double sigma) {
    if (sigma == 0)
        return 1;
    if (model != LUMIK_MODEL_FLUX)
        return exp(-distance * distance / (2 * sigma * sigma));
    const double near = fabs(distance) - 0.5, scale = sigma * sqrt(2);
    return (erfc(near / scale) - erfc((near + 1) / scale)) / 2;
}

static void find_profile(const Scene *scene, int along, int64_t row, Profile *profile) {
    const lumik_render_options *options = &scene->options;
    const int64_t axis = scene->canvas.rank - 1 - along, size = scene->canvas.shape[axis];
    const double pixel = options->pixel_size ? options->pixel_size[axis] : 1;
    const double default_origin = options->pixel_size ? pixel / 2 : 0;
    const double position = cell(&scene->columns[along], row);
    double centre = (position - (options->origin ? options->origin[axis] : default_origin)) / pixel;
    const bool flat = along == COLUMN_Z && !scene->columns[SIGMA_Z].rank;
    const int64_t model = flat ? LUMIK_MODEL_HISTOGRAM : options->model;
    const bool peak = model <= LUMIK_MODEL_PEAK;
    const double sigma =
        model == LUMIK_MODEL_HISTOGRAM ? 0 : sigma_in_pixels(scene, along, row, pixel);
    profile->valid = isfinite(position) && sigma <= LUMIK_MAX_RENDER_SIGMA && (sigma > 0 || !peak);
    profile->surely_reaches = false;
    profile->first = 0;
    profile->last = -1;
    if (!profile->valid)
        return;

    centre = sigma == 0 ? floor(centre + 0.5) : centre;
    const double cutoff = options->cutoff ? options->cutoff : 4;
    const double reach = cutoff * sigma + (peak ? 0 : fmax(sigma, 1) / 2);
    const double doubt = (harness.backend == BACKEND_CPU ? 2e-7 : 4e-6) + 4e-7 * reach;
    profile->first = (int64_t)fmin(fmax(ceil(centre - reach - doubt), 0), (double)size);
    profile->last = (int64_t)fmax(fmin(floor(centre + reach + doubt), (double)size - 1), -1);
    profile->highest = weight_at(model, 0, sigma);
    profile->tolerance = sigma == 0 ? 0 : 1e-5 + fmin(1e-7 / sigma, 1);
    if (harness.backend != BACKEND_CPU && sigma > 0)
        profile->tolerance += 2e-6 / fmax(sigma, 1.0 / 32);
    for (int64_t i = profile->first; i <= profile->last; i++) {
        profile->weights[i] = weight_at(model, (double)i - centre, sigma);
        profile->doubtful[i] = fabs((double)i - centre) > reach - doubt;
        profile->surely_reaches |= !profile->doubtful[i];
    }
}

typedef struct Sums {
    double *values, *errors;
    int64_t surely_drawn, maybe_drawn, skipped;
} Sums;

static void add_point(const Scene *scene, const Profile along[3], double intensity, Sums *sums) {
    const Profile *x = &along[COLUMN_X], *y = &along[COLUMN_Y], *z = &along[COLUMN_Z];
    const int64_t height = height_of(&scene->canvas), width = width_of(&scene->canvas);
    const double tolerance = 1e-6 + x->tolerance + y->tolerance + z->tolerance;
    const double error = fabs(intensity) * x->highest * y->highest * z->highest * tolerance;
    for (int64_t k = z->first; k <= z->last; k++) {
        for (int64_t j = y->first; j <= y->last; j++) {
            for (int64_t i = x->first; i <= x->last; i++) {
                const double value = intensity * z->weights[k] * y->weights[j] * x->weights[i];
                const bool doubtful = z->doubtful[k] || y->doubtful[j] || x->doubtful[i];
                sums->values[(k * height + j) * width + i] += value;
                sums->errors[(k * height + j) * width + i] += error + doubtful * fabs(value);
            }
        }
    }
}

static Sums sum_points(const Scene *scene) {
    const int64_t pixels = pixel_count(&scene->canvas), rank = scene->canvas.rank;
    Sums sums = {.values = scratch(8 * pixels), .errors = scratch(8 * pixels)};
    for (int64_t i = 0; i < pixels; i++) {
        sums.values[i] = scene->options.add ? get_pixel(&scene->canvas, i) : 0;
        sums.errors[i] = 1e-6 * fabs(sums.values[i]);
    }
    const Profile flat = {0, 0, (double[]){1}, (bool[]){false}, 1, 0, true, true};
    Profile along[3] = {flat, flat, flat};
    for (int i = 0; i < rank; i++) {
        along[i].weights = scratch(8 * scene->canvas.shape[rank - 1 - i]);
        along[i].doubtful = scratch(scene->canvas.shape[rank - 1 - i]);
    }
    for (int64_t row = 0; row < scene->columns[COLUMN_X].shape[0]; row++) {
        const double intensity = cell(&scene->columns[INTENSITY], row);
        bool valid = fabs(intensity) <= FLT_MAX, surely = true, maybe = true;
        for (int i = 0; i < rank; i++) {
            find_profile(scene, i, row, &along[i]);
            valid &= along[i].valid;
            surely &= along[i].surely_reaches;
            maybe &= along[i].first <= along[i].last;
        }
        sums.skipped += !valid;
        sums.surely_drawn += valid && surely;
        sums.maybe_drawn += valid && maybe;
        if (valid)
            add_point(scene, along, intensity, &sums);
    }
    return sums;
}

void assert_rendered(const Scene *scene, const Rendering *actual) {
    const Sums sums = sum_points(scene);
    const int64_t width = width_of(&scene->canvas);
    for (int64_t i = 0; i < pixel_count(&scene->canvas); i++) {
        const double value = get_pixel(&actual->image, i);
        if (!(fabs(value - sums.values[i]) <= sums.errors[i]))
            fail_trial("row %" PRId64 ", column %" PRId64 " is %.9g, not %.9g within %.3g",
                       i / width, i % width, value, sums.values[i], sums.errors[i]);
    }
    const lumik_render_counts *counts = &actual->counts;
    if (counts->skipped != sums.skipped || counts->drawn < sums.surely_drawn ||
        counts->drawn > sums.maybe_drawn ||
        counts->drawn + counts->outside + counts->skipped != scene->columns[COLUMN_X].shape[0])
        fail_trial("%" PRId64 " drawn, %" PRId64 " outside and %" PRId64 " skipped, not %" PRId64
                   " drawn and %" PRId64 " skipped",
                   counts->drawn, counts->outside, counts->skipped, sums.surely_drawn,
                   sums.skipped);
}
