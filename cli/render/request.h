/* The flags of `lumik render`, and what they ask for. */
#ifndef LK_CLI_RENDER_REQUEST_H
#define LK_CLI_RENDER_REQUEST_H

#include "arguments.h"
#include "filter.h"
#include "io/table/vendors.h"
#include "scale.h"

/* As typed, so x first. */
typedef struct lk_lengths {
    int count;
    double at[3];
    lk_unit units[3];
} lk_lengths;

/* Zero or NULL where a flag is not given. */
typedef struct lk_request {
    const char *input, *output, *add;
    bool wants_picture;

    const char *columns[LK_POINT_ROLES];
    int64_t unit, decimal;
    char decimal_mark;
    double camera_pixel;
    lk_filter filters[LK_MAX_REPEATS];
    int filter_count;
    bool split_channels;

    int64_t model;
    double cutoff, sigma_scale;
    lk_lengths sigma, sigma_min, sigma_max;

    int64_t size[2]; /* height, width */
    lk_lengths pixel, origin, z_step, z_range;

    int64_t colour_map;
    bool colour_by_z;
    double white;
    lk_lengths scale_bar;
} lk_request;

void lk_list_render_flags(lk_flags *flags);

/* Finds bad values without opening the table, and sets the context's device and threads. */
lk_exit lk_request_read(lk_request *request, lumik_context *context, const lk_arguments *arguments);

lk_exit lk_request_convert_lengths(lk_request *request, const lk_scale *scale);

#endif
