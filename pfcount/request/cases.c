#include "pfcount/request/cases.h"

#include <string.h>
#include <sys/param.h>

#include "base/limits.h"
#include "base/text.h"
#include "pfcount/request/template.h"
#include "pfcount/request/values.h"

static bool check_count(struct strings list, enum option_id id, size_t commands,
                        struct error *error)
{
    if (list.count <= 1 || list.count == commands)
        return true;
    error_set(error, "--%s is given %zu times, for %zu command%s", option_name(id), list.count,
              commands, text_plural(commands));
    return error_remedy(error, "give it once, or once for each%s",
                        id == OPT_NAME ? "" : "; join several lines with &&");
}

static const char *item_for(struct strings list, size_t command)
{
    return list.count > 0 ? list.items[MIN(command, list.count - 1)] : NULL;
}

static bool split_line(struct arena *arena, struct command *form, struct notes *notes,
                       struct error *error)
{
    struct strings words = {0};
    char sign = '\0';
    if (!template_split(arena, form->line, &words, &sign, error))
        return false;
    if (sign)
        notes_add(notes, "with --no-shell, %c is plain text in: %s", sign, form->line);
    strings_add(arena, &words, NULL);
    form->argv = words.items;
    form->line = NULL;
    return true;
}

static const struct parameter *parameter_named(struct parameters parameters, const char *name,
                                               struct nearest *nearest)
{
    *nearest = (struct nearest){.typed = name};
    for (size_t i = 0; i < parameters.count; i++) {
        if (strcmp(parameters.items[i].name, name) == 0)
            return &parameters.items[i];
        nearest_offer(nearest, parameters.items[i].name);
    }
    return NULL;
}

/* Marks the parameters that the form uses. Other braces in a command are its own, as in awk's. */
static bool find_uses(struct arena *arena, struct request *request, const struct command *form,
                      bool *is_used, struct error *error)
{
    struct strings names = {0};
    template_names(arena, form->name, &names);
    size_t in_name = names.count;
    for (const char *const *word = form->argv; *word; word++)
        template_names(arena, *word, &names);
    template_names(arena, form->setup, &names);
    template_names(arena, form->prepare, &names);
    template_names(arena, form->cleanup, &names);
    for (size_t i = 0; i < names.count; i++) {
        struct nearest nearest;
        const struct parameter *found =
            parameter_named(request->parameters, names.items[i], &nearest);
        if (found) {
            is_used[found - request->parameters.items] = true;
        } else if (i < in_name) {
            error_set(error, "the name '%s' has {%s}, which is no parameter", form->name,
                      names.items[i]);
            return nearest.best[0] ? error_remedy(error, "did you mean {%s}?", nearest.best)
                                   : error_remedy(error, "give it values with --param");
        } else if (nearest.best[0] && strlen(nearest.best) > 2) {
            notes_add(&request->draft.selection.notes,
                      "{%s} is no parameter, and is left as it is; did you mean {%s}?",
                      names.items[i], nearest.best);
        }
    }
    return true;
}

static bool fill_lines(struct arena *arena, struct command *command, struct error *error)
{
    const char **lines[] = {&command->line, &command->setup, &command->prepare, &command->cleanup};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (*lines[i] &&
            !(*lines[i] = template_fill_line(arena, *lines[i], command->parameters, error)))
            return false;
    return true;
}

static bool shows_parameter(const struct command *form, const char *name)
{
    struct arena scratch = {0};
    struct strings shown = {0};
    bool is_shown = false;
    for (const char *const *word = form->argv; *word; word++)
        template_names(&scratch, *word, &shown);
    for (size_t i = 0; i < shown.count; i++)
        is_shown |= text_equal(shown.items[i], name);
    arena_release(&scratch);
    return is_shown;
}

/* A parameter that only a hook uses must tell the cases apart too. */
static const char *own_name(struct arena *arena, const struct command *form,
                            const struct command *filled)
{
    const char *text = command_text(arena, filled);
    for (size_t i = 0; i < filled->parameters.count; i++)
        if (!shows_parameter(form, filled->parameters.items[i].key))
            return arena_printf(arena, "%s (%s)", text,
                                pairs_text(arena, filled->parameters, ", "));
    return text;
}

static bool fill_case(struct arena *arena, const struct command *form, struct command *filled,
                      struct error *error)
{
    struct strings words = {0};
    if (!fill_lines(arena, filled, error))
        return false;
    for (const char *const *word = form->argv; !form->line && *word; word++)
        strings_add(arena, &words, template_fill(arena, *word, filled->parameters));
    strings_add(arena, &words, NULL);
    filled->argv = form->line ? shell_command(arena, filled->line).argv : words.items;
    filled->name = form->name ? template_fill(arena, form->name, filled->parameters)
                              : own_name(arena, form, filled);
    return true;
}

/* The last parameter changes fastest. */
static bool add_cases(struct arena *arena, struct request *request, const struct command *form,
                      size_t room, struct error *error)
{
    const struct parameters *parameters = &request->parameters;
    struct commands *cases = &request->draft.cases;
    bool is_used[MAX_PARAMETERS] = {0};
    size_t count = 1;
    if ((form->name || parameters->count > 0) && !find_uses(arena, request, form, is_used, error))
        return false;
    for (size_t i = 0; i < parameters->count && count <= MAX_CASES; i++)
        count *= is_used[i] ? parameters->items[i].values.count : 1;
    if (cases->count + count > room) {
        error_set(error, "there are more cases than the limit of %d", MAX_CASES);
        return error_remedy(error, "sweep fewer values, or one parameter at a time");
    }
    for (size_t number = 0; number < count; number++) {
        struct command *filled = ARENA_PUSH(arena, cases->items, cases->count);
        *filled = *form;
        for (size_t i = 0, period = count; i < parameters->count; i++) {
            const struct strings *values = &parameters->items[i].values;
            if (is_used[i])
                pairs_add(arena, &filled->parameters, parameters->items[i].name,
                          values->items[number / (period /= values->count) % values->count]);
        }
        if (parameters->count > 0 && !fill_case(arena, form, filled, error))
            return false;
    }
    return true;
}

bool cases_expand(struct arena *arena, struct request *request, size_t sweep, size_t room,
                  struct error *error)
{
    struct commands typed = request->draft.cases;
    request->draft.cases = (struct commands){0};
    request->draft.selection.notes.arena = arena;
    if (!check_count(request->names, OPT_NAME, typed.count, error) ||
        !check_count(request->setups, OPT_SETUP, typed.count, error) ||
        !check_count(request->prepares, OPT_PREPARE, typed.count, error) ||
        !check_count(request->cleanups, OPT_CLEANUP, typed.count, error))
        return false;
    for (size_t i = 0; i < typed.count; i++) {
        struct command *form = &typed.items[i];
        form->name = item_for(request->names, i);
        form->setup = item_for(request->setups, i);
        form->prepare = item_for(request->prepares, i);
        form->cleanup = item_for(request->cleanups, i);
        form->sweep = sweep;
        if ((form->line && request->given[OPT_NO_SHELL] &&
             !split_line(arena, form, &request->draft.selection.notes, error)) ||
            !add_cases(arena, request, form, room, error))
            return false;
    }
    return true;
}

static bool is_used_by(struct commands cases, const char *text)
{
    struct arena scratch = {0};
    const char *name = arena_strndup(&scratch, text, value_key_length(text));
    bool is_used = false;
    for (size_t i = 0; i < cases.count && !is_used; i++)
        is_used = pairs_value(cases.items[i].parameters, name);
    arena_release(&scratch);
    return is_used;
}

bool cases_check_use(const struct arguments *arguments, struct commands cases, struct error *error)
{
    for (size_t i = 0; i < arguments->count; i++) {
        struct argument argument = arguments->items[i];
        if (argument.id != OPT_PARAM || is_used_by(cases, argument.text))
            continue;
        error_set(error, "nothing uses the parameter {%.*s}", (int)value_key_length(argument.text),
                  argument.text);
        error_remedy(error, "write that, with its braces, in the command, its name or a hook");
        return argument.origin && error_context(error, "%s", argument.origin);
    }
    return true;
}

bool cases_check_names(struct numbering *seen, struct commands cases, struct error *error)
{
    for (size_t i = 0; i < cases.count; i++) {
        const struct command *each = &cases.items[i];
        size_t known = seen->count;
        if (!each->name || (each->name[0] && numbering_add(seen, key_of_text(each->name)) == known))
            continue;
        error_set(error, each->name[0] ? "two cases are named '%s'" : "a case has no name%s",
                  each->name);
        if (each->parameters.count == 0)
            return error_remedy(error, "give each a name of its own");
        return error_remedy(error,
                            "put each parameter in the name, as {%s}, and give no value twice",
                            each->parameters.items[each->parameters.count - 1].key);
    }
    return true;
}
