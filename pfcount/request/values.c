#include "pfcount/request/values.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"

#define LONGEST_DURATION (UINT64_C(1000000000) * NS_PER_SECOND)

bool value_number(const char *text, unsigned least, unsigned most, unsigned *number,
                  struct error *error)
{
    uint64_t value = 0;
    if (!text_to_u64(text, &value) || value < least || value > most)
        return error_set(error, "'%s' is not a whole number from %u to %u", text, least, most);
    *number = (unsigned)value;
    return true;
}

/* A number that is not negative, followed by nothing or by `suffix`. */
static bool read_fraction(const char *text, const char *suffix, double *value)
{
    char *end = NULL;
    *value = strtod(text, &end);
    return (isdigit((unsigned char)text[0]) || text[0] == '.') && end != text &&
           (*end == '\0' || text_same(end, suffix)) && *value <= (double)LONGEST_DURATION;
}

bool value_duration(const char *text, uint64_t unit, bool may_be_zero, uint64_t *duration,
                    struct error *error)
{
    double value = 0;
    uint64_t given = read_fraction(text, "", &value)     ? unit
                     : read_fraction(text, "ms", &value) ? NS_PER_MS
                     : read_fraction(text, "s", &value)  ? NS_PER_SECOND
                                                         : 0;
    value = value * (double)given + 0.5;
    if (given == 0 || value > (double)LONGEST_DURATION || (value < 1 && !may_be_zero)) {
        error_set(error, "'%s' is not a positive number of %s", text,
                  unit == NS_PER_MS ? "milliseconds" : "seconds");
        return error_remedy(error, "write it like 2, 0.5, 500ms or 2s");
    }
    *duration = (uint64_t)value;
    return true;
}

int value_choice(const char *text, const char *const *words, struct error *error)
{
    size_t count = 0;
    for (; words[count]; count++)
        if (text_same(text, words[count]))
            return (int)count;
    struct arena scratch = {0};
    error_set(error, "'%s' is not one of %s", text, text_join(&scratch, words, count, ", "));
    arena_release(&scratch);
    return -1;
}

bool value_pids(struct arena *arena, const char *text, struct pids *pids, struct error *error)
{
    for (char *rest = arena_strdup(arena, text); rest;) {
        unsigned pid = 0;
        if (!value_number(text_trim(strsep(&rest, ",")), 1, INT_MAX, &pid, error))
            return false;
        *ARENA_PUSH(arena, pids->items, pids->count) = (pid_t)pid;
    }
    return true;
}

/* The end of the first limit. An event such as cpu/event=0x3c,umask=0/ has commas of its own. */
static char *limit_end(char *text)
{
    bool in_terms = false;
    for (; *text && (*text != ',' || in_terms); text++)
        in_terms ^= *text == '/' && (in_terms || !isdigit((unsigned char)text[1]));
    return text;
}

bool value_limits(struct arena *arena, const char *text, struct increase_limits *limits,
                  struct error *error)
{
    for (char *item = arena_strdup(arena, text); item;) {
        char *end = limit_end(item);
        char *next = *end ? end + 1 : NULL;
        *end = '\0';
        char *equals = strrchr(item, '=');
        struct increase_limit *limit = ARENA_PUSH(arena, limits->items, limits->count);
        if (equals) {
            *equals = '\0';
            limit->name = text_trim(item);
        }
        /* "1,5" is a decimal comma, not two limits. */
        bool bare_after_another = !equals && !next && strchr(text, ',');
        if (!read_fraction(text_trim(equals ? equals + 1 : item), "%", &limit->percent) ||
            bare_after_another || (equals && !limit->name[0])) {
            error_set(error, "'%s' is not a percentage", text);
            return error_remedy(error, "write it like 1.5, or instructions=1.5");
        }
        item = next;
    }
    return true;
}

static unsigned level_of_letter(char letter)
{
    switch (tolower((unsigned char)letter)) {
    case 'u':
    case '3':
        return LEVEL_USER;
    case 'k':
    case '0':
        return LEVEL_KERNEL;
    case 'h':
        return LEVEL_HYPERVISOR;
    default:
        return 0;
    }
}

bool value_levels(const char *text, size_t list, struct event_specs *events, struct error *error)
{
    size_t index = 0;
    while (index < events->count && events->items[index].list != list)
        index++;
    for (const char *letter = text; *letter; letter++) {
        index += *letter == ',';
        if (*letter == ',' || *letter == ' ')
            continue;
        if (index >= events->count || events->items[index].list != list) {
            error_set(error, "'%s' has more items than its -e has events", text);
            return error_remedy(error, "use -u and -k to set the level of all events");
        }
        if (!level_of_letter(*letter)) {
            error_set(error, "'%c' is not a privilege level", *letter);
            return error_remedy(error, "use u, k and h, as in u,k,uk");
        }
        events->items[index].levels |= level_of_letter(*letter);
    }
    return true;
}

size_t value_key_length(const char *text)
{
    size_t length = isalpha((unsigned char)text[0]) || text[0] == '_';
    while (length > 0 && text[length] &&
           (isalnum((unsigned char)text[length]) || strchr("_-.", text[length])))
        length++;
    return length;
}

bool value_pair(struct arena *arena, const char *text, const char *example, struct pair *pair,
                struct error *error)
{
    size_t length = value_key_length(text);
    const char *equals = text + length + strspn(text + length, " \t");
    if (length == 0 || *equals != '=') {
        error_set(error, "'%s' does not begin with a name and =", text);
        return error_remedy(error, "write it like %s; a name has letters, digits and _ - .",
                            example);
    }
    bool is_spaced = equals > text + length;
    *pair = (struct pair){arena_strndup(arena, text, length),
                          equals + 1 + (is_spaced ? strspn(equals + 1, " \t") : 0)};
    return true;
}
