#include "request.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "ops/match/match.h"
#include "values.h"

#define USUAL_SEARCH 8

static const char *const format_names[] = {"csv", "json", NULL};

static lk_exit take_pair(const lk_own_flag *own, const lk_flag *flag, void *field) {
    const bool is_size = own->fewest > 0;
    if (!lk_parse_pair(flag->given, is_size ? "xX" : ",", own->fewest, LUMIK_MAX_WINDOW_OFFSET,
                       field))
        return lk_refuse_flag(flag, is_size ? "such as 32 or 32x16" : "pixels, such as 8 or 8,2");
    return LK_EXIT_OK;
}

static lk_exit take_threshold(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    double *threshold = field;
    return lk_parse_real(flag->given, threshold) && isfinite(*threshold)
               ? LK_EXIT_OK
               : lk_refuse_flag(flag, "a number");
}

#define FIELD(name) .field = offsetof(lk_match_request, name)

static const lk_own_flag own_flags[] = {
    {"format", "NAME", NULL, FIELD(format), "of the results (default by the name, or else csv)",
     format_names},
    {"overlay", "FILE", lk_take_text, FIELD(overlay),
     "a .png of the last frame, with a green box where a template is found and a red one where it "
     "is missing"},
    {"arrows", "SCALE", lk_take_positive, FIELD(arrows),
     "draws displacements, this many times longer, in place of the green boxes (default 1 with "
     "--grid)"},

    {"templates", "TABLE", lk_take_text, FIELD(templates), "lists the templates"},
    {"grid", "W[xH]", take_pair, FIELD(grid), "a regular field of templates of this size",
     .fewest = 1},
    {"step", "W[xH]", take_pair, FIELD(step), "from one of them to the next (default their size)",
     .fewest = 1},
    {"origin", "X,Y", take_pair, FIELD(origin),
     "the top-left pixel of the first (default --search)", .fewest = 0},
    {"reference", "IMAGE", lk_take_text, FIELD(reference),
     "what a grid and rectangles are cut from (default the first frame)"},

    {"search", "R[,RY]", take_pair, FIELD(search),
     "how far a template may be from its x and y (default 8)", .fewest = 0},
    {"metric", "NAME", NULL, FIELD(options.metric), "the score (default zncc)", lk_metric_names},
    {"threshold", "SCORE", take_threshold, FIELD(threshold),
     "the worst score that counts as found (default any)"},
    {"peak-radius", "R", lk_take_count, FIELD(options.peak_radius),
     "the runner-up is more than this far from the best position (default 2)", .fewest = 1,
     .most = LUMIK_MAX_POSITIONS},
    {"track", NULL, lk_take_switch, FIELD(tracks),
     "centres each window on where its template was last found"},
};

void lk_list_match_flags(lk_flags *flags) {
    lk_list_own_flags(flags, "the results (default standard output)", own_flags,
                      LK_COUNT(own_flags));
}

static lk_exit check_combination(const lk_match_request *request) {
    const double threshold = request->threshold;
    const lk_rule rules[] = {
        {!request->input_count,
         "match needs frames, as in: lumik match frames.tif --templates parts.csv"},
        {!request->templates == !request->grid[0],
         "match needs --templates or --grid, and not both"},
        {(request->step[0] || request->origin[0] >= 0) && !request->grid[0],
         "--step and --origin need --grid"},
        {lk_is_output_name(request->output),
         "-o is for CSV or JSON, so it must not be named like an image; see --overlay"},
        {request->overlay && !lk_has_extension(request->overlay, ".png"),
         "--overlay must be a name that ends in .png"},
        {request->arrows && !request->overlay, "--arrows needs --overlay"},
        {request->options.metric <= LUMIK_METRIC_ZNCC && fabs(threshold) > 1,
         "--threshold must be from -1 to 1 for zncc"},
    };
    return lk_check_rules(rules, LK_COUNT(rules));
}

lk_exit lk_protect_from_match(const lk_match_request *request, const char *input) {
    if (input && strcmp(request->output, "-") != 0)
        LK_TRY_EXIT(lk_protect_input(input, request->output));
    return input && request->overlay ? lk_protect_input(input, request->overlay) : LK_EXIT_OK;
}

lk_exit lk_match_request_read(lk_match_request *request, lumik_context *context,
                              const lk_arguments *arguments) {
    *request = (lk_match_request){
        arguments->files.inputs,
        arguments->files.input_count,
        arguments->files.raw,
        .origin = {-1, -1},
        .search = {USUAL_SEARCH, USUAL_SEARCH},
        .threshold = NAN,
        .options.size = sizeof(request->options),
        .output = "-",
    };
    LK_TRY_EXIT(
        lk_read_own_flags(context, &arguments->flags, own_flags, request, &request->output));
    LK_TRY_EXIT(check_combination(request));
    for (int i = 0; i < request->input_count; i++)
        LK_TRY_EXIT(lk_protect_from_match(request, request->inputs[i]));
    LK_TRY_EXIT(lk_protect_from_match(request, request->templates));
    LK_TRY_EXIT(lk_protect_from_match(request, request->reference));
    if (!request->format)
        request->format = lk_has_extension(request->output, ".json") ? LK_JSON : LK_CSV;
    if (!request->arrows && request->grid[0])
        request->arrows = 1;
    return LK_EXIT_OK;
}
