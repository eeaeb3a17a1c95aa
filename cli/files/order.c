#include "order.h"

#include <stdlib.h>
#include <string.h>

#include "io/system.h"
#include "messages.h"

#define DIGITS "0123456789"

static bool are_alike(const char *name, const char *other) {
    for (;; name++, other++) {
        name += strspn(name, DIGITS);
        other += strspn(other, DIGITS);
        if (!*name || *name != *other)
            return *name == *other;
    }
}

bool lk_differ_only_in_numbers(char *const *names, int count) {
    for (int i = 1; i < count; i++)
        if (!are_alike(names[i], names[0]))
            return false;
    return true;
}

static int compare(const void *a, const void *b) {
    return lk_compare_numbered(*(char *const *)a, *(char *const *)b);
}

void lk_put_in_number_order(char **names, int count) {
    bool rises = false, falls = false, unequal = false;
    for (int i = 1; i < count; i++) {
        const int order = lk_compare_numbered(names[i], names[i - 1]);
        rises |= order > 0;
        falls |= order < 0;
        unequal |= strlen(names[i]) != strlen(names[0]);
    }
    if (!rises || !falls || !unequal || !lk_differ_only_in_numbers(names, count))
        return;
    qsort((void *)names, (size_t)count, sizeof(*names), compare);
    lk_say("the files are taken in number order, from %s to %s; --keep-order takes them as listed",
           names[0], names[count - 1]);
}
