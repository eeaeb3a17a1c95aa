/* The ways in which the same pixels can lie in memory. */
#ifndef TESTS_LAYOUT_H
#define TESTS_LAYOUT_H

#include "image.h"

typedef enum Anchor {
    ANCHOR_MIDDLE, /* sentinels on both sides */
    ANCHOR_FRONT,  /* the first byte follows a guard page */
    ANCHOR_BACK,   /* a guard page follows the last byte */
} Anchor;

/* All zero means compact, aligned and in host memory. */
typedef struct Layout {
    lumik_memory memory;
    Anchor anchor;
    int64_t offset;         /* bytes past a multiple of 256, for ANCHOR_MIDDLE */
    int64_t other_channels; /* that are interleaved with this one */
    int64_t padding;        /* bytes after each row and plane */
    int64_t row_alignment;  /* bytes, as from cudaMallocPitch */
    int64_t flips;          /* a bit for each axis whose stride is negative */
    bool column_major;
} Layout;

/* Compact and aligned, in the memory that the back end under test takes images from. */
Layout plain_layout(void);

/* Both choose among the memories of the back end. The first keeps rows aligned and contiguous. */
Layout random_aligned_layout(void);
Layout random_layout(int64_t type);

/* A view whose place in memory is still open. */
typedef struct Arrangement {
    lumik_view view; /* without data */
    int64_t origin;  /* bytes from the lowest address to pixel (0, ..., 0) */
    int64_t span;    /* bytes from the lowest address to the end of the highest pixel */
} Arrangement;

Arrangement arrange(const lumik_view *like, const Layout *layout);

/* Copies between host views of one type and shape. */
void copy_pixels(const lumik_view *from, const lumik_view *to);

void note_view(const char *name, const lumik_view *view);

#endif
