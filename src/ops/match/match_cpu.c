/* Threads take shares. Whichever ends a template's last one also finds its peak. */
#include <string.h>

#include "core/parallel.h"
#include "ops/match/kernels.h"
#include "ops/match/matcher.h"
#include "ops/match/score.h"

/* In pixels times positions. Smaller shares spend too much on their rims. */
#define SMALLEST_SHARE 1e6
#define SHARES_WANTED 128
#define FEWEST_ROWS 48

#define NANOSECONDS_PER_REPORT 200e3

typedef struct matching {
    const lumik_matcher *matcher;
    const lk_match_call *call;
    const lk_match_kernels *kernels, *masked_kernels;
    const lk_converters *converters;
    char *memory;
    int64_t templates_per_report;
} matching;

static void score_partials(const lumik_matcher *matcher, const lk_share *share, lk_positions tried,
                           double *scores) {
    const lk_template *pattern = &matcher->templates[share->index];
    const int64_t positions = (int64_t)pattern->rows * pattern->columns;
    const lk_position_sums *partials = matcher->on_cpu.partials + share->first_partial;
    const bool exact = lk_sums_exactly(matcher->rules.type);
    for (int y = tried.top; y < tried.bottom; y++) {
        for (int at = y * pattern->columns + tried.left; at < y * pattern->columns + tried.right;
             at++) {
            lk_position_sums sums = partials[at];
            for (int band = 1; band < share->bands; band++)
                lk_add_position_sums(&sums, partials[band * positions + at], exact);
            scores[at] =
                lk_score_of(sums, pattern, matcher->rules.metric == LUMIK_METRIC_ZNCC, exact);
        }
    }
}

static void blank_the_rest(const lk_template *pattern, lk_positions tried, double *scores) {
    if (tried.bottom - tried.top == pattern->rows && tried.right - tried.left == pattern->columns)
        return;
    for (int y = 0; y < pattern->rows; y++)
        for (int x = 0; x < pattern->columns; x++)
            if (!lk_is_among(tried, y, x))
                scores[y * pattern->columns + x] = NAN;
}

/* Over four chains, as each step waits for the one before. NaN never wins. */
static double best_merit(const double *scores, int64_t count, double sense, double best) {
    double chains[] = {best, best, best, best};
    int64_t i = 0;
    for (; i + LK_COUNT(chains) <= count; i += LK_COUNT(chains))
        for (int k = 0; k < LK_COUNT(chains); k++)
            chains[k] = sense * scores[i + k] > chains[k] ? sense * scores[i + k] : chains[k];
    for (; i < count; i++)
        best = sense * scores[i] > best ? sense * scores[i] : best;
    for (int k = 0; k < LK_COUNT(chains); k++)
        best = chains[k] > best ? chains[k] : best;
    return best;
}

/* The scores outside the peak lie in runs: up to its first row, between its rows, and after. */
static double find_runner_up(const lk_template *pattern, const double *scores, int y, int x,
                             int64_t radius, double sense) {
    const int64_t left = lk_max(x - radius, 0), right = lk_min(x + radius + 1, pattern->columns);
    double best = -INFINITY;
    int64_t start = 0;
    for (int64_t row = lk_max(y - radius, 0); row < lk_min(y + radius + 1, pattern->rows); row++) {
        best = best_merit(scores + start, row * pattern->columns + left - start, sense, best);
        start = row * pattern->columns + right;
    }
    best =
        best_merit(scores + start, (int64_t)pattern->rows * pattern->columns - start, sense, best);
    return best > -INFINITY ? sense * best : NAN;
}

static lk_match_record find_peak(const lk_match_rules *rules, const lk_template *pattern,
                                 lk_positions tried, const double *scores) {
    const double sense = lk_sense_of(rules->metric);
    const double best =
        best_merit(scores, (int64_t)pattern->rows * pattern->columns, sense, -INFINITY);
    int at = tried.top * pattern->columns + tried.left;
    while (best > -INFINITY && sense * scores[at] != best)
        at++;
    const int y = at / pattern->columns, x = at % pattern->columns;
    double around[9];
    for (int dy = -1, i = 0; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            around[i++] =
                lk_is_among(tried, y + dy, x + dx) ? scores[at + dy * pattern->columns + dx] : NAN;
    return lk_record_of(rules->metric, pattern, tried, y, x, around,
                        find_runner_up(pattern, scores, y, x, rules->peak_radius, sense));
}

static void finish_template(const matching *job, const lk_share *share) {
    const lumik_matcher *matcher = job->matcher;
    const lk_match_call *call = job->call;
    const lk_template *pattern = &matcher->templates[share->index];
    const lk_positions tried = lk_tried_positions(pattern, call->frame.height, call->frame.width);
    double *scores = matcher->on_cpu.scores + pattern->first_score;
    if (share->bands > 1)
        score_partials(matcher, share, tried, scores);
    blank_the_rest(pattern, tried, scores);
    const lk_match_record record = find_peak(&matcher->rules, pattern, tried, scores);
    memcpy(lk_stack_pixel(&call->records, 0, share->index, 0), &record, sizeof(record));
    for (int64_t i = 0; call->scores.data && i < (int64_t)pattern->rows * pattern->columns; i++)
        memcpy(lk_stack_pixel(&call->scores, 0, 0, pattern->first_score + i),
               &(double){scores[i] + 0.0}, sizeof(double));
}

static void run_share(const void *shared, int64_t item, lk_worker *worker) {
    const matching *job = shared;
    const lk_match_state *state = &job->matcher->on_cpu;
    const lk_share *share = &state->shares[item];
    const lk_template *pattern = &state->templates[share->index];
    const lk_stack *frame = &job->call->frame;
    lk_share_work work = {
        .rules = &job->matcher->rules,
        .converters = job->converters,
        .pattern = pattern,
        .store = state->store,
        .frame = frame,
        .tile = lk_within_frame(pattern, share->tile, frame->height, frame->width),
        .first_row = share->first_row,
        .end_row = share->end_row,
        .memory = job->memory + (int64_t)worker->index * LK_MATCH_MEMORY,
    };
    if (share->bands == 1)
        work.scores = state->scores + pattern->first_score;
    else
        work.partials = state->partials + share->first_partial +
                        (int64_t)share->band * pattern->rows * pattern->columns;
    if (lk_has_positions(work.tile))
        (pattern->mask ? job->masked_kernels : job->kernels)->run_share(&work);
    const unsigned siblings = (unsigned)(share->tiles * share->bands);
    const bool is_last =
        siblings == 1 ||
        atomic_fetch_add((atomic_uint *)&state->finished[share->index], 1) + 1 == siblings;
    if (is_last)
        finish_template(job, share);
    lk_advance(worker, is_last, job->templates_per_report);
}

static lumik_status take_memory(lumik_context *context, const lumik_matcher *matcher, int *threads,
                                char **memory) {
    *threads = lk_threads_for(context, lk_match_cost(matcher));
    LK_SCRATCH(context, *memory, (int64_t)*threads * LK_MATCH_MEMORY);
    return LUMIK_OK;
}

lumik_status lk_prepare_match_on_cpu(lumik_context *context, lumik_matcher *matcher) {
    lk_match_state *state = &matcher->on_cpu;
    if (state->shares)
        return LUMIK_OK;
    /* First, as a run takes it first. */
    int threads;
    char *memory;
    context->scratch.taken = 0;
    LK_TRY(take_memory(context, matcher, &threads, &memory));

    lk_share_list list;
    const lk_share_size size = {LK_MATCH_TILE, fmax(matcher->work / SHARES_WANTED, SMALLEST_SHARE),
                                FEWEST_ROWS};
    LK_TRY(lk_list_shares(context, matcher, size, &list));
    char *block = lk_host_allocate(context, lk_lay_out_state(matcher, &list, NULL, state));
    if (!block)
        return LUMIK_ERROR_MEMORY;
    lk_lay_out_state(matcher, &list, block, state);
    memcpy(block, list.shares, (size_t)list.count * sizeof(*list.shares));
    state->templates = matcher->templates;
    state->store = matcher->store;
    return LUMIK_OK;
}

static const lk_match_kernels *kernels_for(const lumik_context *context,
                                           const lk_match_rules *rules, bool masked) {
    if (rules->type != LUMIK_U8)
        return LK_PICK_TABLE(lk_match_64, context->isa);
#ifdef __x86_64__
    if (context->isa == LK_ISA_AVX512 && lk_has_vnni() && rules->metric != LUMIK_METRIC_SAD &&
        (!masked || rules->metric == LUMIK_METRIC_CC))
        return &lk_match_8_avx512;
#endif
    (void)masked;
    return LK_PICK_TABLE(lk_match_16, context->isa);
}

lumik_status lk_match_on_cpu(lumik_context *context, lumik_matcher *matcher,
                             const lk_match_call *call) {
    const lk_match_state *state = &matcher->on_cpu;
    matching job = {
        .matcher = matcher,
        .call = call,
        .kernels = kernels_for(context, &matcher->rules, false),
        .masked_kernels = kernels_for(context, &matcher->rules, true),
        .converters = LK_PICK_TABLE(lk_converters, context->isa),
        /* 0 reports after every share. */
        .templates_per_report =
            (int64_t)(NANOSECONDS_PER_REPORT * (double)matcher->count / lk_match_cost(matcher)),
    };
    int threads;
    LK_TRY(take_memory(context, matcher, &threads, &job.memory));
    memset(state->finished, 0, (size_t)matcher->count * sizeof(*state->finished));
    return lk_parallel_for(context, threads, state->share_count, run_share, &job);
}
