#include "pfcount/request/arguments.h"

#include <getopt.h>
#include <string.h>

#include "base/text.h"
#include "pfcount/request/abbreviations.h"
#include "pfcount/request/habits.h"

/* getopt_long gives a short option's letter, and this plus its index for a long one. */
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
    if (!habit_remedy(name, reader->error))
        return false;
    return nearest.best[0] ? error_remedy(reader->error, "did you mean --%s?", nearest.best)
                           : error_remedy(reader->error, "see pfcount --help");
}

static const struct option_info *option_of(int code)
{
    return code >= LONG_OPTION ? &options[code - LONG_OPTION] : option_of_letter((char)code);
}

static bool bad_option(struct argv_reader *reader, int code, const char *word)
{
    if (code == ':')
        return error_set(reader->error, "%s needs an argument", word);
    if (optopt >= LONG_OPTION)
        return error_set(reader->error, "--%s takes no argument", option_of(optopt)->name);
    if (optopt == 0)
        return unknown_long_option(reader, word);
    error_set(reader->error, "unknown option '-%c'", optopt);
    const struct arguments *so_far = reader->arguments;
    bool follows_info = so_far->count > 0 && so_far->items[so_far->count - 1].id == OPT_HOST_INFO;
    return habit_remedy(follows_info ? "I" : (const char[]){(char)optopt, '\0'}, reader->error) &&
           error_remedy(reader->error, "see pfcount --help");
}

static const struct option *getopt_tables(struct arena *arena, char *letters)
{
    struct option *table = ARENA_NEW(arena, struct option, option_count + 1);
    letters = stpcpy(letters, "+:");
    for (size_t i = 0; i < option_count; i++) {
        const struct option_info *option = &options[i];
        bool optional = option->traits & MAY_OMIT_ARGUMENT;
        int has_arg = optional ? optional_argument : option->argument != NULL;
        /* Sharing a value lets a prefix of several of pfmon's names be an abbreviation. */
        int value = option->traits & IS_PFMONS ? table[i - 1].val : LONG_OPTION + (int)i;
        table[i] = (struct option){option->name, has_arg, NULL, value};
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

static void take_option(struct argv_reader *reader, const struct option_info *option,
                        const char *text)
{
    enum option_id id = option->id;
    reader->takes_files |= id == OPT_REPORT || id == OPT_HISTORY;
    if (id == OPT_LIST || id == OPT_LONG_LIST)
        reader->takes_pattern = !text;
    arguments_add(reader->arena, reader->arguments,
                  habit_translate(reader->arena, option, (struct argument){id, .text = text}));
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
            take_option(reader, option_of(code), optarg);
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
    arguments->has_dashes = strcmp(argv[optind - 1], "--") == 0;
    arguments->command = argv[optind] ? argv + optind : NULL;
    return true;
}
