#include "pfcount/source/programs.h"

#include <string.h>
#include <sys/param.h>

#include "base/text.h"

enum {
    TO_COUNT,
    TO_LEAVE_OUT,
    MOST_PROGRAMS_NAMED = 20,
};

bool programs_open(struct program_choice *choice, struct arena *arena, const struct scope *scope,
                   struct error *error)
{
    const char *const patterns[] = {scope->exec_pattern, scope->exec_exclusion};
    choice->chosen.arena = choice->passed_over.arena = arena;
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (patterns[i] && regcomp(&choice->regexes[i], patterns[i], REG_EXTENDED | REG_NOSUB)) {
            error_set(error, "'%s' is not a regular expression", patterns[i]);
            return error_remedy(error, "write .* for any text, or just a part of the name");
        }
        choice->patterns[i] = patterns[i];
    }
    return true;
}

void programs_close(struct program_choice *choice)
{
    for (size_t i = 0; i < COUNT_OF(choice->patterns); i++)
        if (choice->patterns[i])
            regfree(&choice->regexes[i]);
}

static bool matches(const struct program_choice *choice, size_t which, const char *path)
{
    const char *subject = strchr(choice->patterns[which], '/') ? path : basename(path);
    return regexec(&choice->regexes[which], subject, 0, NULL, 0) == 0;
}

bool programs_choose(struct program_choice *choice, const char *path)
{
    bool is_chosen = (!choice->patterns[TO_COUNT] || matches(choice, TO_COUNT, path)) &&
                     !(choice->patterns[TO_LEAVE_OUT] && matches(choice, TO_LEAVE_OUT, path));
    struct notes *names = is_chosen ? &choice->chosen : &choice->passed_over;
    if (names->count <= MOST_PROGRAMS_NAMED)
        notes_add(names, "%s", basename(path));
    choice->has_chosen |= is_chosen;
    return is_chosen;
}

static const char *list(const struct notes *names)
{
    return arena_printf(
        names->arena, "%s%s",
        text_join(names->arena, names->items, MIN(names->count, MOST_PROGRAMS_NAMED), ", "),
        names->count > MOST_PROGRAMS_NAMED ? ", ..." : "");
}

bool programs_end_run(struct program_choice *choice, struct notes *notes)
{
    bool has_chosen = choice->has_chosen;
    choice->has_chosen = false;
    if (!choice->patterns[TO_COUNT] && !choice->patterns[TO_LEAVE_OUT])
        return true;
    if (has_chosen)
        notes_add(notes, "counted these programs: %s", list(&choice->chosen));
    else
        notes_add(notes, "the patterns leave out every program that ran: %s",
                  list(&choice->passed_over));
    return has_chosen;
}
