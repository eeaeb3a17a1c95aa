/* What the TIFF directory that libtiff has current says of axes, sizes and colours. */
#ifndef LK_IO_TIFF_METADATA_H
#define LK_IO_TIFF_METADATA_H

#include "io/imagej.h"
#include "io/tiff_page.h"

/* A description or tag that counts the planes. They may all lie behind a single directory. */
typedef struct lk_claim {
    const char *by;
    int64_t planes;
    bool biased_signed; /* 16-bit samples stand for their value minus 32768 */
} lk_claim;

/* For a layout that has all the rest, with the planes that have a page. Call lk_extras_free()
 * whether or not this succeeds. */
bool lk_tiff_read_metadata(lk_tiff *handle, const lk_tiff_page *page, lk_layout *layout,
                           lk_extras *extras, lk_claim *claim);
void lk_extras_free(lk_extras *extras);

#endif
