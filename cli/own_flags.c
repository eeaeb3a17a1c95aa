#include "own_flags.h"

#include <math.h>

#include "values.h"

/* Keeps sums and products finite. */
#define LARGEST 1e30

/* The output comes first. */
#define FIRST_OWN_FLAG 1

void lk_list_own_flags(lk_flags *flags, const char *output_help, const lk_own_flag *table,
                       int count) {
    flags->list[0] = (lk_flag){lk_dashed("output"), LK_FORM_OUTPUT, "FILE", .help = output_help};
    flags->count = FIRST_OWN_FLAG;
    for (const lk_own_flag *own = table; own < table + count; own++)
        flags->list[flags->count++] =
            (lk_flag){lk_dashed(own->name), own->repeats ? LK_FORM_REPEATED : LK_FORM_OWN,
                      own->placeholder, own->help, .choices = own->choices};
    lk_add_common_flags(flags, true);
}

lk_exit lk_read_own_flag(lumik_context *context, const lk_own_flag *own, const lk_flag *flag,
                         void *fields) {
    void *field = (char *)fields + own->field;
    return own->take ? own->take(own, flag, field) : lk_parse_choice(context, flag, field);
}

lk_exit lk_read_own_flags(lumik_context *context, const lk_flags *flags, const lk_own_flag *table,
                          void *fields, const char **output) {
    int64_t device = LUMIK_DEVICE_CPU;
    for (int i = 0; i < flags->count; i++) {
        const lk_flag *flag = &flags->list[i];
        if (!flag->given)
            continue;
        if (flag->form == LK_FORM_OUTPUT)
            *output = flag->given;
        else if (flag->form == LK_FORM_THREADS)
            LK_TRY_EXIT(lk_set_threads(context, flag));
        else if (flag->form == LK_FORM_DEVICE)
            LK_TRY_EXIT(lk_parse_choice(context, flag, &device));
        else if (flag->form == LK_FORM_OWN || flag->form == LK_FORM_REPEATED)
            LK_TRY_EXIT(lk_read_own_flag(context, &table[i - FIRST_OWN_FLAG], flag, fields));
    }
    return lk_report_status(context, lumik_context_set_device(context, (lumik_device)device));
}

lk_exit lk_check_rules(const lk_rule *rules, int count) {
    for (int i = 0; i < count; i++)
        if (rules[i].broken)
            return LK_WRONG_CALL("%s", rules[i].message);
    return LK_EXIT_OK;
}

lk_exit lk_take_text(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    *(const char **)field = flag->given;
    return LK_EXIT_OK;
}

lk_exit lk_take_switch(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own, (void)flag;
    *(bool *)field = true;
    return LK_EXIT_OK;
}

lk_exit lk_take_real(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    double *real = field;
    return lk_parse_real(flag->given, real) && !isnan(*real) ? LK_EXIT_OK
                                                             : lk_refuse_flag(flag, "a number");
}

lk_exit lk_take_positive(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    double *real = field;
    if (!lk_parse_real(flag->given, real) || !(*real >= 1 / LARGEST && *real <= LARGEST))
        return lk_refuse_flag(flag, "a number above 0");
    return LK_EXIT_OK;
}

lk_exit lk_take_count(const lk_own_flag *own, const lk_flag *flag, void *field) {
    double count;
    if (!lk_parse_real(flag->given, &count) || !lk_is_whole(count, own->fewest, own->most))
        return LK_WRONG_CALL("--%s is '%s', but must be a whole number from %d to %d", own->name,
                             flag->given, own->fewest, own->most);
    *(int64_t *)field = (int64_t)count;
    return LK_EXIT_OK;
}
