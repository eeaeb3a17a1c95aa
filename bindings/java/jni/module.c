/* The methods of Native.java that concern a context, and the library's entry point. */
#include <stdlib.h>

#include "binding.h"
#include "core/util.h"
#include "core/view.h"

/* As in Native.java. */
enum { DEVICE, THREADS, GPU, GPU_MEMORY, LAST_DEVICE, GPU_COUNT };

static int note_progress(void *user, double done) {
    ((session *)user)->progress = done;
    return 0;
}

static void destroy_session(void *self) {
    lumik_context_destroy(((session *)self)->context);
    free(self);
}

static jlongArray JNICALL create_context(JNIEnv *env, jclass native UNUSED) {
    session *self = calloc(1, sizeof(*self));
    if (!self || !(self->context = lumik_context_create())) {
        free(self);
        raise_out_of_memory(env);
        return NULL;
    }
    lumik_context_set_progress(self->context, note_progress, self);
    return new_owned(env, (owned){self, destroy_session});
}

static void JNICALL destroy(JNIEnv *env UNUSED, jclass native UNUSED, jlong object,
                            jlong function) {
    ((void (*)(void *))(intptr_t)function)(pointer_of(object));
}

static void JNICALL set(JNIEnv *env, jclass native UNUSED, jlong address, jint what, jlong value) {
    lumik_context *context = context_of(address);
    raise_status(env, context,
                 what == DEVICE    ? lumik_context_set_device(context, (lumik_device)value)
                 : what == THREADS ? lumik_context_set_threads(context, value)
                 : what == GPU     ? lumik_context_set_gpu(context, value)
                                   : lumik_context_set_gpu_memory(context, value));
}

static jlong JNICALL get(JNIEnv *env UNUSED, jclass native UNUSED, jlong address, jint what) {
    lumik_context *context = context_of(address);
    return what == THREADS       ? lumik_context_threads(context)
           : what == LAST_DEVICE ? lumik_context_last_device(context)
                                 : lumik_gpu_count(context);
}

static jbyteArray JNICALL device_reason(JNIEnv *env, jclass native UNUSED, jlong address) {
    return new_text(env, lumik_context_device_reason(context_of(address)));
}

static jdouble JNICALL progress(JNIEnv *env UNUSED, jclass native UNUSED, jlong address) {
    return ((session *)pointer_of(address))->progress;
}

static jdouble JNICALL seconds(JNIEnv *env UNUSED, jclass native UNUSED, jlong address) {
    return ((session *)pointer_of(address))->seconds;
}

static void JNICALL cancel(JNIEnv *env UNUSED, jclass native UNUSED, jlong address) {
    lumik_context_cancel(context_of(address));
}

static jbyteArray JNICALL version(JNIEnv *env, jclass native UNUSED) {
    return new_text(env, lumik_version());
}

static jbyteArray JNICALL ellipsoid(JNIEnv *env, jclass native UNUSED, jlong address,
                                    jdoubleArray list) {
    double radii[LUMIK_MAX_RANK];
    const jsize rank = (*env)->GetArrayLength(env, list);
    (*env)->GetDoubleArrayRegion(env, list, 0, (jsize)lk_min(rank, LUMIK_MAX_RANK), radii);
    lumik_view footprint;
    const lumik_status status = lumik_ellipsoid(context_of(address), radii, rank, &footprint);
    raise_status(env, context_of(address), status);
    if (status)
        return NULL;
    jbyteArray pixels = new_bytes(env, footprint.data, (jsize)lk_pixel_count(&footprint));
    lumik_free(&footprint);
    return pixels;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *machine, void *reserved UNUSED) {
    static const JNINativeMethod methods[] = {
        {"createContext", "()[J", create_context},
        {"destroy", "(JJ)V", destroy},
        {"set", "(JIJ)V", set},
        {"get", "(JI)J", get},
        {"deviceReason", "(J)[B", device_reason},
        {"progress", "(J)D", progress},
        {"seconds", "(J)D", seconds},
        {"cancel", "(J)V", cancel},
        {"version", "()[B", version},
        {"ellipsoid", "(J[D)[B", ellipsoid},
        {"call", "(J[Ljava/lang/Object;[Ljava/nio/Buffer;I)V", native_call},
    };
    JNIEnv *env;
    if ((*machine)->GetEnv(machine, (void **)&env, JNI_VERSION_1_8))
        return JNI_ERR;
    jclass native = (*env)->FindClass(env, "lumik/Native");
    if (!native || (*env)->RegisterNatives(env, native, methods, LK_COUNT(methods)) ||
        register_table_methods(env, native))
        return JNI_ERR;
    return JNI_VERSION_1_8;
}
