#include "buffer.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

#define SLOT_BYTES (INT64_C(40) << 20)
#define GUARD_BYTES (INT64_C(1) << 20)
#define MARGIN_BYTES INT64_C(1024)

/* Large in every type, so that a sentinel read as a pixel shows in the result. */
#define SENTINEL 0x7b

static lumik_view slots[LUMIK_MEMORY_PINNED + 1][SLOT_COUNT];

static uint8_t *map_between_guards(void) {
    uint8_t *pages =
        mmap(NULL, SLOT_BYTES + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + GUARD_BYTES, SLOT_BYTES, PROT_READ | PROT_WRITE))
        fail_trial("the harness cannot map a buffer");
    return pages + GUARD_BYTES;
}

static lumik_view byte_view(void *data, int64_t size, lumik_memory memory) {
    return (lumik_view){data, LUMIK_U8, memory, 1, {size}, {1}};
}

static uint8_t *slot_address(Slot slot, lumik_memory memory) {
    lumik_view *view = &slots[memory][slot];
    if (!view->data) {
        *view = byte_view(NULL, SLOT_BYTES, memory);
        if (memory == LUMIK_MEMORY_HOST)
            view->data = map_between_guards();
        else
            assert_ok(lumik_allocate(harness.context, view, memory, view));
    }
    return view->data;
}

void free_slots(void) {
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        lumik_free(&slots[LUMIK_MEMORY_CUDA][slot]);
        lumik_free(&slots[LUMIK_MEMORY_PINNED][slot]);
    }
}

Buffer buffer_open(Slot slot, int64_t span, const Layout *layout) {
    /* Other memory has no guard pages, so an output there needs its sentinels. Inputs still touch
     * the ends of their allocation, where compute-sanitizer sees a stray read. */
    const bool unguarded_output = slot == SLOT_OUT && layout->memory != LUMIK_MEMORY_HOST;
    const int64_t offset = layout->anchor == ANCHOR_MIDDLE ? layout->offset : 0;
    const Anchor anchor = unguarded_output ? ANCHOR_MIDDLE : layout->anchor;

    Buffer buffer = {.memory = layout->memory};
    buffer.margin = anchor == ANCHOR_FRONT ? 0 : MARGIN_BYTES + offset;
    buffer.size = buffer.margin + span + (anchor == ANCHOR_BACK ? 0 : MARGIN_BYTES);
    if (buffer.size > SLOT_BYTES)
        fail_trial("the harness has no buffer of %" PRId64 " bytes", buffer.size);
    buffer.bytes = slot_address(slot, layout->memory);
    buffer.bytes += anchor == ANCHOR_BACK ? SLOT_BYTES - buffer.size : 0;
    buffer.mirror = layout->memory == LUMIK_MEMORY_CUDA ? scratch(buffer.size) : buffer.bytes;
    buffer.expected = memset(scratch(buffer.size), SENTINEL, buffer.size);
    return buffer;
}

lumik_view buffer_view(const Buffer *buffer, const Arrangement *arrangement, int64_t offset) {
    lumik_view view = arrangement->view;
    view.data = buffer->bytes + buffer->margin + offset + arrangement->origin;
    view.memory = buffer->memory;
    return view;
}

static lumik_view view_in_copy(const Buffer *buffer, const lumik_view *view, uint8_t *copy) {
    lumik_view moved = *view;
    moved.data = copy + ((uint8_t *)view->data - buffer->bytes);
    return moved;
}

void buffer_expect(const Buffer *buffer, const lumik_view *view, const Image *image) {
    const lumik_view target = view_in_copy(buffer, view, buffer->expected);
    copy_pixels(image, &target);
}

Buffer buffer_holding(Slot slot, Image *image, const Layout *layout) {
    const Arrangement arrangement = arrange(image, layout);
    const Buffer buffer = buffer_open(slot, arrangement.span, layout);
    const lumik_view view = buffer_view(&buffer, &arrangement, 0);
    buffer_expect(&buffer, &view, image);
    *image = view;
    return buffer;
}

void buffer_upload(const Buffer *buffer) {
    const lumik_view from = byte_view(buffer->expected, buffer->size, LUMIK_MEMORY_HOST);
    const lumik_view to = byte_view(buffer->bytes, buffer->size, buffer->memory);
    if (buffer->memory == LUMIK_MEMORY_CUDA)
        assert_ok(lumik_copy(harness.context, &from, &to));
    else
        memcpy(to.data, from.data, buffer->size);
}

void buffer_download(const Buffer *buffer) {
    const lumik_view from = byte_view(buffer->bytes, buffer->size, buffer->memory);
    const lumik_view to = byte_view(buffer->mirror, buffer->size, LUMIK_MEMORY_HOST);
    if (buffer->memory == LUMIK_MEMORY_CUDA)
        assert_ok(lumik_copy(harness.context, &from, &to));
}

Image buffer_read(const Buffer *buffer, const lumik_view *view) {
    const lumik_view source = view_in_copy(buffer, view, buffer->mirror);
    const Image image = image_like(view, view->type);
    copy_pixels(&source, &image);
    return image;
}

void buffer_verify(const Buffer *buffer, const char *name) {
    if (memcmp(buffer->mirror, buffer->expected, buffer->size) == 0)
        return;
    int64_t i = 0;
    while (buffer->mirror[i] == buffer->expected[i])
        i++;
    fail_trial("a stray write changed byte %" PRId64 " of the %s's buffer, at %p",
               i - buffer->margin, name, (void *)(buffer->bytes + i));
}
