#include "io/table/cells.h"

#include <ctype.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "io/table/number.h"

#define MAX_NUMBER_BYTES 128

lk_text lk_text_of(const char *string) {
    return (lk_text){string, (int64_t)strlen(string)};
}

bool lk_text_equals(lk_text a, lk_text b) {
    if (a.length != b.length)
        return false;
    for (int64_t i = 0; i < a.length; i++)
        if (a.start[i] != b.start[i] &&
            tolower((unsigned char)a.start[i]) != tolower((unsigned char)b.start[i]))
            return false;
    return true;
}

const char *lk_skip_byte_order_mark(lk_file *file, const char *text) {
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        lk_file_set_error(file, "the text is in UTF-16 or UTF-32: save it as UTF-8");
        return NULL;
    }
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

static const char *skip_blanks(const char *text) {
    while (is_blank(*text))
        text++;
    return text;
}

/* A bit for each of the next 64 bytes. */
typedef struct marks {
    uint64_t separators;
    uint64_t others; /* quotes, tabs, line ends and some other control codes */
} marks;

static marks find_marks(const char *text, char separator) {
    marks found = {0};
#ifdef __SSE2__
    for (int i = 0; i < LK_TEXT_PADDING; i += 16) {
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(text + i));
        const __m128i controls = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8('\r')), bytes);
        const __m128i quotes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"'));
        const __m128i separators = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator));
        found.separators |= (uint64_t)_mm_movemask_epi8(separators) << i;
        found.others |= (uint64_t)_mm_movemask_epi8(_mm_or_si128(controls, quotes)) << i;
    }
#else
    for (int i = 0; i < LK_TEXT_PADDING; i++) {
        found.separators |= (uint64_t)(text[i] == separator) << i;
        found.others |= (uint64_t)((text[i] == '"') | ((uint8_t)text[i] <= '\r')) << i;
    }
#endif
    found.others &= ~found.separators;
    return found;
}

LK_ALWAYS_INLINE const char *split(const char *line, char separator, bool blanks, lk_cells *cells) {
    lk_text *const list = cells->list;
    const int64_t capacity = cells->capacity;
    const char *cell = line;
    int64_t count = 0;
    bool quoted = false;
    for (const char *window = line;; window += LK_TEXT_PADDING) {
        const marks found = find_marks(window, separator);
        /* The separators before any other mark need no second look. */
        const bool roomy = !quoted && count + LK_TEXT_PADDING <= capacity;
        const uint64_t plain = roomy ? found.separators & ~(found.others | -found.others) : 0;
        for (uint64_t left = plain; left; left &= left - 1) {
            const char *mark = window + __builtin_ctzll(left);
            list[count] = (lk_text){cell, mark - cell};
            count += !blanks || mark > cell;
            cell = mark + 1;
        }
        for (uint64_t left = (found.separators | found.others) & ~plain; left; left &= left - 1) {
            const char *mark = window + __builtin_ctzll(left);
            const bool ends_cell = !quoted && (*mark == separator || (blanks && *mark == '\t'));
            if (!ends_cell && *mark != '\n' && *mark != '\r') {
                /* A quote within a bare cell, as in 5" disk, is a letter like any other. */
                quoted ^= *mark == '"' && *skip_blanks(cell) == '"';
                continue;
            }
            if (count < capacity)
                list[count] = (lk_text){cell, mark - cell};
            count += !blanks || mark > cell;
            cell = mark + 1;
            if (!ends_cell) {
                cells->count = count;
                return cell + (mark[0] == '\r' && mark[1] == '\n');
            }
        }
    }
}

const char *lk_split_line(const char *line, char separator, lk_cells *cells) {
    return separator == LK_BLANKS ? split(line, LK_BLANKS, true, cells)
                                  : split(line, separator, false, cells);
}

bool lk_is_comment(const char *line) {
    line = skip_blanks(line);
    if (*line != '#')
        return *line == '%';
    /* A spreadsheet's #DIV/0!, #N/A or #NAME? is a bad cell. */
    const char *word_end = line + 1 + strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return word_end == line + 1 || (*word_end != '/' && *word_end != '!' && *word_end != '?');
}

static lk_text trim_blanks(lk_text text) {
    while (text.length && is_blank(text.start[0]))
        text.start++, text.length--;
    while (text.length && is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

lk_text lk_trim_cell(lk_text cell) {
    cell = trim_blanks(cell);
    if (cell.length >= 2 && cell.start[0] == '"' && cell.start[cell.length - 1] == '"')
        return trim_blanks((lk_text){cell.start + 1, cell.length - 2});
    return cell;
}

int64_t lk_filled_count(const lk_cells *cells) {
    int64_t count = cells->count;
    while (count && count <= cells->capacity && !lk_trim_cell(cells->list[count - 1]).length)
        count--;
    return count;
}

void lk_copy_cell(lk_text cell, char *string, size_t size) {
    cell = lk_trim_cell(cell);
    size_t length = 0;
    for (int64_t i = 0; i < cell.length && length + 1 < size; i++) {
        const char letter = cell.start[i];
        string[length++] = letter == '\t' || !iscntrl((unsigned char)letter) ? letter : '?';
        i += letter == '"' && i + 1 < cell.length && cell.start[i + 1] == '"';
    }
    string[length] = '\0';
}

static bool is_all_number(lk_text text, double *value) {
    const char *end = text.start + text.length;
    return lk_read_number(text.start, end, value) == end;
}

bool lk_cell_number(lk_text cell, char decimal_mark, double *value) {
    if (decimal_mark == '.')
        return is_all_number(cell, value) || is_all_number(lk_trim_cell(cell), value);
    cell = lk_trim_cell(cell);
    char swapped[MAX_NUMBER_BYTES];
    if (cell.length > MAX_NUMBER_BYTES)
        return false;
    for (int64_t i = 0; i < cell.length; i++)
        swapped[i] = cell.start[i] == ',' ? '.' : cell.start[i] == '.' ? ',' : cell.start[i];
    return is_all_number((lk_text){swapped, cell.length}, value);
}

bool lk_cell_is_missing(lk_text cell) {
    static const char *const spellings[] = {"", "NA", "N/A", "#N/A", "null"};
    for (int i = 0; i < LK_COUNT(spellings); i++)
        if (lk_text_equals(lk_trim_cell(cell), lk_text_of(spellings[i])))
            return true;
    return false;
}
