/* Tables in HDF5, as Picasso writes them: the dataset /locs, with a member a column. */
#include <stdlib.h>

#include <hdf5.h>

#include "core/util.h"
#include "io/table/table.h"

#define DATASET "/locs"
#define RUN_ROWS 16384
/* A compressed chunk that the cache cannot hold would be unpacked again for each run. */
#define CHUNK_CACHE_BYTES (64 << 20)

/* A handle is positive once it is open. */
typedef struct hdf5_table {
    hid_t file, dataset, stored_type, space, row_type;
    hsize_t rows, rows_done;
    lk_cell *cells;
} hdf5_table;

static bool open_dataset(lk_table *table) {
    hdf5_table *hdf5 = table->state;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hdf5->file = H5Fopen(table->file.path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (hdf5->file < 0)
        return LK_FILE_FAIL(&table->file,
                            "the HDF5 file is damaged or cut short, or a program is writing it");
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, H5D_CHUNK_CACHE_NSLOTS_DEFAULT, CHUNK_CACHE_BYTES, 1);
    hdf5->dataset = H5Dopen2(hdf5->file, DATASET, access);
    H5Pclose(access);
    return hdf5->dataset > 0 || LK_FILE_FAIL(&table->file, "the HDF5 file has no dataset " DATASET
                                                           ", as Picasso's have");
}

static bool open_table(lk_table *table) {
    hdf5_table *hdf5 = table->state;
    if (!open_dataset(table))
        return false;
    hdf5->stored_type = H5Dget_type(hdf5->dataset);
    hdf5->space = H5Dget_space(hdf5->dataset);
    const int members = H5Tget_nmembers(hdf5->stored_type);
    if (H5Tget_class(hdf5->stored_type) != H5T_COMPOUND || members > LK_MAX_COLUMNS ||
        H5Sget_simple_extent_ndims(hdf5->space) != 1)
        return LK_FILE_FAIL(&table->file, DATASET " must be a list of records of at most %d fields",
                            LK_MAX_COLUMNS);
    H5Sget_simple_extent_dims(hdf5->space, &hdf5->rows, NULL);
    for (; table->column_count < members; table->column_count++) {
        char *name = H5Tget_member_name(hdf5->stored_type, table->column_count);
        lk_name_parse(lk_text_of(name ? name : ""), &table->names[table->column_count]);
        H5free_memory(name);
    }
    return true;
}

/* The library picks members by name, and converts them. */
static bool describe_row(lk_table *table) {
    hdf5_table *hdf5 = table->state;
    const size_t row_bytes = table->selection_count * sizeof(lk_cell);
    hdf5->row_type = H5Tcreate(H5T_COMPOUND, row_bytes);
    for (int i = 0; i < table->selection_count; i++) {
        const int column = table->selections[i].column;
        const H5T_class_t kind = H5Tget_member_class(hdf5->stored_type, column);
        char *name = H5Tget_member_name(hdf5->stored_type, column);
        const bool added =
            (kind == H5T_INTEGER || kind == H5T_FLOAT) &&
            H5Tinsert(hdf5->row_type, name, i * sizeof(lk_cell), H5T_NATIVE_DOUBLE) >= 0;
        H5free_memory(name);
        if (!added)
            return LK_FILE_FAIL(&table->file, "the field '%s' does not hold numbers",
                                table->names[column].text);
    }
    hdf5->cells = lk_file_allocate(&table->file, RUN_ROWS * (int64_t)row_bytes);
    return hdf5->cells != NULL;
}

static bool read_rows(lk_table *table, lumik_context *context, lk_rows *rows) {
    (void)context;
    hdf5_table *hdf5 = table->state;
    if (hdf5->rows_done == hdf5->rows)
        return true;
    if (!hdf5->cells && !describe_row(table))
        return false;
    const hsize_t left = hdf5->rows - hdf5->rows_done, count = left < RUN_ROWS ? left : RUN_ROWS;
    const hid_t run = H5Screate_simple(1, &count, NULL);
    const bool done =
        H5Sselect_hyperslab(hdf5->space, H5S_SELECT_SET, &hdf5->rows_done, NULL, &count, NULL) >=
            0 &&
        H5Dread(hdf5->dataset, hdf5->row_type, run, hdf5->space, H5P_DEFAULT, hdf5->cells) >= 0;
    H5Sclose(run);
    if (!done)
        return LK_FILE_FAIL(&table->file, "cannot read " DATASET ": it is damaged, or compressed "
                                          "with a filter that this libhdf5 lacks");
    hdf5->rows_done += count;
    table->share_read = (double)hdf5->rows_done / (double)hdf5->rows;
    *rows = (lk_rows){.count = (int64_t)count, .cells = hdf5->cells};
    return true;
}

static void close_table(lk_table *table) {
    hdf5_table *hdf5 = table->state;
    const hid_t handles[] = {hdf5->row_type, hdf5->space, hdf5->stored_type, hdf5->dataset,
                             hdf5->file};
    for (int i = 0; i < LK_COUNT(handles); i++)
        if (handles[i] > 0)
            H5Idec_ref(handles[i]);
    free(hdf5->cells);
}

const lk_table_format lk_hdf5_table = {sizeof(hdf5_table), open_table, read_rows, close_table};
