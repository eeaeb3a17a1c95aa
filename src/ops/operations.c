#include <string.h>

#include "ops/chain/chain.h"
#include "ops/demodulate/demodulate.h"
#include "ops/eikonal/eikonal.h"
#include "ops/filter/filter.h"
#include "ops/iterate/iterate.h"
#include "ops/match/match.h"
#include "ops/morphology/morphology.h"
#include "ops/queue/queue.h"
#include "ops/rank/rank.h"
#include "ops/reconstruct/reconstruct.h"
#include "ops/render/render.h"

const lk_operation *const lk_operations[] = {
    &lk_correlate,
    &lk_convolve,
    &lk_gaussian,
    &lk_mean,
    &lk_median,
    &lk_percentile,
    &lk_erode,
    &lk_dilate,
    &lk_opening,
    &lk_closing,
    &lk_white_tophat,
    &lk_black_tophat,
    &lk_morphological_gradient,
    &lk_render,
    &lk_demodulate,
    &lk_match,
    &lk_iterate,
    &lk_eikonal,
    &lk_reconstruct,
    &lk_fill_holes,
    &lk_h_maxima,
    &lk_h_minima,
    NULL,
};

static const lk_operation *const methods[] = {
    &lk_demodulator_create, &lk_demodulator_run, &lk_demodulator_pool, &lk_queue_create,
    &lk_matcher_create,     &lk_matcher_run,     &lk_matcher_move,     &lk_rule_create,
    &lk_quickest_path,      &lk_chain,           &lk_chain_reach,      NULL,
};

static const lk_operation *find_among(const lk_operation *const *list, const char *name) {
    while (*list && (!(*list)->run || strcmp((*list)->name, name) != 0))
        list++;
    return *list;
}

const lk_operation *lk_find_operation(const char *name) {
    const lk_operation *found = find_among(lk_operations, name);
    return found ? found : find_among(methods, name);
}
