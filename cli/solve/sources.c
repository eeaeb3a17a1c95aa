#include "sources.h"

#include <stdlib.h>

#include "io/table/table.h"
#include "values.h"

/* As in an lk_source. */
static const char *const column_names[] = {"z", "y", "x", "delay"};
enum { DELAY = LK_AXES, ABSENT = -1 };

/* Returns the first of them. */
static lk_source *add_sources(lk_sources *sources, int64_t count, int axes) {
    if (sources->count && axes != sources->axes)
        return lk_say("some points have a z and some have none"), NULL;
    if (sources->count + count > LUMIK_MAX_SOURCE_POINTS)
        return lk_say("there may be at most %d points; use --mask", LUMIK_MAX_SOURCE_POINTS), NULL;
    lk_source *list = realloc(sources->list, (size_t)(sources->count + count) * sizeof(*list));
    if (!list)
        return lk_say("out of memory for the points"), NULL;
    *sources = (lk_sources){list, sources->count + count, axes};
    return list + sources->count - count;
}

lk_exit lk_take_sources(const lk_own_flag *own, const lk_flag *flag, void *field) {
    for (int i = 0; i < lk_max(flag->repeat_count, 1); i++) {
        const char *text = own->repeats ? flag->repeats[i] : flag->given;
        lk_source source = {0};
        const int axes = lk_parse_list(text, ",", LK_AXES, source.at);
        if (axes < 2)
            return LK_WRONG_CALL("--%s is '%s', but must be X,Y or X,Y,Z", own->name, text);
        lk_source *added = add_sources(field, 1, axes);
        if (!added)
            return LK_EXIT_WRONG_CALL;
        *added = source;
    }
    return LK_EXIT_OK;
}

static lk_exit select_columns(lk_table *table, int *places) {
    for (int i = 0; i < LK_COUNT(column_names); i++) {
        int column;
        const int count = lk_table_find(table, lk_text_of(column_names[i]), &column);
        if (count > 1 || (!count && (i == LK_Y || i == LK_X)))
            return LK_FAILURE("%s: its header must name one column '%s', but has %d",
                              table->file.path, column_names[i], count);
        if (count && i != DELAY && table->names[column].unit > LK_PX)
            return LK_FAILURE("%s: the column '%s' must be in pixels", table->file.path,
                              table->names[column].text);
        places[i] = count ? lk_table_select(table, column, false) : ABSENT;
    }
    return LK_EXIT_OK;
}

static lk_exit read_rows(lumik_context *context, lk_table *table, lk_sources *sources) {
    int places[LK_COUNT(column_names)];
    LK_TRY_EXIT(select_columns(table, places));
    const int64_t first = sources->count;
    for (lk_rows rows;;) {
        if (!lk_table_read(table, context, &rows))
            return lk_report_file(&table->file);
        if (!rows.count)
            break;
        lk_source *source = add_sources(sources, rows.count, places[LK_Z] == ABSENT ? 2 : 3);
        if (!source)
            return LK_EXIT_FAILURE;
        for (const lk_cell *cells = rows.cells; rows.count--;
             cells += table->selection_count, source++) {
            for (int i = 0; i < LK_COUNT(column_names); i++) {
                double *value = i == DELAY ? &source->delay : &source->at[i];
                if (isnan(*value = places[i] == ABSENT ? 0 : cells[places[i]].number))
                    return LK_FAILURE("%s: point %lld has no %s", table->file.path,
                                      (long long)(source - sources->list - first) + 1,
                                      column_names[i]);
            }
        }
    }
    lk_report_notice(&table->file);
    return sources->count > first ? LK_EXIT_OK
                                  : LK_FAILURE("%s: it has no points", table->file.path);
}

lk_exit lk_read_sources(lumik_context *context, const char *path, lk_sources *sources) {
    lk_table table;
    const lk_exit result = lk_table_open(&table, path, 0) ? read_rows(context, &table, sources)
                                                          : lk_report_file(&table.file);
    lk_table_close(&table);
    return result;
}
