/* C++ for from_chars alone, which is several times as fast as strtod. */
#include "io/table/number.h"

#include <charconv>

const char *lk_read_number(const char *first, const char *last, double *value) {
    if (last - first > 1 && first[0] == '+' && first[1] != '-')
        first++;
    const auto result = std::from_chars(first, last, *value);
    return result.ec == std::errc() ? result.ptr : nullptr;
}
