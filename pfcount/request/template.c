#include "pfcount/request/template.h"

#include <string.h>

#include "pfcount/job/command.h"
#include "pfcount/request/values.h"

/* The name in the braces that begin at `at`, or NULL. */
static const char *name_at(struct arena *arena, const char *text, const char *at)
{
    size_t length = *at == '{' ? value_key_length(at + 1) : 0;
    if (length == 0 || at[1 + length] != '}' || (at > text && strchr("$\\", at[-1])))
        return NULL;
    return arena_strndup(arena, at + 1, length);
}

void template_names(struct arena *arena, const char *text, struct strings *names)
{
    for (const char *at = text; at && *at; at++) {
        const char *name = name_at(arena, text, at);
        if (name)
            strings_add(arena, names, name);
    }
}

struct shell_state {
    char quote; /* That is open, or 0. */
    bool is_escaped;
    bool is_lost; /* There has been something that follows other rules. */
};

static void shell_read(struct shell_state *shell, const char *line, const char *at)
{
    if (shell->is_escaped) {
        shell->is_escaped = false;
        return;
    }
    if (*at == shell->quote)
        shell->quote = '\0';
    else if (!shell->quote && (*at == '\'' || *at == '"'))
        shell->quote = *at;
    if (shell->quote == '\'')
        return;
    shell->is_escaped = *at == '\\';
    bool is_dollar = at[0] == '$' && at[1];
    size_t name = is_dollar && at[1] == '{' ? value_key_length(at + 2) : 0;
    bool expands = is_dollar && (at[1] == '[' || (at[1] == '{' && at[2 + name] != '}'));
    bool is_comment = at[0] == '#' && (at == line || strchr(" \t\n;&|()", at[-1]));
    bool is_special = shell->quote ? is_dollar && at[1] == '('
                                   : (is_dollar && at[1] == '\'') || is_comment ||
                                         strncmp(at, "<<", 2) == 0 || strncmp(at, "((", 2) == 0;
    shell->is_lost |= *at == '`' || expands || is_special;
}

static const char *quoted(struct arena *arena, const char *value, struct shell_state shell)
{
    const char *word = shell_word(arena, value);
    if (word == value)
        return value;
    if (shell.is_lost)
        return NULL;
    return shell.quote ? arena_printf(arena, "%c%s%c", shell.quote, word, shell.quote) : word;
}

static const char *fill(struct arena *arena, const char *text, struct pairs values, bool is_line,
                        struct error *error)
{
    struct arena scratch = {0};
    struct strings parts = {0};
    struct shell_state shell = {0};
    const char *rest = text;
    for (const char *at = text; rest && *at; at++) {
        const char *name = name_at(&scratch, text, at);
        const char *value = name ? pairs_value(values, name) : NULL;
        if (!value) {
            shell_read(&shell, text, at);
            continue;
        }
        strings_add(&scratch, &parts, arena_strndup(&scratch, rest, (size_t)(at - rest)));
        strings_add(&scratch, &parts, is_line ? quoted(&scratch, value, shell) : value);
        at += strlen(name) + 1;
        rest = parts.items[parts.count - 1] ? at + 1 : NULL;
        if (!rest) {
            error_set(error, "'%s' cannot be kept as one word at {%s} in: %s", value, name, text);
            error_remedy(error, "begin the line with v={%s}; and write \"$v\" there", name);
        }
    }
    strings_add(&scratch, &parts, rest);
    const char *filled = rest ? strings_join(arena, parts, "") : NULL;
    arena_release(&scratch);
    return filled;
}

const char *template_fill(struct arena *arena, const char *text, struct pairs values)
{
    return fill(arena, text, values, false, NULL);
}

const char *template_fill_line(struct arena *arena, const char *line, struct pairs values,
                               struct error *error)
{
    return fill(arena, line, values, true, error);
}

/* Copies one word. Gives what follows it, or NULL if a quote is left open. */
static const char *take_word(const char *at, char *word, char *sign)
{
    char quote = '\0';
    for (; *at && (quote || !strchr(" \t\n", *at)); at++) {
        if (*at == '\\' && at[1] && quote != '\'' && (!quote || strchr("\"\\$`", at[1]))) {
            *word++ = *++at;
        } else if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = (char)(quote ? '\0' : *at);
        } else {
            if (!quote && strchr("|&;<>$`", *at))
                *sign = *at;
            *word++ = *at;
        }
    }
    *word = '\0';
    return quote ? NULL : at;
}

bool template_split(struct arena *arena, const char *line, struct strings *words, char *sign,
                    struct error *error)
{
    char *room = arena_strdup(arena, line);
    for (const char *at = line; *(at += strspn(at, " \t\n")) && *at != '#';) {
        if (!(at = take_word(at, room, sign)))
            return error_set(error, "--no-shell: a quote is not closed in: %s", line);
        strings_add(arena, words, room);
        room += strlen(room) + 1;
    }
    return words->count > 0 || error_set(error, "--no-shell: the command is empty");
}
