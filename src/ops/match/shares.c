/* Cuts the work into shares of like size: a window into tiles, and then, if those are few and
 * large, the template into bands. The cuts depend on the templates alone, so sums of floats do not
 * depend on the threads. */
#include <math.h>
#include <stdlib.h>

#include "ops/match/matcher.h"

/* Bounds the memory for partial sums. */
#define MOST_BANDED_SHARES 256

static int cut_at(int64_t length, int64_t part, int64_t parts) {
    return (int)(length * part / parts);
}

/* Counts them, and also writes them where the list has room. */
static void add_shares(const lk_template *pattern, int index, lk_share_size size,
                       lk_share_list *list) {
    const int64_t down = lk_divide_up(pattern->rows, size.tile);
    const int64_t across = lk_divide_up(pattern->columns, size.tile), tiles = down * across;
    const int64_t positions = (int64_t)pattern->rows * pattern->columns;
    const double tile_work =
        (double)pattern->height * pattern->width * (double)positions / (double)tiles;
    const int64_t bands =
        lk_max(1, lk_min(llround(tile_work / size.work),
                         lk_min(pattern->height / size.fewest_rows, MOST_BANDED_SHARES / tiles)));
    for (int64_t i = 0; list->shares && i < tiles * bands; i++) {
        const int64_t band = i % bands, x = i / bands % across, y = i / bands / across;
        list->shares[list->count + i] = (lk_share){
            .index = index,
            .tile = {cut_at(pattern->rows, y, down), cut_at(pattern->rows, y + 1, down),
                     cut_at(pattern->columns, x, across), cut_at(pattern->columns, x + 1, across)},
            .first_row = cut_at(pattern->height, band, bands),
            .end_row = cut_at(pattern->height, band + 1, bands),
            .band = (int)band,
            .bands = (int)bands,
            .tile_number = (int)(i / bands),
            .tiles = (int)tiles,
            .first_tile = list->tiles,
            .first_partial = list->partials,
            .work = (int64_t)(tile_work / (double)bands),
        };
    }
    list->count += tiles * bands;
    list->tiles += tiles;
    list->partials += bands > 1 ? bands * positions : 0;
}

/* Equal ones stay in their order through the frame. */
static int largest_first(const void *a, const void *b) {
    const lk_share *first = a, *second = b;
    if (first->work != second->work)
        return first->work > second->work ? -1 : 1;
    return first->index != second->index ? first->index - second->index
                                         : first->tile.top - second->tile.top;
}

lumik_status lk_list_shares(lumik_context *context, const lumik_matcher *matcher,
                            lk_share_size size, lk_share_list *list) {
    lk_share_list counted = {0};
    for (int i = 0; i < matcher->count; i++)
        add_shares(&matcher->templates[i], i, size, &counted);
    *list = (lk_share_list){0};
    LK_SCRATCH(context, list->shares, counted.count);
    for (int i = 0; i < matcher->count; i++)
        add_shares(&matcher->templates[i], i, size, list);
    qsort(list->shares, (size_t)list->count, sizeof(*list->shares), largest_first);
    return LUMIK_OK;
}

static void *place(char *block, int64_t *used, int64_t count, size_t size) {
    void *array = block ? block + *used : NULL;
    *used += lk_round_up(count * (int64_t)size, LK_LINE);
    return array;
}

int64_t lk_lay_out_state(const lumik_matcher *matcher, const lk_share_list *list, char *block,
                         lk_match_state *state) {
    int64_t used = 0;
    state->share_count = list->count;
    state->shares = place(block, &used, list->count, sizeof(*state->shares));
    state->partials = place(block, &used, list->partials, sizeof(*state->partials));
    state->scores = place(block, &used, matcher->positions, sizeof(*state->scores));
    state->finished = place(block, &used, matcher->count, sizeof(*state->finished));
    state->tiles = place(block, &used, list->tiles, sizeof(*state->tiles));
    return used;
}
