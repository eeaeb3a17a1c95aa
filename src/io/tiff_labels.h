/* The private tags in which ImageJ keeps a label for each plane. */
#ifndef LK_IO_TIFF_LABELS_H
#define LK_IO_TIFF_LABELS_H

#include "io/layout.h"
#include "io/tiff_handle.h"

/* In the file, for one name. Longer ones are cut. */
#define LK_MAX_LABEL_BYTES 320

/* Labels each plane with the name of its channel, where the layout has names. For the first page.
 */
bool lk_tiff_set_labels(lk_tiff *handle, const lk_layout *layout);

#endif
