/* Holds Java's arrays still while the library works on them, so that no pixel is copied. A filter
 * leaves the caches cold for the next call, so this touches little memory and few JNI functions. */
#include <stdlib.h>

#include "binding.h"

/* As many local references as JNI allows unasked. */
#define FEW 16

/* Gives the count that it reached. Each further FEW references get a frame, to be popped. */
static jint gather(JNIEnv *env, jobjectArray arrays, jobjectArray buffers, store *all, jint count) {
    for (jint i = 0; i < count; i++) {
        if (i && i % FEW == 0 && (*env)->PushLocalFrame(env, FEW))
            return i;
        all[i] = (store){.array = (*env)->GetObjectArrayElement(env, arrays, i)};
        if (!all[i].array) {
            jobject buffer = (*env)->GetObjectArrayElement(env, buffers, i);
            all[i].address = (*env)->GetDirectBufferAddress(env, buffer);
        }
    }
    return count;
}

/* False when out of memory. While an array is pinned, no other JNI function may be called. */
static bool run_pinned(JNIEnv *env, session *self, store *all, jint count, lumik_status *status) {
    jint pinned = 0;
    for (store *next = all; pinned < count; pinned++, next++)
        if (next->array &&
            !(next->address = (*env)->GetPrimitiveArrayCritical(env, next->array, NULL)))
            break;
    if (pinned == count)
        *status = run_message(self, all);
    for (jint i = pinned; i--;)
        if (all[i].array)
            (*env)->ReleasePrimitiveArrayCritical(env, all[i].array, all[i].address, 0);
    return pinned == count;
}

/* Each of the `count` stores is at its index in one of `arrays` and `buffers`. */
void JNICALL native_call(JNIEnv *env, jclass native UNUSED, jlong address, jobjectArray arrays,
                         jobjectArray buffers, jint count) {
    session *self = pointer_of(address);
    begin_call(self);
    store few[FEW], *all = count <= FEW ? few : malloc((size_t)count * sizeof(*all));
    lumik_status status = LUMIK_OK;
    const jint gathered = all ? gather(env, arrays, buffers, all, count) : 0;
    const bool ran = gathered == count && run_pinned(env, self, all, count, &status);
    for (jint i = FEW; i < gathered; i += FEW)
        (*env)->PopLocalFrame(env, NULL);
    if (all != few)
        free(all);
    if (ran)
        raise_status(env, self->context, status);
    else
        raise_out_of_memory(env);
}
