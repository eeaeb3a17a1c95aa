#include "ops/iterate/skeleton.h"

#include "ops/solver/steps.cuh"

#if LK_BITS == 32
using Real = float;
#define TYPE ".f32"
#define CONSTRAINT "=f"
#else
using Real = double;
#define TYPE ".f64"
#define CONSTRAINT "=d"
#endif

extern "C" __global__ void __launch_bounds__(LK_STEP_THREADS, 3)
    step_by_rule(const __grid_constant__ lk_rounds rounds,
                 const __grid_constant__ lk_rule_plan plan) {
    int type;
    asm("mov.b32 %0, " LK_TYPE_MARK ";" : "=r"(type));
    step_in_rounds<Real>(rounds, plan.stepping, lumik_type(type),
                         [&](const char *state, int64_t offset, Place, int64_t below) {
                             Real result;
                             asm volatile(
                                 "{\n"
                                 ".reg .b64 state, fields, constants, row, plane, spacing, below;\n"
                                 ".reg " TYPE " result;\n"
                                 "cvta.to.global.u64 state, %1;\n"
                                 "cvta.to.global.u64 fields, %2;\n"
                                 "cvta.to.global.u64 constants, %3;\n"
                                 "mov.b64 row, %4;\n"
                                 "mov.b64 plane, %5;\n"
                                 "mov.b64 spacing, %6;\n"
                                 "mov.b64 below, %7;\n" LK_RULE_MARK "\n"
                                 "mov" TYPE " %0, result;\n"
                                 "}"
                                 : CONSTRAINT(result)
                                 : "l"(state + offset), "l"(plan.stepping.fields + offset),
                                   "l"(plan.constants), "l"(plan.stepping.even.row_stride),
                                   "l"(plan.stepping.even.plane_stride),
                                   "l"(plan.stepping.field_spacing), "l"(below)
                                 : "memory");
                             return result;
                         });
}
