/* Makes Java's arrays and exceptions. Text travels as bytes, since NewStringUTF() does not take
 * every UTF-8, nor a message that was cut inside a character. */
#include <string.h>

#include "binding.h"

jlongArray new_owned(JNIEnv *env, owned made) {
    const jlong words[] = {(intptr_t)made.object, (intptr_t)made.destroy};
    jlongArray array = (*env)->NewLongArray(env, 2);
    if (array)
        (*env)->SetLongArrayRegion(env, array, 0, 2, words);
    else
        made.destroy(made.object);
    return array;
}

jbyteArray new_bytes(JNIEnv *env, const void *bytes, jsize count) {
    jbyteArray array = (*env)->NewByteArray(env, count);
    if (array)
        (*env)->SetByteArrayRegion(env, array, 0, count, bytes);
    return array;
}

jbyteArray new_text(JNIEnv *env, const char *text) {
    return new_bytes(env, text, (jsize)strlen(text));
}

/* Native.fail() chooses the exception. Any that is pending already is the one to keep. */
static void fail_with(JNIEnv *env, jint status, const char *message) {
    jclass native = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, "lumik/Native");
    jmethodID fail = native ? (*env)->GetStaticMethodID(env, native, "fail", "(I[B)V") : NULL;
    jbyteArray text = fail ? new_text(env, message) : NULL;
    if (text)
        (*env)->CallStaticVoidMethod(env, native, fail, status, text);
}

void raise_status(JNIEnv *env, const lumik_context *context, lumik_status status) {
    if (status)
        fail_with(env, (jint)status, lumik_context_error(context));
}

void raise_out_of_memory(JNIEnv *env) {
    fail_with(env, LUMIK_ERROR_MEMORY, "out of memory");
}

void raise_io_error(JNIEnv *env, const char *message) {
    fail_with(env, -1, message);
}
