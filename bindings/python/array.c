/* NumPy arrays are read through the buffer protocol, all others through DLPack. What differs from
 * one array library to the next, and everything that is rare, is left to lumik._arrays. */
#include "binding.h"

#include <string.h>

#include "dlpack.h"

static PyObject *helpers, *libraries, *numpy_library;
static PyObject *export_name, *stream_name, *empty_like_name;

bool array_init(void) {
    return (helpers = PyImport_ImportModule("lumik._arrays")) &&
           (libraries = PyObject_GetAttrString(helpers, "LIBRARIES")) &&
           (numpy_library = PyObject_GetAttrString(helpers, "NUMPY")) &&
           (export_name = PyUnicode_InternFromString("export")) &&
           (stream_name = PyUnicode_InternFromString("stream")) &&
           (empty_like_name = PyUnicode_InternFromString("empty_like"));
}

/* 0 for a type that lumik lacks. */
static int64_t pixel_type(int dlpack_code, int64_t bits) {
    switch (dlpack_code) {
    case DLPACK_BOOL:
    case DLPACK_UINT:
        return bits == 8 ? LUMIK_U8 : bits == 16 ? LUMIK_U16 : bits == 32 ? LUMIK_U32 : 0;
    case DLPACK_INT:
        return bits == 8 ? LUMIK_I8 : bits == 16 ? LUMIK_I16 : bits == 32 ? LUMIK_I32 : 0;
    case DLPACK_FLOAT:
        return bits == 32 ? LUMIK_F32 : bits == 64 ? LUMIK_F64 : 0;
    default:
        return 0;
    }
}

/* From a format of the struct module; -1 unless that is one number in this machine's byte order. */
static int dlpack_code_of(const char *format) {
    if (*format == '=' || *format == (PY_LITTLE_ENDIAN ? '<' : '>'))
        format++;
    if (!format[0] || format[1])
        return -1;
    return *format == '?'            ? DLPACK_BOOL
           : strchr("BHIL", *format) ? DLPACK_UINT
           : strchr("bhil", *format) ? DLPACK_INT
           : strchr("fd", *format)   ? DLPACK_FLOAT
                                     : -1;
}

/* Both readers pass on a rank that is too high, for the library to refuse in its own words. */

static bool read_buffer(array *self) {
    Py_buffer *buffer = &self->buffer;
    if (PyObject_GetBuffer(self->object, buffer, PyBUF_RECORDS_RO) != 0) {
        /* NumPy's answer to a type that has no format, such as datetime64. */
        if (!PyErr_ExceptionMatches(PyExc_ValueError))
            return false;
        PyErr_Clear();
        return true;
    }
    const int code = dlpack_code_of(buffer->format);
    lumik_view *view = &self->view;
    self->is_bool = code == DLPACK_BOOL;
    view->data = buffer->buf;
    view->type = pixel_type(code, 8 * buffer->itemsize);
    view->memory = pinned_contains(buffer->buf) ? LUMIK_MEMORY_PINNED : LUMIK_MEMORY_HOST;
    view->rank = buffer->ndim;
    for (int axis = 0; axis < buffer->ndim && axis < LUMIK_MAX_RANK; axis++) {
        view->shape[axis] = buffer->shape[axis];
        view->strides[axis] = buffer->strides[axis];
    }
    return true;
}

static bool read_dlpack(array *self, const char *name) {
    self->capsule = PyObject_CallMethodObjArgs(self->library, export_name, self->object, NULL);
    const dlpack_tensor *tensor =
        self->capsule ? PyCapsule_GetPointer(self->capsule, DLPACK_CAPSULE) : NULL;
    if (!tensor)
        return false;

    lumik_view *view = &self->view;
    switch (tensor->device_type) {
    case DLPACK_CPU:
    case DLPACK_CUDA_HOST:
        view->memory = LUMIK_MEMORY_HOST;
        break;
    case DLPACK_CUDA:
    case DLPACK_CUDA_MANAGED:
        view->memory = LUMIK_MEMORY_CUDA;
        break;
    default:
        PyErr_Format(PyExc_ValueError, "%s is neither in host memory nor on a CUDA GPU", name);
        return false;
    }
    self->gpu = tensor->device_id;
    self->is_bool = tensor->type_code == DLPACK_BOOL;
    view->data = (void *)((uintptr_t)tensor->data + tensor->byte_offset);
    view->type = tensor->lanes == 1 ? pixel_type(tensor->type_code, tensor->bits) : 0;
    view->rank = tensor->rank;

    /* Unsigned on purpose. CuPy divides a negative byte stride as an unsigned number, and only a
     * product that wraps gives it back. */
    uint64_t compact = 1;
    for (int axis = Py_MIN(tensor->rank, LUMIK_MAX_RANK) - 1; axis >= 0; axis--) {
        const uint64_t elements = tensor->strides ? (uint64_t)tensor->strides[axis] : compact;
        view->shape[axis] = tensor->shape[axis];
        view->strides[axis] = (int64_t)(elements * (tensor->bits / 8));
        compact *= (uint64_t)tensor->shape[axis];
    }
    return true;
}

/* Leaves the view's type at 0 for an object that is no array, or whose type lumik lacks. */
static bool read_array(array *self, PyObject *object, const char *name) {
    self->object = Py_NewRef(object);
    self->library = PyObject_GetItem(libraries, (PyObject *)Py_TYPE(object));
    if (!self->library)
        return false;
    if (self->library == Py_None)
        return true;
    return self->library == numpy_library ? read_buffer(self) : read_dlpack(self, name);
}

/* Each of these helpers returns an array that lumik can read, or raises. */
static const char *const converters[] = {
    [ARRAY_IMAGE] = "convert_image",     [ARRAY_OUTPUT] = "refuse",
    [ARRAY_SMALL] = "convert_numbers",   [ARRAY_COLUMN] = "convert_numbers",
    [ARRAY_DOUBLES] = "convert_numbers",
};

bool array_borrow(array *self, PyObject *object, const char *name, array_role role) {
    if (role != ARRAY_DOUBLES && !read_array(self, object, name))
        return false;
    if (!self->view.type || (role == ARRAY_COLUMN && self->view.type < LUMIK_F32)) {
        array_release(self);
        *self = (array){0};
        PyObject *converted = PyObject_CallMethod(helpers, converters[role], "Os", object, name);
        const bool read = converted && read_array(self, converted, name);
        Py_XDECREF(converted);
        if (!read)
            return false;
    }
    if (role == ARRAY_OUTPUT && self->buffer.readonly) {
        PyErr_Format(PyExc_ValueError, "%s is read-only", name);
        return false;
    }
    return true;
}

void array_release(array *self) {
    PyBuffer_Release(&self->buffer);
    Py_CLEAR(self->capsule);
    Py_CLEAR(self->library);
    Py_CLEAR(self->object);
}

bool array_stream(const array *self, void **stream) {
    PyObject *gpu = PyLong_FromLong(self->gpu);
    PyObject *handle =
        gpu ? PyObject_CallMethodObjArgs(self->library, stream_name, gpu, NULL) : NULL;
    *stream = handle ? PyLong_AsVoidPtr(handle) : NULL;
    Py_XDECREF(handle);
    Py_XDECREF(gpu);
    return !PyErr_Occurred();
}

PyObject *array_empty_like(const array *self, PyObject *dtype) {
    return PyObject_CallMethodObjArgs(self->library, empty_like_name, self->object, dtype, NULL);
}

bool array_restore_bool(const array *self) {
    PyObject *result = PyObject_CallMethod(self->library, "restore_bool", "(O)", self->object);
    Py_XDECREF(result);
    return result != NULL;
}
