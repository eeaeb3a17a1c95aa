#include "output.h"

lk_exit lk_output_open(lk_output *output, const char *path, const lk_look *look,
                       const lk_layout *layout) {
    *output = (lk_output){0};
    if (path && !lk_writer_open(&output->writer, path, layout))
        return lk_report_file(&output->writer.file);
    return look && look->path ? lk_preview_open(&output->preview, look, layout) : LK_EXIT_OK;
}

bool lk_output_write(lk_output *output, const void *pixels) {
    if (output->preview.values)
        lk_preview_add(&output->preview, pixels);
    return !output->writer.encoder || lk_write_plane(&output->writer, pixels);
}

lk_exit lk_output_commit(lk_output *output) {
    if (output->writer.encoder && !lk_writer_commit(&output->writer))
        return lk_report_file(&output->writer.file);
    return output->preview.values ? lk_preview_commit(&output->preview) : LK_EXIT_OK;
}

void lk_output_close(lk_output *output) {
    lk_writer_close(&output->writer);
    lk_preview_close(&output->preview);
}
