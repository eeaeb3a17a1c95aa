#include "ops/pixels/rows.h"

#include "core/strided.h"

void lk_import_row(lk_import import, uint64_t flip, char *to, int64_t size, lk_row from,
                   int64_t count) {
    if (lk_is_packed(from)) {
        import(to, from.data, count, flip);
        return;
    }
    const int64_t from_size = lk_size_of(from.type);
    for (int64_t x = 0; x < count; x += LK_CHUNK) {
        _Alignas(LK_LINE) char packed[LK_CHUNK * sizeof(lk_pixel)];
        const int64_t length = lk_min(LK_CHUNK, count - x);
        lk_move_pixels(packed, from_size, lk_row_from(from, x).data, from.stride, length,
                       from_size);
        import(to + x * size, packed, length, flip);
    }
}

static void import_reals(const lk_converters *converters, void *to, lumik_type real, lk_row from,
                         int64_t count) {
    lk_import_row(lk_importer(converters, from.type, real), 0, to, lk_size_of(real), from, count);
}

static void export_reals(const lk_converters *converters, lk_row to, const char *from,
                         lumik_type real, int64_t count) {
    const lk_export export = lk_exporter(converters, real, to.type);
    if (lk_is_packed(to)) {
        export(to.data, from, count);
        return;
    }
    const int64_t size = lk_size_of(to.type);
    for (int64_t x = 0; x < count; x += LK_CHUNK) {
        _Alignas(LK_LINE) char packed[LK_CHUNK * sizeof(lk_pixel)];
        const int64_t length = lk_min(LK_CHUNK, count - x);
        export(packed, from + x * lk_size_of(real), length);
        lk_move_pixels(lk_row_from(to, x).data, to.stride, packed, size, length, size);
    }
}

void lk_convert_row(const lk_converters *converters, lk_row to, lk_row from, int64_t count) {
    if (to.type == from.type) {
        lk_move_pixels(to.data, to.stride, from.data, from.stride, count, lk_size_of(to.type));
    } else if (lk_is_float(from.type) && lk_is_packed(from)) {
        export_reals(converters, to, from.data, from.type, count);
    } else if (lk_is_float(to.type) && lk_is_packed(to)) {
        import_reals(converters, to.data, to.type, from, count);
    } else {
        const lumik_type real = lk_real_type(from.type, from.type);
        for (int64_t x = 0; x < count; x += LK_CHUNK) {
            _Alignas(LK_LINE) char reals[LK_CHUNK * sizeof(lk_pixel)];
            const int64_t length = lk_min(LK_CHUNK, count - x);
            import_reals(converters, reals, real, lk_row_from(from, x), length);
            export_reals(converters, lk_row_from(to, x), reals, real, length);
        }
    }
}

void lk_subtract_rows(const lk_converters *converters, lk_row to, lk_row a, lk_row b,
                      int64_t count) {
    if (a.type == to.type && b.type == to.type && lk_is_packed(to) && lk_is_packed(a) &&
        lk_is_packed(b)) {
        converters->subtract[to.type](to.data, a.data, b.data, count);
        return;
    }
    for (int64_t x = 0; x < count; x += LK_CHUNK) {
        _Alignas(LK_LINE) double minuends[LK_CHUNK], subtrahends[LK_CHUNK], differences[LK_CHUNK];
        const int64_t length = lk_min(LK_CHUNK, count - x);
        import_reals(converters, minuends, LUMIK_F64, lk_row_from(a, x), length);
        import_reals(converters, subtrahends, LUMIK_F64, lk_row_from(b, x), length);
        converters->subtract[LUMIK_F64](differences, minuends, subtrahends, length);
        export_reals(converters, lk_row_from(to, x), (char *)differences, LUMIK_F64, length);
    }
}
