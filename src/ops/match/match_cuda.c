/* Keeps a matcher's copy on the GPU, and carries over what lies in host memory. */
#include <math.h>
#include <string.h>

#include "cuda/runtime.h"
#include "ops/match/launch.h"
#include "ops/match/matcher.h"

/* In pixels times positions. A small batch is cut fine, so that every multiprocessor has a part. */
#define SMALLEST_SHARE 50e3
#define SHARES_A_MULTIPROCESSOR 2
#define FEWEST_ROWS 8

static lumik_status upload(lumik_context *context, const void *to, const void *from, int64_t size) {
    return lk_cuda_check(context,
                         cudaMemcpyAsync((void *)to, from, (size_t)size, cudaMemcpyHostToDevice,
                                         context->cuda->gpu.stream));
}

static int64_t templates_size(const lumik_matcher *matcher) {
    return matcher->count * (int64_t)sizeof(*matcher->templates);
}

static lumik_status fill_block(lumik_context *context, const lumik_matcher *matcher,
                               const lk_share_list *list, const lk_match_state *state) {
    cudaStream_t stream = context->cuda->gpu.stream;
    LK_TRY(upload(context, state->shares, list->shares, list->count * (int64_t)sizeof(lk_share)));
    LK_TRY(upload(context, state->store, matcher->store, matcher->store_size));
    LK_TRY(upload(context, state->templates, matcher->templates, templates_size(matcher)));
    LK_CUDA_TRY(context,
                cudaMemsetAsync(state->finished, 0,
                                (size_t)matcher->count * sizeof(*state->finished), stream));
    LK_CUDA_TRY(context, cudaMemsetAsync(state->tiles, 0,
                                         (size_t)list->tiles * sizeof(*state->tiles), stream));
    /* Frames may come on any stream. */
    return lk_cuda_check(context, cudaStreamSynchronize(stream));
}

lumik_status lk_prepare_match_on_cuda(lumik_context *context, lumik_matcher *matcher) {
    if (matcher->on_gpu.shares && matcher->gpu != context->gpu)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "the matcher is on GPU %d, but the work is on GPU %d", matcher->gpu,
                       context->gpu);
    if (matcher->on_gpu.shares)
        return LUMIK_OK;
    const int shares = context->cuda->gpu.multiprocessors * SHARES_A_MULTIPROCESSOR;
    lk_share_list list;
    const bool few_tiles = matcher->positions < shares * LK_MATCH_TILE * LK_MATCH_TILE / 4;
    const lk_share_size size = {few_tiles ? LK_MATCH_TILE / 2 : LK_MATCH_TILE,
                                fmax(matcher->work / shares, SMALLEST_SHARE), FEWEST_ROWS};
    LK_TRY(lk_list_shares(context, matcher, size, &list));
    lk_match_state state;
    const int64_t arrays = lk_lay_out_state(matcher, &list, NULL, &state);
    void *block;
    LK_TRY(lk_cuda_allocate(context, LUMIK_MEMORY_CUDA,
                            arrays + matcher->store_size + templates_size(matcher), &block));
    lk_lay_out_state(matcher, &list, block, &state);
    state.store = (char *)block + arrays;
    state.templates = (const lk_template *)(state.store + matcher->store_size);
    const lumik_status status = fill_block(context, matcher, &list, &state);
    if (status) {
        lk_cuda_free(LUMIK_MEMORY_CUDA, block);
        return status;
    }
    matcher->on_gpu = state;
    matcher->gpu = context->gpu;
    matcher->stream = context->stream;
    matcher->gpu_windows_stale = false;
    return LUMIK_OK;
}

/* The kernel writes them into pinned memory. */
static lumik_status match_to_host(lumik_context *context, lk_match_launch *launch,
                                  const lk_stack *records) {
    const lk_gpu *gpu = &context->cuda->gpu;
    lk_bounce *bounce = &context->cuda->bounces[0];
    launch->record_stride = sizeof(lk_match_record);
    LK_TRY(lk_cuda_await_bounce(context, bounce, records->height * launch->record_stride));
    launch->records = bounce->buffer.data;
    LK_CUDA_TRY(context, lk_launch_match(gpu, launch));
    LK_CUDA_TRY(context, cudaStreamSynchronize(gpu->stream));
    for (int64_t i = 0; i < records->height; i++)
        memcpy(lk_stack_pixel(records, 0, i, 0), launch->records + i * launch->record_stride,
               sizeof(lk_match_record));
    return LUMIK_OK;
}

lumik_status lk_match_on_cuda(lumik_context *context, lumik_matcher *matcher,
                              const lk_match_call *call) {
    lk_match_launch launch = {
        matcher->rules,     matcher->on_gpu,          call->frame,
        call->records.data, call->records.row_stride, (double *)call->scores.data};
    /* The frame before may still be using the matcher's memory, on a stream that may be gone. */
    if (matcher->stream != context->stream)
        LK_CUDA_TRY(context, cudaDeviceSynchronize());
    matcher->stream = context->stream;
    if (matcher->gpu_windows_stale)
        LK_TRY(
            upload(context, launch.state.templates, matcher->templates, templates_size(matcher)));
    matcher->gpu_windows_stale = false;
    if (call->frame.memory != LUMIK_MEMORY_CUDA) {
        LK_TRY(lk_cuda_scratch_stack(context, &call->frame, call->frame.type, &launch.frame));
        LK_TRY(lk_cuda_transfer(context, &launch.frame, &call->frame));
    }
    const bool stages_scores = call->scores.data && call->scores.memory != LUMIK_MEMORY_CUDA;
    lk_stack scores;
    if (stages_scores) {
        LK_TRY(lk_cuda_scratch_stack(context, &call->scores, LUMIK_F64, &scores));
        launch.scores = (double *)scores.data;
    }
    LK_TRY(call->records.memory == LUMIK_MEMORY_CUDA
               ? lk_cuda_check(context, lk_launch_match(&context->cuda->gpu, &launch))
               : match_to_host(context, &launch, &call->records));
    return stages_scores ? lk_cuda_transfer(context, &call->scores, &scores) : LUMIK_OK;
}
