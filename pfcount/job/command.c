#include "pfcount/job/command.h"

#include <string.h>

#include "base/strings.h"
#include "base/text.h"

struct command shell_command(struct arena *arena, const char *line)
{
    const char **argv = ARENA_NEW(arena, const char *, 4);
    argv[0] = "sh";
    argv[1] = "-c";
    argv[2] = line;
    return (struct command){.argv = argv, .line = line};
}

struct command command_copy(struct arena *arena, const struct command *command)
{
    struct strings words = {0};
    for (const char *const *word = command->argv; *word; word++)
        strings_add(arena, &words, arena_strdup(arena, *word));
    strings_add(arena, &words, NULL);
    return (struct command){words.items, text_copy(arena, command->line),
                            text_copy(arena, command->name), pairs_copy(arena, command->parameters),
                            .sweep = command->sweep};
}

bool commands_equal(const struct command *a, const struct command *b)
{
    if (a->line && b->line)
        return strcmp(a->line, b->line) == 0;
    size_t i = 0;
    while (a->argv[i] && text_equal(a->argv[i], b->argv[i]))
        i++;
    return !a->argv[i] && !b->argv[i];
}

const char *shell_word(struct arena *arena, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789%+,-./:=@_";
    if (*word && !word[strspn(word, plain)])
        return word;
    char *quoted = arena_alloc(arena, strlen(word) + 1, strlen("'\\''"));
    char *end = stpcpy(quoted, "'");
    for (; *word; word++)
        end = *word == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, word, 1);
    *end = '\'';
    return quoted;
}

const char *command_text(struct arena *arena, const struct command *command)
{
    if (command->line)
        return command->line;
    struct strings words = {0};
    for (const char *const *word = command->argv; *word; word++)
        strings_add(arena, &words, shell_word(arena, *word));
    return strings_join(arena, words, " ");
}

const char *command_name(struct arena *arena, const struct command *command)
{
    return command->name ? command->name : command_text(arena, command);
}
