#include "libevents/modifiers.h"

#include <string.h>

#include "base/text.h"

static unsigned level_of(char letter)
{
    switch (letter) {
    case 'u':
    case 'U':
        return LEVEL_USER;
    case 'k':
    case 'K':
        return LEVEL_KERNEL;
    case 'h':
        return LEVEL_HYPERVISOR;
    default:
        return 0;
    }
}

static bool parse_assignment(const char *word, struct modifiers *modifiers)
{
    if (!level_of(word[0]) || strlen(word) != 3)
        return false;
    if (strchr("1yYtT", word[2]))
        modifiers->levels |= level_of(word[0]);
    else if (strchr("0nNfF", word[2]))
        modifiers->levels_off |= level_of(word[0]);
    else
        return false;
    return true;
}

bool modifiers_parse(const char *word, struct modifiers *modifiers)
{
    if (word[0] && word[1] == '=')
        return parse_assignment(word, modifiers);
    if (!word[0] || word[strspn(word, "ukhUKGH")])
        return false;
    for (; *word; word++) {
        modifiers->levels |= level_of(*word);
        modifiers->guest |= *word == 'G';
        modifiers->host |= *word == 'H';
    }
    return true;
}

bool modifiers_refuse(const char *word, struct error *error)
{
    error_set(error, "unknown modifier '%.40s'", word);
    return error_remedy(error, "use u (user), k (kernel), h (hypervisor), G (guest) or H (host)");
}

/* The words after "::" and "mem:" are names, even if they read like modifiers. */
static bool expects_name(const char *start, const char *end)
{
    return end == start || end[-1] == ':' || text_same(start, "mem");
}

const char *modifiers_strip(struct arena *arena, const char *name, struct modifiers *modifiers)
{
    char *rest = arena_strdup(arena, name);
    char *stripped = arena_alloc(arena, strlen(name) + 1, 1);
    char *end = stpcpy(stripped, strsep(&rest, ":"));
    while (rest) {
        const char *word = strsep(&rest, ":");
        if (expects_name(stripped, end) || !modifiers_parse(word, modifiers))
            end = stpcpy(stpcpy(end, ":"), word);
    }
    char *slash = strrchr(stripped, '/');
    if (slash && slash != strchr(stripped, '/') && modifiers_parse(slash + 1, modifiers))
        slash[1] = '\0';
    return stripped;
}
