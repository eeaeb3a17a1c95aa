/* What the files of the JNI library share. Native.java declares the other side. */
#ifndef LK_JAVA_BINDING_H
#define LK_JAVA_BINDING_H

#include <jni.h>

#include "core/context.h"
#include "core/operation.h"

#define UNUSED __attribute__((unused))

/* What a lumik.Context holds. */
typedef struct session {
    lumik_context *context;
    _Atomic double progress; /* other threads poll it: Java cannot be called with arrays pinned */
    double seconds;          /* that the latest operation took in the library itself */
} session;

/* A request to stop that came too late for the last call is not meant for this one. */
static inline void begin_call(session *self) {
    self->context->cancelled = false;
    self->progress = 0;
}

static inline void *pointer_of(jlong address) {
    return (void *)(intptr_t)address;
}

static inline lumik_context *context_of(jlong address) {
    return ((session *)pointer_of(address))->context;
}

/* What a lumik.Handle owns. */
typedef struct owned {
    void *object;
    void (*destroy)(void *object);
} owned;

/* These return NULL with an exception pending when Java is out of memory. */
jlongArray new_owned(JNIEnv *env, owned made); /* and then destroys the object */
jbyteArray new_bytes(JNIEnv *env, const void *bytes, jsize count);
jbyteArray new_text(JNIEnv *env, const char *text);

/* Throws the exception that stands for a status, unless that is LUMIK_OK. */
void raise_status(JNIEnv *env, const lumik_context *context, lumik_status status);
void raise_out_of_memory(JNIEnv *env);
void raise_io_error(JNIEnv *env, const char *message);

/* Where pixels lie. */
typedef struct store {
    jarray array; /* NULL for a direct buffer */
    char *address;
} store;

/* message.c: runs the call that Message.java wrote into the first store. Its results replace words
 * of the message. */
lumik_status run_message(session *owner, const store *stores);

/* call.c */
void JNICALL native_call(JNIEnv *env, jclass native, jlong address, jobjectArray arrays,
                         jobjectArray buffers, jint count);

/* table.c */
jint register_table_methods(JNIEnv *env, jclass native);

#endif
