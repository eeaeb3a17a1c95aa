#include "request.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "colours.h"
#include "core/util.h"
#include "io/formats.h"
#include "io/table/number.h"
#include "ops/render/render.h"
#include "values.h"

/* Keeps sums and products of lengths finite. */
#define MAX_LENGTH 1e30

static const char *const decimal_names[] = {"point", "comma", NULL};

typedef enum value_kind { TEXT, SWITCH, CHOICE, POSITIVE, SIZE, FILTER, LENGTHS } value_kind;

typedef struct render_flag {
    const char *name, *placeholder;
    value_kind kind;
    size_t field; /* in lk_request */
    const char *help;
    const char *const *choices;
    int fewest, most; /* of LENGTHS */
    double lowest;
} render_flag;

#define FIELD(name) .field = offsetof(lk_request, name)
#define ABOVE_ZERO (1 / MAX_LENGTH)

static const render_flag render_flags[] = {
    {"pixel", "P[,PY]", LENGTHS, FIELD(pixel),
     "the size of a pixel (default 20nm for localisations, 1 for a plain table)", .fewest = 1,
     .most = 2, .lowest = ABOVE_ZERO},
    {"size", "W[xH]", SIZE, FIELD(size), "the image's size (default up to the last point)"},
    {"origin", "X,Y", LENGTHS, FIELD(origin),
     "the centre of the first pixel (default half a pixel, or 0 where positions are in pixels)",
     .fewest = 2, .most = 2, .lowest = -MAX_LENGTH},
    {"z-step", "S", LENGTHS, FIELD(z_step), "draws a stack of slices this thick", .fewest = 1,
     .most = 1, .lowest = ABOVE_ZERO},
    {"z-range", "LOW,HIGH", LENGTHS, FIELD(z_range),
     "what the slices or the colours cover (default what the points do)", .fewest = 2, .most = 2,
     .lowest = -MAX_LENGTH},
    {"add", "IMAGE", TEXT, FIELD(add), "starts from this image, which may be the output"},

    {"model", "NAME", CHOICE, FIELD(model),
     "how a point is drawn (default flux for localisations, peak for a plain table)",
     lk_model_names},
    {"sigma", "S[,SY[,SZ]]", LENGTHS, FIELD(sigma),
     "one width for all points (default the table's precision or sigma, or else a pixel)",
     .fewest = 1, .most = 3},
    {"sigma-scale", "FACTOR", POSITIVE, FIELD(sigma_scale), "multiplies every sigma"},
    {"sigma-min", "S", LENGTHS, FIELD(sigma_min), "raises smaller sigmas to this", .fewest = 1,
     .most = 1},
    {"sigma-max", "S", LENGTHS, FIELD(sigma_max), "lowers larger sigmas to this", .fewest = 1,
     .most = 1, .lowest = ABOVE_ZERO},
    {"cutoff", "SIGMAS", POSITIVE, FIELD(cutoff), "how far a Gaussian reaches (default 4)"},

    {"where", "CONDITION", FILTER,
     .help = "draws only rows such as 'frame<=500' or 'channel==Cy3'; may be repeated"},
    {"split-channels", NULL, SWITCH, FIELD(split_channels),
     "a plane or a colour for each channel (default all added together)"},
    {"x", "COLUMN", TEXT, FIELD(columns[LK_X]), "the x positions"},
    {"y", "COLUMN", TEXT, FIELD(columns[LK_Y]), "the y positions"},
    {"z", "COLUMN", TEXT, FIELD(columns[LK_Z]), "the z positions, for --z-step or --colour-by-z"},
    {"intensity", "COLUMN", TEXT, FIELD(columns[LK_INTENSITY]),
     "the weights, or none for 1 (the default for localisations)"},
    {"sigma-column", "COLUMN", TEXT, FIELD(columns[LK_SIGMA]), "the sigmas"},
    {"sigma-y-column", "COLUMN", TEXT, FIELD(columns[LK_SIGMA_Y]),
     "the sigmas in y, if they differ"},
    {"sigma-z-column", "COLUMN", TEXT, FIELD(columns[LK_SIGMA_Z]), "the sigmas in z, or none"},
    {"channel-column", "COLUMN", TEXT, FIELD(columns[LK_CHANNEL]), "the channels"},
    {"unit", "NAME", CHOICE, FIELD(unit), "the unit of x and y (default what the table says)",
     lk_unit_names},
    {"camera-pixel", "NM", POSITIVE, FIELD(camera_pixel),
     "the size in nanometres of a table's px (default what Picasso's YAML says)"},
    {"decimal", "NAME", CHOICE, FIELD(decimal), "the decimal mark (default what the rows show)",
     decimal_names},

    {"colour-map", "NAME", CHOICE, FIELD(colour_map), "for a PNG (default hot, or rainbow for z)",
     lk_colour_map_names},
    {"colour-by-z", NULL, SWITCH, FIELD(colour_by_z), "for a PNG: colours a pixel by its mean z"},
    {"white", "VALUE", POSITIVE, FIELD(white),
     "for a PNG: the value that is brightest (default automatic)"},
    {"scale-bar", "LENGTH", LENGTHS, FIELD(scale_bar),
     "for a PNG: the bar's length, or 0 for no legend (default automatic)", .fewest = 1, .most = 1},
};

/* The output comes first. */
#define FIRST_RENDER_FLAG 1
_Static_assert(FIRST_RENDER_FLAG + LK_COUNT(render_flags) + 3 <= LK_MAX_FLAGS, "too many flags");

void lk_list_render_flags(lk_flags *flags) {
    flags->list[0] = (lk_flag){lk_dashed("output"), LK_FORM_OUTPUT, "FILE",
                               .help = "the values, as .tif, .tiff or .npy, or a picture, as .png"};
    flags->count = FIRST_RENDER_FLAG;
    for (const render_flag *own = render_flags; own < render_flags + LK_COUNT(render_flags); own++)
        flags->list[flags->count++] =
            (lk_flag){lk_dashed(own->name), own->kind == FILTER ? LK_FORM_REPEATED : LK_FORM_OWN,
                      own->placeholder, own->help, .choices = own->choices};
    lk_add_common_flags(flags, true);
}

static bool parse_lengths(const render_flag *own, const char *text, lk_lengths *lengths) {
    for (bool last = false; !last; lengths->count++) {
        if (lengths->count == own->most)
            return false;
        const char *end = text + strcspn(text, ",");
        double *value = &lengths->at[lengths->count];
        const char *suffix = lk_read_number(text + strspn(text, " "), end, value);
        if (!suffix || !(*value >= own->lowest && *value <= MAX_LENGTH))
            return false;
        const lk_text unit = lk_trim_cell((lk_text){suffix, end - suffix});
        if (unit.length && !(lengths->units[lengths->count] = lk_find_unit(unit)))
            return false;
        last = !*end;
        text = end + 1;
    }
    return lengths->count >= own->fewest;
}

static lk_exit refuse_lengths(const render_flag *own, const lk_flag *flag) {
    lk_message allowed = {""};
    lk_append(&allowed, "%s, with lengths%s such as 20 or 20nm", own->placeholder,
              own->lowest > 0    ? " above 0"
              : own->lowest == 0 ? " from 0 on"
                                 : "");
    return lk_refuse_flag(flag, allowed.text);
}

static lk_exit parse_filters(lk_request *request, const lk_arguments *arguments) {
    for (; request->filter_count < arguments->repeat_count; request->filter_count++) {
        const char *text = arguments->repeats[request->filter_count];
        if (!lk_filter_parse(text, &request->filters[request->filter_count]))
            return LK_WRONG_CALL("--where is '%s', but must be a column, one of < <= > >= == != "
                                 "and a value, in quotes: 'frame<=500'",
                                 text);
    }
    return LK_EXIT_OK;
}

static lk_exit parse_own(lk_request *request, lumik_context *context, const render_flag *own,
                         const lk_flag *flag) {
    void *field = (char *)request + own->field;
    double *real = field;
    switch (own->kind) {
    case TEXT:
        *(const char **)field = flag->given;
        break;
    case SWITCH:
        *(bool *)field = true;
        break;
    case CHOICE:
        return lk_parse_choice(context, flag, field);
    case POSITIVE:
        if (!lk_parse_real(flag->given, real) || !(*real >= ABOVE_ZERO && *real <= MAX_LENGTH))
            return lk_refuse_flag(flag, "a number above 0");
        break;
    case SIZE:
        if (!lk_parse_size(flag->given, LUMIK_MAX_RENDER_SIDE, field))
            return LK_WRONG_CALL("--size is '%s', but must be such as 2048 or 640x480, with 1 to "
                                 "%d pixels a side",
                                 flag->given, LUMIK_MAX_RENDER_SIDE);
        break;
    case LENGTHS:
        return parse_lengths(own, flag->given, field) ? LK_EXIT_OK : refuse_lengths(own, flag);
    case FILTER:
        break;
    }
    return LK_EXIT_OK;
}

static lk_exit parse_flag(lk_request *request, lumik_context *context, const lk_flags *flags,
                          int index) {
    const lk_flag *flag = &flags->list[index];
    int64_t device;
    switch (flag->form) {
    case LK_FORM_OUTPUT:
        return lk_parse_output(flag, &request->output);
    case LK_FORM_THREADS:
        return lk_set_threads(context, flag);
    case LK_FORM_DEVICE:
        LK_TRY_EXIT(lk_parse_choice(context, flag, &device));
        return lk_report_status(context, lumik_context_set_device(context, (lumik_device)device));
    default:
        return parse_own(request, context, &render_flags[index - FIRST_RENDER_FLAG], flag);
    }
}

/* A flag that would have no effect is a mistake too. */
static lk_exit check_combination(const lk_request *request) {
    const char *const *columns = request->columns;
    const bool slices = request->z_step.count, by_z = request->colour_by_z;
    const bool styled = request->colour_map || by_z || request->white || request->scale_bar.count;
    const struct {
        bool wrong;
        const char *message;
    } rules[] = {
        {styled && !request->wants_picture,
         "--colour-map, --colour-by-z, --white and --scale-bar are for a .png"},
        {slices && request->wants_picture,
         "a PNG holds no slices: write .tif or .npy, or give --colour-by-z in place of --z-step"},
        {(request->z_range.count || columns[LK_Z]) && !slices && !by_z,
         "--z and --z-range need --z-step or --colour-by-z"},
        {(request->sigma.count == 3 || columns[LK_SIGMA_Z]) && !slices,
         "a sigma in z needs --z-step"},
        {request->sigma.count && (columns[LK_SIGMA] || columns[LK_SIGMA_Y] || columns[LK_SIGMA_Z]),
         "give --sigma or columns of sigmas, not both"},
        {request->split_channels && (by_z || request->colour_map),
         "--split-channels gives each channel a colour, so it takes no --colour-by-z or "
         "--colour-map; choose a channel with --where"},
        {request->add && (request->split_channels || by_z),
         "--add takes no --split-channels or --colour-by-z; choose a channel with --where"},
        {request->add && slices && !request->z_range.count, "--add with --z-step needs --z-range"},
    };
    for (int i = 0; i < LK_COUNT(rules); i++)
        if (rules[i].wrong)
            return LK_WRONG_CALL("%s", rules[i].message);
    if (request->cutoff > LUMIK_MAX_CUTOFF)
        return LK_WRONG_CALL("--cutoff is %g, but must be at most %d", request->cutoff,
                             LUMIK_MAX_CUTOFF);
    return LK_EXIT_OK;
}

lk_exit lk_request_read(lk_request *request, lumik_context *context,
                        const lk_arguments *arguments) {
    *request = (lk_request){.input = arguments->input};
    LK_TRY_EXIT(lk_report_status(context, lumik_context_set_device(context, LUMIK_DEVICE_CPU)));
    for (int i = 0; i < arguments->flags.count; i++)
        if (arguments->flags.list[i].given)
            LK_TRY_EXIT(parse_flag(request, context, &arguments->flags, i));
    LK_TRY_EXIT(parse_filters(request, arguments));
    if (!request->input)
        return LK_WRONG_CALL("render needs a table, as in: lumik render locs.csv -o out.tif");
    if (!request->output)
        return LK_WRONG_CALL("render needs -o FILE");
    request->wants_picture = lk_has_extension(request->output, ".png");
    request->decimal_mark = request->decimal ? ".,"[request->decimal - 1] : '\0';
    return check_combination(request);
}

lk_exit lk_request_convert_lengths(lk_request *request, const lk_scale *scale) {
    for (const render_flag *own = render_flags; own < render_flags + LK_COUNT(render_flags);
         own++) {
        lk_lengths *lengths = (lk_lengths *)((char *)request + own->field);
        lk_message what = {""};
        lk_append(&what, "--%s", own->name);
        for (int i = 0; own->kind == LENGTHS && i < lengths->count; i++) {
            double factor;
            LK_TRY_EXIT(lk_scale_factor(scale, lengths->units[i], what.text, &factor));
            lengths->at[i] *= factor;
        }
    }
    if (request->z_range.count && request->z_range.at[0] >= request->z_range.at[1])
        return LK_WRONG_CALL("--z-range must give the lower end first");
    if (request->sigma_max.count && request->sigma_min.at[0] > request->sigma_max.at[0])
        return LK_WRONG_CALL("--sigma-min is above --sigma-max");
    return LK_EXIT_OK;
}
