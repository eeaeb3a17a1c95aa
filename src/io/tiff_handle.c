#include "io/tiff_handle.h"

#include <string.h>

#include "io/system.h"

static lk_file *file_of(thandle_t handle) {
    return ((lk_tiff *)handle)->file;
}

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t count) {
    return lk_file_read(file_of(handle), bytes, count) ? count : 0;
}

static tmsize_t write_nothing(thandle_t handle, void *bytes, tmsize_t count) {
    (void)handle, (void)bytes, (void)count;
    return 0;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    lk_file *file = file_of(handle);
    return (toff_t)(lk_file_seek(file, (int64_t)offset, origin) ? lk_file_tell(file) : -1);
}

static toff_t size_of_file(thandle_t handle) {
    return (toff_t)file_of(handle)->size;
}

/* The owner of the lk_file closes it. */
static int leave_open(thandle_t handle) {
    (void)handle;
    return 0;
}

static void on_error(thandle_t client, const char *module, const char *format, va_list arguments) {
    (void)module;
    lk_tiff *handle = client;
    if (!handle)
        return;
    vsnprintf(handle->complaint, sizeof handle->complaint, format, arguments);
    handle->complaint[strcspn(handle->complaint, "\n")] = '\0';
}

/* Warnings are about odd tags, but for libjpeg's, after which it makes up pixels. */
static void on_warning(thandle_t client, const char *module, const char *format,
                       va_list arguments) {
    if (client && module && strcmp(module, "JPEGLib") == 0) {
        on_error(client, module, format, arguments);
        lk_tiff_check(client, false);
    }
}

bool lk_tiff_open(lk_tiff *handle, lk_file *file) {
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
    TIFFSetErrorHandlerExt(on_error);
    TIFFSetWarningHandlerExt(on_warning);
    *handle = (lk_tiff){.file = file};
    /* No mapping, and no chopping of a large strip into many small reads. */
    handle->tiff = TIFFClientOpen("TIFF", "rmc", handle, read_bytes, write_nothing, seek,
                                  leave_open, size_of_file, NULL, NULL);
    return lk_tiff_check(handle, handle->tiff != NULL);
}

void lk_tiff_close(lk_tiff *handle) {
    if (handle->tiff)
        TIFFClose(handle->tiff);
    handle->tiff = NULL;
}

bool lk_tiff_check(lk_tiff *handle, bool succeeded) {
    if (!succeeded)
        lk_file_set_error(handle->file, "bad TIFF data: %s",
                          handle->complaint[0] ? handle->complaint : "the file is damaged");
    handle->complaint[0] = '\0';
    return succeeded && !handle->file->error[0];
}
