#include "pfcount/source/replay/cell.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"

#define DIGITS "0123456789"

enum {
    NUMBER_SIZE = 64
};

static const char *const kind_names[] = {
    [DUMP_READ] = "read", [DUMP_INTERRUPT] = "interrupt", [DUMP_WRITE] = "write"};

static bool is_kind(const char *cell, enum dump_kind *kind)
{
    for (*kind = DUMP_READ; *kind <= DUMP_WRITE; (*kind)++)
        if (text_same(cell, kind_names[*kind]))
            return true;
    return false;
}

bool cell_is_data(const char *cell)
{
    enum dump_kind kind = DUMP_READ;
    return isdigit((unsigned char)cell[strspn(cell, "+-.")]) || is_kind(cell, &kind);
}

bool cell_to_kind(const char *cell, enum dump_kind *kind, struct error *error)
{
    *kind = DUMP_READ;
    if (*cell == '\0' || is_kind(cell, kind))
        return true;
    error_set(error, "'%.40s' is not a kind of row", cell);
    return error_remedy(error, "write read, interrupt or write");
}

/* The length of the mark between thousands at `text`, or 0. The last two are no-break spaces. */
static size_t group_mark_length(const char *text)
{
    static const char *const marks[] = {",", ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_begins(text, marks[i]))
            return strlen(marks[i]);
    return 0;
}

/* Reads 4,800, 4 800 and 4800.00, as spreadsheets show whole numbers. */
static bool formatted_to_u64(const char *cell, uint64_t *value)
{
    size_t lead = strspn(cell, DIGITS);
    if (lead == 0 || strlen(cell) >= NUMBER_SIZE)
        return false;
    char digits[NUMBER_SIZE];
    char *end = mempcpy(digits, cell, lead);
    const char *at = cell + lead;
    size_t mark = lead <= 3 && cell[0] != '0' ? group_mark_length(at) : 0;
    while (mark > 0 && strncmp(at, cell + lead, mark) == 0 && strspn(at + mark, DIGITS) == 3) {
        end = mempcpy(end, at + mark, 3);
        at += mark + 3;
    }
    *end = '\0';
    bool mark_is_taken = at > cell + lead && *at == cell[lead];
    if ((*at == '.' || *at == ',') && !mark_is_taken && at[1] == '0')
        at += 1 + strspn(at + 1, "0");
    return *at == '\0' && text_to_u64(digits, value);
}

static bool is_ambiguous(const char *cell, char separator)
{
    size_t lead = strspn(cell, DIGITS);
    return lead <= 3 && cell[0] != '0' &&
           (strcmp(cell + lead, ".000") == 0 ||
            (strcmp(cell + lead, ",000") == 0 && separator != ','));
}

bool cell_to_register(const char *cell, char separator, uint64_t *value, struct error *error)
{
    if (text_to_u64(cell, value))
        return true;
    if (!formatted_to_u64(cell, value))
        error_set(error, "'%.40s' is not a register's value", cell);
    else if (is_ambiguous(cell, separator))
        error_set(error, "'%s' may have a decimal mark or one between thousands", cell);
    else
        return true;
    return error_remedy(
        error,
        "write a whole number without sign or exponent, in decimal or in "
        "hex after 0x, or leave the cell empty; to pass over a column, name the others with -e");
}

bool cell_to_time(const char *cell, uint64_t *time, struct error *error)
{
    char text[NUMBER_SIZE] = "";
    if (strlen(cell) < sizeof text)
        memcpy(text, cell, strlen(cell) + 1);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    char *end = NULL;
    long double nanoseconds = strtold(text, &end) * NS_PER_SECOND + 0.5L;
    if (end == text || *end != '\0' || !(nanoseconds >= 0 && nanoseconds < 0x1p63L)) {
        error_set(error, "'%.40s' is not a time", cell);
        return error_remedy(error, "write seconds, as 1.25");
    }
    *time = (uint64_t)nanoseconds;
    return true;
}
