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

static struct strings texts_of(struct arena *arena, const struct command *form)
{
    const char *const others[] = {form->setup, form->prepare, form->cleanup, form->name};
    struct strings texts = {0};
    for (const char *const *word = form->argv; *word; word++)
        strings_add(arena, &texts, *word);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i])
            strings_add(arena, &texts, others[i]);
    return texts;
}

/* Marks the parameters that the form uses. Other braces in a command are its own, as in awk's. */
static bool find_uses(struct arena *arena, struct request *request, const struct command *form,
                      bool *is_used, struct error *error)
{
    struct strings names = {0};
    template_names(arena, form->name, &names);
    size_t in_name = names.count;
    struct strings texts = texts_of(arena, form);
    for (size_t i = 0; i < texts.count; i++)
        template_names(arena, texts.items[i], &names);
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
    for (const char *const *word = form->argv; *word; word++)
        template_names(&scratch, *word, &shown);
    bool is_shown = strings_have(shown, name);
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

/* With each parameter's longest value. */
static size_t filled_size(const struct command *form, struct parameters parameters)
{
    struct arena scratch = {0};
    struct strings texts = texts_of(&scratch, form);
    struct strings names = {0};
    size_t size = 0;
    for (size_t i = 0; i < texts.count; i++) {
        size += strlen(texts.items[i]);
        template_names(&scratch, texts.items[i], &names);
    }
    for (size_t i = 0; i < parameters.count; i++) {
        size_t longest = 0;
        for (size_t j = 0; j < parameters.items[i].values.count; j++)
            longest = MAX(longest, strlen(parameters.items[i].values.items[j]));
        for (size_t j = 0; j < names.count; j++)
            size += text_equal(names.items[j], parameters.items[i].name) ? longest : 0;
    }
    arena_release(&scratch);
    return size;
}

static bool take_room(struct expansion *expansion, size_t count, size_t size, struct error *error)
{
    expansion->cases += count;
    expansion->bytes += (uint64_t)MIN(count, MAX_CASES) * MIN(size, MAX_SWEPT_BYTES + 1);
    if (expansion->cases > MAX_CASES)
        error_set(error, "there are more cases than the limit of %d", MAX_CASES);
    else if (expansion->bytes > MAX_SWEPT_BYTES)
        error_set(error, "written out, the cases are larger than the limit of %d MiB",
                  MAX_SWEPT_BYTES >> 20);
    else
        return true;
    return error_remedy(error, "sweep fewer values, or one parameter at a time");
}

/* The last parameter changes fastest. */
static bool add_cases(struct arena *arena, struct request *request, const struct command *form,
                      struct expansion *expansion, struct error *error)
{
    const struct parameters *parameters = &request->parameters;
    struct commands *cases = &request->draft.cases;
    bool is_used[MAX_PARAMETERS] = {0};
    size_t count = 1;
    if ((form->name || parameters->count > 0) && !find_uses(arena, request, form, is_used, error))
        return false;
    for (size_t i = 0; i < parameters->count && count <= MAX_CASES; i++)
        count *= is_used[i] ? parameters->items[i].values.count : 1;
    if (!take_room(expansion, count, parameters->count > 0 ? filled_size(form, *parameters) : 0,
                   error))
        return false;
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

/* A parameter above a suite's first case is read again for each. */
static bool take_values(struct expansion *expansion, struct parameters parameters,
                        struct error *error)
{
    for (size_t i = 0; i < parameters.count; i++)
        expansion->values += parameters.items[i].values.count;
    if (expansion->values <= MAX_SWEPT_VALUES)
        return true;
    error_set(error, "over all cases, the parameters have more values than the limit of %d",
              MAX_SWEPT_VALUES);
    return error_remedy(error, "move each param under the cases that use it");
}

bool cases_expand(struct arena *arena, struct request *request, size_t sweep,
                  struct expansion *expansion, struct error *error)
{
    struct commands typed = request->draft.cases;
    request->draft.cases = (struct commands){0};
    request->draft.selection.notes.arena = arena;
    if (!take_values(expansion, request->parameters, error) ||
        !check_count(request->names, OPT_NAME, typed.count, error) ||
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
            !add_cases(arena, request, form, expansion, error))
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
