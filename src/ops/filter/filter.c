/* Linear filters: each one makes its weights, and the weighted stencil does the rest. */
#include "ops/filter/filter.h"

#include "ops/driver/job.h"
#include "ops/filter/separate.h"
#include "ops/filter/summed_area.h"
#include "ops/stencil/parameters.h"

/* f32 counts whole numbers exactly up to here. */
#define F32_WHOLE_LIMIT 16777216.0

enum { CORRELATE, CONVOLVE };

static lk_weighting weighting_for(const lk_value *values) {
    const lumik_border border = (lumik_border)values[LK_AT_BORDER].integer;
    return (lk_weighting){
        .rule = LK_SUM,
        .real = lk_real_type((lumik_type)values[LK_AT_IMAGE].view->type,
                             (lumik_type)values[LK_AT_OUT].view->type),
        .border = border ? border : LUMIK_BORDER_NEAREST,
        .constant = border == LUMIK_BORDER_CONSTANT ? values[LK_AT_CONSTANT].real : 0,
        .divisor = 1,
    };
}

static lumik_status run(lumik_context *context, const lk_weighting *weighting,
                        const lk_value *values) {
    const lk_job job = {
        .on_cpu = lk_weighted_on_cpu,
        .on_cuda = LK_IF_CUDA(lk_weighted_on_cuda),
        .plan = weighting,
        .cost = lk_weighted_cost(weighting),
    };
    return lk_run_job(context, &job, values[LK_AT_IMAGE].view, values[LK_AT_OUT].view);
}

static lumik_status run_kernel(lumik_context *context, int variant, const lk_value *values) {
    lk_weighting weighting = weighting_for(values);
    LK_TRY(lk_read_window(context, "kernel", values[LK_AT_WINDOW].view, &weighting.window));
    if (variant == CONVOLVE)
        LK_TRY(lk_flip_window(context, &weighting.window));
    lk_trim_window(&weighting.window);
    LK_TRY(lk_separate(context, &weighting));
    return run(context, &weighting, values);
}

static lumik_status sample_gaussian(lumik_context *context, double sigma, double **weights,
                                    int *reach) {
    const int r = *reach = (int)(4 * sigma + 0.5);
    LK_SCRATCH(context, *weights, 2 * r + 1);
    double *centre = *weights + r, sum = centre[0] = 1;
    for (int i = 1; i <= r; i++)
        sum += 2 * (centre[i] = centre[-i] = exp(-0.5 * i * i / (sigma * sigma)));
    for (int i = -r; i <= r; i++)
        centre[i] /= sum;
    return LUMIK_OK;
}

static lumik_status run_gaussian(lumik_context *context, int variant, const lk_value *values) {
    (void)variant;
    const double *sigma = values[LK_AT_WINDOW].view->data;
    const int64_t axes = values[LK_AT_WINDOW].view->shape[0];
    lk_weighting weighting = weighting_for(values);
    int reach;
    LK_TRY(sample_gaussian(context, axes > 1 ? sigma[0] : 0, &weighting.window.values, &reach));
    weighting.window.extent = (lk_extent){2 * reach + 1, 1, reach, 0};
    LK_TRY(sample_gaussian(context, sigma[axes - 1], &weighting.row.values, &reach));
    weighting.row.extent = (lk_extent){1, 2 * reach + 1, 0, reach};
    return run(context, &weighting, values);
}

/* Weights of 1 and one division at the end make the mean of integers exact. */
static lumik_status run_mean(lumik_context *context, int variant, const lk_value *values) {
    (void)variant;
    lk_mean_plan plan = {.weighting = weighting_for(values)};
    lk_weighting *weighting = &plan.weighting;
    LK_TRY(lk_read_footprint(context, values[LK_AT_WINDOW].view, &plan.footprint));
    LK_TRY(lk_fill_footprint(context, &plan.footprint, NULL, 0, &weighting->window));
    weighting->divisor = (double)plan.footprint.area;
    const lumik_type type = (lumik_type)values[LK_AT_IMAGE].view->type;
    const double largest = fmax(ldexp(1, 8 * (int)lk_size_of(type)), fabs(weighting->constant));
    if (!lk_is_float(type) && weighting->divisor * largest >= F32_WHOLE_LIMIT)
        weighting->real = LUMIK_F64;
    LK_TRY(lk_separate(context, weighting));
    const lk_job job = {
        .on_cpu = lk_mean_on_cpu,
        .on_cuda = LK_IF_CUDA(lk_weighted_on_cuda),
        .plan = &plan,
        .cost = lk_mean_cost(&plan, type),
    };
    return lk_run_job(context, &job, values[LK_AT_IMAGE].view, values[LK_AT_OUT].view);
}

static const char *const borders[] = {LK_BORDER_NAMES, NULL};
#define COMMON_PARAMETERS                                                                          \
    LK_STENCIL_PARAMETERS(borders, "what lies beyond the edge (default nearest)")

static const lk_parameter kernel_parameters[] = {
    [LK_AT_WINDOW] = {"kernel", LK_WEIGHTS, true, .help = "the weights; they are not normalised"},
    COMMON_PARAMETERS,
};
static const lk_parameter gaussian_parameters[] = {
    [LK_AT_WINDOW] = {"sigma", LK_PER_AXIS, true, .help = "the standard deviation in pixels",
                      .highest = LUMIK_MAX_SIGMA},
    COMMON_PARAMETERS,
};
static const lk_parameter mean_parameters[] = {
    [LK_AT_WINDOW] = {"footprint", LK_FOOTPRINT, true, .help = "the pixels to average"},
    COMMON_PARAMETERS,
};

#define TAKES(list) .parameters = (list), .parameter_count = LK_COUNT(list), .option_count = 2

const lk_operation lk_correlate = {
    .name = "correlate",
    .summary = "Sum each pixel's neighbours, weighted by a kernel",
    .example = "cells.tif -o edges.tif --kernel \"-1,0,1;-2,0,2;-1,0,1\" --type f32",
    TAKES(kernel_parameters),
    .variant = CORRELATE,
    .run = run_kernel,
};

const lk_operation lk_convolve = {
    .name = "convolve",
    .summary = "Correlate with the kernel turned by half a turn",
    .example = "cells.tif -o blurred.tif --kernel psf.tif",
    TAKES(kernel_parameters),
    .variant = CONVOLVE,
    .run = run_kernel,
};

const lk_operation lk_gaussian = {
    .name = "gaussian",
    .summary = "Blur with a Gaussian",
    .example = "cells.tif -o smooth.tif --sigma 2",
    TAKES(gaussian_parameters),
    .run = run_gaussian,
};

const lk_operation lk_mean = {
    .name = "mean",
    .summary = "Average over a footprint",
    .example = "cells.tif -o smooth.tif --box 5",
    TAKES(mean_parameters),
    .run = run_mean,
};

lumik_status lumik_correlate(lumik_context *context, const lumik_view *image,
                             const lumik_view *kernel, const lumik_view *out,
                             const lumik_filter_options *options) {
    return lk_call_with_options(context, &lk_correlate, (lk_value[]){{image}, {kernel}, {out}},
                                options);
}

lumik_status lumik_convolve(lumik_context *context, const lumik_view *image,
                            const lumik_view *kernel, const lumik_view *out,
                            const lumik_filter_options *options) {
    return lk_call_with_options(context, &lk_convolve, (lk_value[]){{image}, {kernel}, {out}},
                                options);
}

lumik_status lumik_gaussian(lumik_context *context, const lumik_view *image, const double *sigma,
                            int64_t axes, const lumik_view *out,
                            const lumik_filter_options *options) {
    const lumik_view list = lumik_view_compact(sigma, LUMIK_F64, 1, &axes);
    return lk_call_with_options(context, &lk_gaussian, (lk_value[]){{image}, {&list}, {out}},
                                options);
}

lumik_status lumik_mean(lumik_context *context, const lumik_view *image,
                        const lumik_view *footprint, const lumik_view *out,
                        const lumik_filter_options *options) {
    return lk_call_with_options(context, &lk_mean, (lk_value[]){{image}, {footprint}, {out}},
                                options);
}
