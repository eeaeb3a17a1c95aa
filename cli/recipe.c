#include "recipe.h"

#include "arrays.h"
#include "core/stack.h"
#include "ops/chain/chain.h"
#include "values.h"

#define MEBIBYTE 1048576.0

static lk_exit set_gpu_memory(lumik_context *context, const lk_flag *flag) {
    double size;
    if (!lk_parse_real(flag->given, &size) || !(size * MEBIBYTE >= 1 && size <= UINT32_MAX))
        return lk_refuse_flag(flag, "a number of MiB above 0");
    return lk_report_status(context,
                            lumik_context_set_gpu_memory(context, (int64_t)(size * MEBIBYTE)));
}

static lk_exit set_parameter(lk_recipe *recipe, lumik_context *context, const lk_flag *flag) {
    lk_link *step = &recipe->steps[recipe->count - 1];
    const int64_t index = flag->parameter - step->operation->parameters;
    lk_value *value = &step->values[index];
    if (flag->form == LK_FORM_CHOICE)
        return lk_parse_choice(context, flag, &value->integer);
    if (flag->form == LK_FORM_REAL)
        return lk_parse_real(flag->given, &value->real) ? LK_EXIT_OK
                                                        : lk_refuse_flag(flag, "a number");
    lumik_view *array = &recipe->arrays[recipe->count - 1][index];
    value->view = array;
    LK_TRY_EXIT(lk_make_array(context, flag, NULL, array));
    if (lk_has_unit(flag))
        recipe->in_units[recipe->count - 1] = *flag;
    recipe->has_volumes |=
        (flag->form == LK_FORM_PER_AXIS ? *array->shape : array->rank) == LK_AXES;
    return LK_EXIT_OK;
}

static lk_exit apply_flag(lk_recipe *recipe, lumik_context *context, const lk_flag *flag) {
    int64_t choice = 0;
    switch (flag->form) {
    case LK_FORM_TYPE:
        LK_TRY_EXIT(lk_parse_choice(context, flag, &choice));
        recipe->steps[recipe->count - 1].type = recipe->output_type = (lumik_type)choice;
        return LK_EXIT_OK;
    case LK_FORM_DEVICE:
        LK_TRY_EXIT(lk_parse_choice(context, flag, &choice));
        recipe->device = (lumik_device)choice;
        return LK_EXIT_OK;
    case LK_FORM_THREADS:
        return lk_set_threads(context, flag);
    case LK_FORM_GPU_MEMORY:
        return set_gpu_memory(context, flag);
    case LK_FORM_EXPLAIN:
        recipe->explains = true;
        return LK_EXIT_OK;
    case LK_FORM_OUTPUT:
    case LK_FORM_FILES:
    case LK_FORM_THEN:
        return LK_EXIT_OK;
    default:
        return set_parameter(recipe, context, flag);
    }
}

static bool has_array(const lk_flags *flags) {
    for (int i = 0; i < flags->count; i++)
        if (flags->list[i].given && flags->list[i].form == LK_FORM_ARRAY)
            return true;
    return false;
}

static lk_exit check_complete(const lk_operation *operation, const lk_flags *flags) {
    for (int i = 0; i < operation->parameter_count; i++) {
        const lk_parameter *parameter = &operation->parameters[i];
        /* A footprint is optional only where weights can give its shape. */
        const bool needed = (parameter->required && parameter->kind != LK_OUTPUT) ||
                            (parameter->kind == LK_FOOTPRINT && !has_array(flags));
        char wanted[160];
        if (needed && !lk_given_flag(flags, parameter) &&
            lk_format_flags(flags, parameter, wanted, sizeof wanted))
            return LK_WRONG_CALL("%s needs %s", lk_dashed(operation->name).text, wanted);
    }
    return LK_EXIT_OK;
}

/* The flags of the whole command may stand in any step, once. */
static lk_exit check_unique(const lk_flag *flag, unsigned *forms_seen) {
    const bool is_common =
        flag->form == LK_FORM_OUTPUT || (!flag->parameter && flag->form != LK_FORM_TYPE &&
                                         flag->form != LK_FORM_THEN && flag->form != LK_FORM_FILES);
    if (is_common && *forms_seen >> flag->form & 1)
        return LK_WRONG_CALL("--%s is given twice", flag->name.text);
    *forms_seen |= 1U << flag->form;
    return LK_EXIT_OK;
}

static lk_exit add_step(lk_recipe *recipe, lumik_context *context, const lk_operation *operation,
                        const lk_arguments *arguments, unsigned *forms_seen) {
    if (recipe->count == LUMIK_MAX_STEPS)
        return LK_WRONG_CALL("a chain may have at most %d steps", LUMIK_MAX_STEPS);
    const lk_operation *first = recipe->count ? recipe->steps->operation : operation;
    const lk_name name = lk_dashed(first->name);
    if (!arguments->next_step && !recipe->files.input_count)
        return LK_WRONG_CALL("%s needs an input file, as in: lumik %s %s", name.text, name.text,
                             first->example);
    LK_TRY_EXIT(check_complete(operation, &arguments->flags));
    recipe->steps[recipe->count++].operation = operation;
    for (int i = 0; i < arguments->flags.count; i++) {
        const lk_flag *flag = &arguments->flags.list[i];
        if (flag->given) {
            LK_TRY_EXIT(check_unique(flag, forms_seen));
            LK_TRY_EXIT(apply_flag(recipe, context, flag));
        }
    }
    LK_TRY_EXIT(lk_take_file_flags(&recipe->files, context, &arguments->flags));
    if (!arguments->next_step && !recipe->files.output && !recipe->files.look.path)
        return LK_WRONG_CALL("%s needs -o FILE", name.text);
    return LK_EXIT_OK;
}

lk_exit lk_recipe_read(lk_recipe *recipe, lumik_context *context, const lk_operation *operation,
                       int argc, char **argv) {
    *recipe = (lk_recipe){.files.only_looks = operation == &lk_look_at, .device = LUMIK_DEVICE_CPU};
    char **inputs = argv + 1; /* those of all steps gather there */
    for (unsigned forms_seen = 0;;) {
        lk_arguments arguments = {.takes_many_inputs = true};
        lk_list_flags(operation, &arguments.flags);
        LK_TRY_EXIT(lk_sort_words(argc, argv, &arguments));
        if (arguments.wants_help) {
            recipe->wants_help_on = operation;
            return LK_EXIT_OK;
        }
        for (int i = 0; i < arguments.input_count; i++)
            inputs[recipe->files.input_count++] = arguments.inputs[i];
        LK_TRY_EXIT(add_step(recipe, context, operation, &arguments, &forms_seen));
        if (!arguments.next_step)
            break;
        argc -= arguments.words_read - 1, argv += arguments.words_read - 1;
        operation = lk_find_command(argv[0] = arguments.next_step);
        if (!operation || !operation->plan)
            return LK_WRONG_CALL("--then is '%s', but must be a filter, such as gaussian", argv[0]);
    }
    /* A call on an empty image makes the library check all the rest. */
    const int64_t shape[LK_AXES] = {0};
    const lumik_view empty = lumik_view_compact(
        NULL, recipe->output_type ? recipe->output_type : LUMIK_F64, LK_AXES, shape);
    const lumik_status status = lk_recipe_call(recipe, context, &empty, &empty);
    LK_TRY_EXIT(lk_report_status(
        context, status ? status : lumik_context_set_device(context, recipe->device)));
    LK_TRY_EXIT(lk_take_inputs(&recipe->files, inputs, recipe->files.input_count));
    return lk_check_outputs(&recipe->files);
}

lk_exit lk_recipe_calibrate(lk_recipe *recipe, lumik_context *context, const char *path,
                            const lk_metadata *metadata) {
    const lk_calibration calibration = lk_calibration_of(metadata);
    lk_exit result = LK_EXIT_OK;
    lk_set_place("%s", path);
    for (int step = 0; step < recipe->count && !result; step++) {
        const lk_flag *flag = &recipe->in_units[step];
        if (!flag->given)
            continue;
        lumik_view *array =
            &recipe->arrays[step][flag->parameter - recipe->steps[step].operation->parameters];
        lumik_free(array);
        result = lk_make_array(context, flag, &calibration, array);
    }
    lk_clear_place();
    return result;
}

lumik_status lk_recipe_call(const lk_recipe *recipe, lumik_context *context,
                            const lumik_view *image, const lumik_view *out) {
    if (recipe->count > 1) {
        const lk_links links = {recipe->steps, recipe->count};
        return lk_call(context, &lk_chain, (lk_value[]){{image}, {.links = &links}, {out}});
    }
    lk_link only = recipe->steps[0];
    for (int i = 0; i < only.operation->parameter_count; i++) {
        const lk_kind kind = only.operation->parameters[i].kind;
        if (kind == LK_IMAGE || kind == LK_OUTPUT)
            only.values[i].view = kind == LK_IMAGE ? image : out;
    }
    return lk_call(context, only.operation, only.values);
}

void lk_recipe_free(lk_recipe *recipe) {
    lk_files_free(&recipe->files);
    for (int step = 0; step < recipe->count; step++)
        for (int i = 0; i < LK_MAX_PARAMETERS; i++)
            lumik_free(&recipe->arrays[step][i]);
}
