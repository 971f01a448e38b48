#include "pfcount/request/arguments.h"

#include <getopt.h>
#include <string.h>

#include "base/text.h"
#include "pfcount/request/abbreviations.h"

/* getopt_long gives a short option's letter, and this plus its id for a long one. */
enum {
    LONG_OPTION = 256
};

struct argv_reader {
    struct arena *arena;
    struct arguments *arguments;
    struct error *error;
    bool takes_files, takes_pattern;
};

void arguments_add(struct arena *arena, struct arguments *arguments, struct argument argument)
{
    *ARENA_PUSH(arena, arguments->items, arguments->count) = argument;
}

static bool unknown_long_option(struct argv_reader *reader, const char *word)
{
    const char *name = arena_strndup(reader->arena, word + 2, strcspn(word + 2, "="));
    struct nearest nearest = {.typed = name};
    struct strings matches = {0};
    for (size_t i = 0; i < option_count; i++) {
        nearest_offer(&nearest, options[i].name);
        if (strncmp(options[i].name, name, strlen(name)) == 0)
            strings_add(reader->arena, &matches, options[i].name);
    }
    if (matches.count > 1)
        return error_set(reader->error, "'--%s' is ambiguous: it may be --%s", name,
                         strings_join(reader->arena, matches, " or --"));
    error_set(reader->error, "unknown option '--%s'", name);
    return nearest.best[0] ? error_remedy(reader->error, "did you mean --%s?", nearest.best)
                           : error_remedy(reader->error, "see pfcount --help");
}

static enum option_id id_of(int code)
{
    if (code >= LONG_OPTION)
        return (enum option_id)(code - LONG_OPTION);
    const struct option_info *option = options;
    while (!strchr(option->letters, code))
        option++;
    return option->id;
}

static bool bad_option(struct argv_reader *reader, int code, const char *word)
{
    if (code == ':')
        return error_set(reader->error, "%s needs an argument", word);
    if (optopt >= LONG_OPTION)
        return error_set(reader->error, "--%s takes no argument", option_name(id_of(optopt)));
    if (optopt == 0)
        return unknown_long_option(reader, word);
    error_set(reader->error, "unknown option '-%c'", optopt);
    return error_remedy(reader->error, "see pfcount --help");
}

static const struct option *getopt_tables(struct arena *arena, char *letters)
{
    struct option *table = ARENA_NEW(arena, struct option, option_count + 1);
    letters = stpcpy(letters, "+:");
    for (size_t i = 0; i < option_count; i++) {
        const struct option_info *option = &options[i];
        bool optional = option_has_optional_argument(option->id);
        int has_arg = optional ? optional_argument : option->argument != NULL;
        table[i] = (struct option){option->name, has_arg, NULL, LONG_OPTION + (int)option->id};
        for (const char *letter = option->letters; *letter; letter++) {
            *letters++ = *letter;
            letters = stpcpy(letters, optional ? "::" : has_arg ? ":" : "");
        }
    }
    return table;
}

/* Files and patterns, unlike a command, may have more options after them. */
static bool take_word(struct argv_reader *reader, const char *word)
{
    if (!reader->takes_files && !reader->takes_pattern)
        return false;
    reader->takes_pattern = false;
    strings_add(reader->arena, &reader->arguments->operands, word);
    return true;
}

static void take_option(struct argv_reader *reader, enum option_id id, const char *text)
{
    reader->takes_files |= id == OPT_REPORT || id == OPT_HISTORY;
    if (id == OPT_LIST || id == OPT_LONG_LIST)
        reader->takes_pattern = !text;
    arguments_add(reader->arena, reader->arguments, (struct argument){id, .text = text});
}

static bool read_options(struct argv_reader *reader, int argc, char **argv)
{
    char letters[4 * OPTION_IDS];
    const struct option *table = getopt_tables(reader->arena, letters);
    optind = 0;
    for (;;) {
        int next = optind > 0 ? optind : 1;
        char *expanded = next < argc ? abbreviation_expand(reader->arena, argv[next]) : NULL;
        if (expanded)
            argv[next] = expanded;
        int code = getopt_long(argc, argv, letters, table, NULL);
        if (code == '?' || code == ':')
            return bad_option(reader, code, argv[optind - 1]);
        if (code != -1) {
            take_option(reader, id_of(code), optarg);
            continue;
        }
        bool options_ended = strcmp(argv[optind - 1], "--") == 0;
        if (optind == argc || !take_word(reader, argv[optind]))
            return true;
        optind++;
        while (options_ended && optind < argc && take_word(reader, argv[optind]))
            optind++;
        if (options_ended)
            return true;
    }
}

bool arguments_read(struct arena *arena, int argc, char **argv, struct arguments *arguments,
                    struct error *error)
{
    *arguments = (struct arguments){0};
    if (!read_options(&(struct argv_reader){arena, arguments, .error = error}, argc, argv))
        return false;
    arguments->command = argv[optind] ? argv + optind : NULL;
    return true;
}
