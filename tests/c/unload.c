/* Loads the shared library, makes a threaded call and unloads it, as a plug-in host does. If that
 * unmapped OpenMP, its idle workers would crash. This is a program of its own because it must not
 * link OpenMP itself. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <lumik/lumik.h>

#define SIDE 1024

#define FIND(library, name) ((__typeof__(name) *)dlsym(library, #name))

static uint8_t pixels[SIDE][SIDE];

static int blur_with(void *library) {
    static uint8_t result[SIDE][SIDE];
    memset(result, 0, sizeof result);
    const lumik_view image = FIND(library, lumik_view_2d)(pixels, LUMIK_U8, SIDE, SIDE);
    const lumik_view out = FIND(library, lumik_view_2d)(result, LUMIK_U8, SIDE, SIDE);
    lumik_context *context = FIND(library, lumik_context_create)();
    FIND(library, lumik_context_set_threads)(context, 2);
    const lumik_status status =
        FIND(library, lumik_gaussian)(context, &image, (double[]){1, 1}, 2, &out, NULL);
    FIND(library, lumik_context_destroy)(context);
    return status == LUMIK_OK && memcmp(result, pixels, sizeof pixels) == 0;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: lumik_unload_test LIBRARY\n", stderr);
        return 2;
    }
    memset(pixels, 7, sizeof pixels);
    for (int round = 0; round < 3; round++) {
        void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
        if (!library || !blur_with(library) || dlclose(library) != 0) {
            const char *error = dlerror();
            fprintf(stderr, "%s\n", error ? error : "the Gaussian failed");
            return EXIT_FAILURE;
        }
        /* Lets the workers run. */
        nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
    }
    return EXIT_SUCCESS;
}
