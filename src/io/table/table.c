#include "io/table/table.h"

#include <stdlib.h>
#include <string.h>

#include "core/util.h"
#include "io/formats.h"
#include "io/system.h"

#define HDF5_SIGNATURE "\x89HDF\r\n"

static const struct {
    const char *signature;
    const lk_table_format *format;
    const char *refusal;
} known_files[] = {
    {"\x93NUMPY", .format = &lk_npy_table},
#ifdef LK_HAVE_HDF5
    {HDF5_SIGNATURE, .format = &lk_hdf5_table},
#else
    {HDF5_SIGNATURE,
     .refusal = "this build has no HDF5 support: export the table as CSV, or use a lumik program "
                "that was built with libhdf5"},
#endif
    {"MATLAB 5.0 MAT", .refusal = "MATLAB files are not read: export the table as CSV"},
    {"MATLAB 7.3 MAT", .refusal = "MATLAB files are not read: export the table as CSV"},
    {"PK\3\4", .refusal = "a workbook or a zip archive is not read: save the table as CSV"},
    {"\x1f\x8b", .refusal = "the file is compressed with gzip: unpack it first"},
};

static bool choose_format(lk_table *table) {
    lk_file *file = &table->file;
    char start[16] = "";
    if (file->size == 0)
        return LK_FILE_FAIL(file, "the file is empty");
    if (!lk_file_read(file, start, lk_min(file->size, sizeof start)) ||
        !lk_file_seek(file, 0, SEEK_SET))
        return false;
    for (int i = 0; i < LK_COUNT(known_files); i++) {
        if (memcmp(start, known_files[i].signature, strlen(known_files[i].signature)) != 0)
            continue;
        table->format = known_files[i].format;
        return table->format || LK_FILE_FAIL(file, "%s", known_files[i].refusal);
    }
    table->format = &lk_text_table;
    return !lk_is_image_file(file->path) || LK_FILE_FAIL(file, "is an image, not a table");
}

bool lk_table_open(lk_table *table, const char *path, char decimal_mark) {
    *table = (lk_table){.decimal_mark = decimal_mark};
    lk_file *file = &table->file;
    if (!lk_file_open(file, path) || !choose_format(table))
        return false;
    table->names = lk_file_allocate(file, LK_MAX_COLUMNS * sizeof *table->names);
    table->state = lk_file_allocate(file, table->format->state_size);
    return table->names && table->state && table->format->open(table);
}

int lk_table_find(const lk_table *table, lk_text name, int *column) {
    lk_column_name wanted;
    lk_name_parse(name, &wanted);
    int count = 0;
    for (int i = 0; i < table->column_count; i++)
        if (lk_name_matches(&table->names[i], &wanted) && count++ == 0)
            *column = i;
    return count;
}

int lk_table_select(lk_table *table, int column, bool as_text) {
    for (int i = 0; i < table->selection_count; i++)
        if (table->selections[i].column == column && table->selections[i].as_text == as_text)
            return i;
    table->selections[table->selection_count] = (lk_selection){column, as_text};
    return table->selection_count++;
}

bool lk_table_read(lk_table *table, lumik_context *context, lk_rows *rows) {
    *rows = (lk_rows){0};
    if (lk_interrupted())
        return LK_FILE_FAIL(&table->file, "interrupted");
    return table->format->read(table, context, rows);
}

void lk_table_close(lk_table *table) {
    if (table->state)
        table->format->close(table);
    free(table->state);
    free(table->names);
    table->state = table->names = NULL;
    lk_file_close(&table->file);
}
