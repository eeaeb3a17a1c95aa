/* The pixels of the TIFF directory that libtiff has current. */
#ifndef LK_IO_TIFF_PAGE_H
#define LK_IO_TIFF_PAGE_H

#include "io/samples.h"
#include "io/tiff_handle.h"

typedef struct lk_tiff_page {
    int64_t height, width, channels;
    lk_sample sample; /* `number` is 0 for complex samples */
    uint16_t compression, photometric;
    bool planar;  /* several channels, each stored apart */
    bool reduced; /* a thumbnail, or a level of a pyramid */
} lk_tiff_page;

lk_tiff_page lk_tiff_page_describe(TIFF *tiff);

/* Refuses, by name, what lk_tiff_page_read() would get wrong. */
bool lk_tiff_page_check(lk_tiff *handle, const lk_tiff_page *page);

/* Gives interleaved pixels of lk_sample_type(). */
bool lk_tiff_page_read(lk_tiff *handle, const lk_tiff_page *page, void *pixels);

#endif
