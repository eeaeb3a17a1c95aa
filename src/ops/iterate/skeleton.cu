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
    int type, is_short;
    asm("mov.b32 %0, " LK_TYPE_MARK ";" : "=r"(type));
    asm("mov.b32 %0, " LK_SHORT_MARK ";" : "=r"(is_short));
    const auto rule = [&](const char *state, int64_t stride, int64_t offset, Place, int64_t below,
                          Real &before) {
        Real result;
        asm volatile("{\n"
                     ".reg .b64 state, fields, constants, state_row, row, plane, spacing, below;\n"
                     ".reg " TYPE " result, before;\n"
                     "mov.b64 state, %2;\n"
                     "cvta.to.global.u64 fields, %3;\n"
                     "cvta.to.global.u64 constants, %4;\n"
                     "mov.b64 state_row, %5;\n"
                     "mov.b64 row, %6;\n"
                     "mov.b64 plane, %7;\n"
                     "mov.b64 spacing, %8;\n"
                     "mov.b64 below, %9;\n" LK_RULE_MARK "\n"
                     "mov" TYPE " %0, result;\n"
                     "mov" TYPE " %1, before;\n"
                     "}"
                     : CONSTRAINT(result), CONSTRAINT(before)
                     : "l"(state), "l"(plan.stepping.fields + offset), "l"(plan.constants),
                       "l"(stride), "l"(plan.stepping.even.row_stride),
                       "l"(plan.stepping.even.plane_stride), "l"(plan.stepping.field_spacing),
                       "l"(below)
                     : "memory");
        return result;
    };
    step_in_rounds<Real>(rounds, plan.stepping, lumik_type(type), is_short, rule);
}
