#include "libevents/modifiers.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "libevents/breakpoint.h"
#include "libevents/raw.h"

#define LEVEL_LETTERS "ukhUKGH"
/* p, P, S and b change how samples are taken or counts are read, and so change no count. */
#define OTHER_LETTERS "DeWIRpPSb"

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
    if (!word[0] || word[strspn(word, LEVEL_LETTERS OTHER_LETTERS)])
        return false;
    for (; *word; word++) {
        modifiers->levels |= level_of(*word);
        modifiers->guest |= *word == 'G';
        modifiers->host |= *word == 'H';
        modifiers->pinned |= *word == 'D';
        modifiers->exclusive |= *word == 'e';
        modifiers->weak |= *word == 'W';
        modifiers->leaves_out_idle |= *word == 'I';
        modifiers->wants_latency |= *word == 'R';
    }
    return true;
}

bool modifiers_refuse(const char *word, struct error *error)
{
    error_set(error, "unknown modifier '%.40s'", word);
    return error_remedy(error, "use u (user), k (kernel), h (hypervisor), G (guest) or H (host); "
                               "pfcount-events(7) has perf's others");
}

/* The words after "::" and "mem:" are names, even if they read like modifiers. */
static bool expects_name(const char *start, const char *end)
{
    return end == start || end[-1] == ':' || text_same(start, "mem");
}

/* A breakpoint's length follows a slash too, and a label in quotes may hold anything. */
bool terms_span(const char *name, const char **open, const char **close)
{
    *open = strchr(name, '/');
    if (*open && breakpoint_claims(name) && (*open)[1 + strcspn(*open + 1, "=/,{}")] != '=')
        *open = (*open)[1 + strcspn(*open + 1, "/,{}")] == '/' ? strchr(*open + 1, '/') : NULL;
    if (!*open)
        return false;
    const char *at = *open + 1;
    while (*(at += strcspn(at, "'/")) == '\'')
        at = strchr(at + 1, '\'') ? strchr(at + 1, '\'') + 1 : at + 1;
    *close = *at ? at : NULL;
    return true;
}

static bool cannot_have_masks(const char *head)
{
    return generic_event_name(head) || text_same(head, "mem") || isdigit((unsigned char)*head) ||
           raw_is_certain(head);
}

static bool is_taken(const char *word, bool takes_all, struct modifiers *modifiers)
{
    /* These may be a breakpoint's access. */
    takes_all &= word[strspn(word, "WR")] != '\0';
    return (takes_all || !strpbrk(word, OTHER_LETTERS)) && modifiers_parse(word, modifiers);
}

const char *modifiers_strip(struct arena *arena, const char *name, struct modifiers *modifiers)
{
    const char *open = NULL;
    const char *close = NULL;
    bool has_terms = terms_span(name, &open, &close) && close;
    size_t head = has_terms ? (size_t)(close + 1 - name) : strcspn(name, ":");
    char *stripped = arena_alloc(arena, strlen(name) + 1, 1);
    char *end = mempcpy(stripped, name, head);
    if (!name[head])
        return stripped;
    bool takes_all = has_terms || cannot_have_masks(stripped);
    char *rest = arena_strdup(arena, name + head);
    const char *joined = strsep(&rest, ":");
    if (!modifiers_parse(joined, modifiers))
        end = stpcpy(end, joined);
    while (rest) {
        const char *word = strsep(&rest, ":");
        if (expects_name(stripped, end) || !is_taken(word, takes_all, modifiers))
            end = stpcpy(stpcpy(end, ":"), word);
    }
    return stripped;
}

const char *modifiers_strip_last(struct arena *arena, const char *name, struct modifiers *modifiers)
{
    const char *colon = strrchr(name, ':');
    if (!colon || expects_name(name, colon) || !modifiers_parse(colon + 1, modifiers))
        return NULL;
    return arena_strndup(arena, name, (size_t)(colon - name));
}
