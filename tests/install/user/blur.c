/* A user's program, in the part of C that is also C++. */
#include <stdio.h>

#include <lumik/lumik.h>

#define SIDE 1024

int main(void) {
    static float point[SIDE][SIDE], blurred[SIDE][SIDE];
    const double sigma[] = {2, 2};
    point[100][200] = 1000;
    lumik_context *context = lumik_context_create();
    const lumik_view image = lumik_view_2d(point, LUMIK_F32, SIDE, SIDE);
    const lumik_view out = lumik_view_2d(blurred, LUMIK_F32, SIDE, SIDE);
    if (lumik_gpu_count(context))
        lumik_context_set_device(context, LUMIK_DEVICE_CUDA);
    const lumik_status status = lumik_gaussian(context, &image, sigma, 2, &out, NULL);
    if (status)
        puts(lumik_context_error(context));
    else
        printf("%.1f\n", blurred[100][200]);
    lumik_context_destroy(context);
    return status != LUMIK_OK;
}
