/* The XML in which OME describes a TIFF. */
#ifndef LK_IO_OME_H
#define LK_IO_OME_H

#include "io/layout.h"

/* Fills in the metadata of a layout that has all the rest, where the description is OME's. */
bool lk_ome_parse(const char *description, lk_layout *layout, lk_extras *extras, lk_file *file);

void lk_ome_describe(const lk_layout *layout, FILE *description);

#endif
