/* A binary heap of numbered items, whose keys can fall while they wait. */
#ifndef LK_OPS_SOLVER_HEAP_H
#define LK_OPS_SOLVER_HEAP_H

#include <stdint.h>

typedef struct lk_heap_entry {
    uint64_t key;
    int64_t item;
} lk_heap_entry;

/* `entries` has room for every item after its first, which is unused. `places` starts as zeros. */
typedef struct lk_heap {
    lk_heap_entry *entries;
    int64_t *places; /* of each item among them, or 0 */
    int64_t count;
} lk_heap;

static inline void lk_heap_put(lk_heap *heap, int64_t place, lk_heap_entry entry) {
    heap->entries[place] = entry;
    heap->places[entry.item] = place;
}

/* Adds the item, or lowers its key. */
static inline void lk_heap_offer(lk_heap *heap, int64_t item, uint64_t key) {
    int64_t place = heap->places[item];
    if (place && heap->entries[place].key <= key)
        return;
    for (place = place ? place : ++heap->count; place > 1 && key < heap->entries[place / 2].key;
         place /= 2)
        lk_heap_put(heap, place, heap->entries[place / 2]);
    lk_heap_put(heap, place, (lk_heap_entry){key, item});
}

static inline uint64_t lk_heap_lowest(const lk_heap *heap) {
    return heap->entries[1].key;
}

static inline lk_heap_entry lk_heap_take(lk_heap *heap) {
    const lk_heap_entry lowest = heap->entries[1], last = heap->entries[heap->count--];
    int64_t place = 1;
    for (int64_t child; (child = 2 * place) <= heap->count; place = child) {
        child += child < heap->count && heap->entries[child + 1].key < heap->entries[child].key;
        if (last.key <= heap->entries[child].key)
            break;
        lk_heap_put(heap, place, heap->entries[child]);
    }
    lk_heap_put(heap, place, last);
    heap->places[lowest.item] = 0;
    return lowest;
}

#endif
