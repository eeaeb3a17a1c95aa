/* The memory that the library sees. Host buffers lie between guard pages, and in every memory
 * each byte that is no pixel of an output must come back unchanged. */
#ifndef TESTS_BUFFER_H
#define TESTS_BUFFER_H

#include "layout.h"

/* Each is allocated once in each memory, and holds one buffer at a time. */
typedef enum Slot {
    SLOT_IMAGE,
    SLOT_OUT,
    SLOT_KERNEL,
    SLOT_STRUCTURE,
    SLOT_COLUMNS,
    SLOT_COUNT = SLOT_COLUMNS + 7
} Slot;

typedef struct Buffer {
    lumik_memory memory;
    uint8_t *bytes;    /* what the library is given */
    uint8_t *mirror;   /* the same, or its host copy where that is on the GPU */
    uint8_t *expected; /* what `bytes` should hold */
    int64_t size;
    int64_t margin; /* sentinel bytes before the room that was asked for */
} Buffer;

/* Room for `span` bytes, full of sentinels. */
Buffer buffer_open(Slot slot, int64_t span, const Layout *layout);

/* The view whose lowest address is `offset` bytes into the room. */
lumik_view buffer_view(const Buffer *buffer, const Arrangement *arrangement, int64_t offset);

/* A buffer that is expected to hold `*image`, which becomes the view into it. */
Buffer buffer_holding(Slot slot, Image *image, const Layout *layout);

/* Sets what a view into the buffer should hold. */
void buffer_expect(const Buffer *buffer, const lumik_view *view, const Image *image);

/* Writes the expected bytes to the memory that the library sees, and fetches what is there now. */
void buffer_upload(const Buffer *buffer);
void buffer_download(const Buffer *buffer);

/* Both look at the latest download. */
Image buffer_read(const Buffer *buffer, const lumik_view *view);
void buffer_verify(const Buffer *buffer, const char *name);

void free_slots(void);

#endif
