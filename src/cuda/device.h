/* The CUDA back end as the rest of the library sees it. A build without CUDA has the same
 * functions, which fail. */
#ifndef LK_CUDA_DEVICE_H
#define LK_CUDA_DEVICE_H

#include "core/context.h"
#include "core/stack.h"

#ifdef LK_HAVE_CUDA
#define LK_IF_CUDA(function) function
#else
#define LK_IF_CUDA(function) NULL
#endif

/* Makes the context's GPU the current one, starting CUDA if need be. After a success, pass the
 * outcome of the work through lk_cuda_leave(), which gives the caller's own GPU back. */
lumik_status lk_cuda_enter(lumik_context *context);
lumik_status lk_cuda_leave(lumik_context *context, lumik_status status);

/* Frees all that the context holds on the GPU. */
void lk_cuda_release(lumik_context *context);

void lk_cuda_free(lumik_memory memory, void *data);

/* Frees the buffers of the GPU's pool from this one on. */
void lk_cuda_free_scratch(lumik_context *context, int first);

/* The functions below are for use between enter and leave. */

/* CUDA or pinned memory. */
lumik_status lk_cuda_allocate(lumik_context *context, lumik_memory memory, int64_t size,
                              void **data);

/* Refuses a pointer that the context's GPU cannot reach; a kernel would end the process's CUDA. */
lumik_status lk_cuda_check_pointer(lumik_context *context, const char *name, const void *data);

/* Where a checked view with pixels lies. Pinned only if kernels can use it as it is, whatever the
 * view says. */
lumik_memory lk_cuda_memory_of(const lumik_view *view);

/* Scratch on the GPU with the shape of `like` and rows aligned for vectors. */
lumik_status lk_cuda_scratch_stack(lumik_context *context, const lk_stack *like, lumik_type type,
                                   lk_stack *stack);

/* Copies between a host stack of any layout and GPU scratch of the same type and shape. The host's
 * memory is free to use on return. */
lumik_status lk_cuda_transfer(lumik_context *context, const lk_stack *to, const lk_stack *from);

#endif
