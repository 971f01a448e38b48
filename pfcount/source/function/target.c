#include "pfcount/source/function/target.h"

#include <limits.h>
#include <linux/hw_breakpoint.h>
#include <stdlib.h>
#include <string.h>

#include "libevents/symbols_elf.h"
#include "pfcount/source/launch/launcher.h"

struct lookup {
    struct stat file;
    enum symbol_result result;
    struct symbol_match match;
    const char *problem;
};

static void add_target(struct targets *targets, const char *typed, enum symbol_kind kind,
                       const struct event *event)
{
    struct target *target = ARENA_PUSH(targets->arena, targets->items, targets->count);
    if (typed)
        target->query = symbol_query_parse(targets->arena, typed, kind);
    target->event = event;
}

struct targets targets_make(struct arena *arena, const struct trigger_request *trigger,
                            const struct events *events, struct notes *notes)
{
    struct targets targets = {.arena = arena, .notes = notes};
    add_target(&targets, trigger->function ? trigger->function : trigger->start, SYMBOL_CODE, NULL);
    add_target(&targets, trigger->stop, SYMBOL_CODE, NULL);
    for (size_t i = 0; i < events->count; i++) {
        const struct event *event = &events->items[i];
        if (!event->symbol)
            continue;
        bool is_code = event->encodings->breakpoint_type == HW_BREAKPOINT_X;
        add_target(&targets, event->symbol, is_code ? SYMBOL_CODE : SYMBOL_DATA, event);
    }
    return targets;
}

static bool is_elf(const char *path)
{
    struct elf_file file;
    bool opened = elf_file_open(&file, path);
    elf_file_close(&file);
    return opened;
}

/* An address means nothing in the other programs that a command may run. */
static bool tie_address(struct arena *arena, struct symbol_query *query,
                        const struct command *command, const char *program, struct error *error)
{
    char real[PATH_MAX];
    if (command->line || !is_elf(program) || !realpath(program, real)) {
        error_set(error, "the address %s could be in any program that the command runs",
                  query->typed);
        return error_remedy(error, "say which, as in PROGRAM:%s", query->typed);
    }
    query->file = arena_strdup(arena, basename(real));
    return true;
}

static bool check_entries(const struct target *target, const struct symbol_match *match,
                          struct error *error)
{
    if (target->event || match->count <= MAX_ENTRIES)
        return true;
    error_set(error, "'%s' has %zu compiled copies in %s, and only %d can be watched",
              target->query.typed, match->count, match->path, MAX_ENTRIES);
    return error_remedy(error, "name one of them, as in %s", match->items[1].name);
}

static bool check_target(struct arena *arena, struct target *target, const struct command *command,
                         const char *program, struct error *error)
{
    struct symbol_query *query = &target->query;
    if (!query->name && !query->file && !tie_address(arena, query, command, program, error))
        return false;
    if (command->line)
        return true;
    char real[PATH_MAX];
    if (query->file && realpath(program, real))
        program = arena_strdup(arena, real);
    struct symbol_match match;
    enum symbol_result result = symbol_find_in_program(arena, program, query, &match, error);
    return result == SYMBOL_FOUND ? check_entries(target, &match, error) : result == SYMBOL_UNSURE;
}

bool targets_check(struct targets *targets, const struct command *command, struct error *error)
{
    struct outcome outcome = {0};
    const char *program = program_find(targets->arena, command->argv[0], &outcome, error);
    /* A missing program is for the run to report, with its own status. */
    for (size_t i = 0; program && i < targets->count; i++)
        if (targets->items[i].query.typed &&
            !check_target(targets->arena, &targets->items[i], command, program, error))
            return false;
    return true;
}

void targets_begin_run(struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++) {
        struct target *target = &targets->items[i];
        target->found = target->reached = false;
        target->problem = NULL;
    }
}

size_t targets_index_of(const struct targets *targets, const struct event *event)
{
    for (size_t i = FIRST_EVENT_TARGET; i < targets->count; i++)
        if (targets->items[i].event == event)
            return i;
    return 0;
}

/* --prepare may rebuild a program between runs. */
static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static void note_caveats(struct notes *notes, const struct target *target,
                         const struct symbol_match *match)
{
    if (match->indirect)
        notes_add(notes, "'%s' is an indirect function, whose code may serve other names too",
                  target->query.typed);
    if (target->event && match->count > 1)
        notes_add(notes, "%s watches only %s, of %zu compiled copies", target->event->name,
                  match->items[0].name, match->count);
}

static struct lookup *look_up(struct targets *targets, struct target *target, const char *path,
                              const struct stat *file)
{
    for (size_t i = 0; i < target->lookup_count; i++)
        if (is_same_file(&target->lookups[i].file, file))
            return &target->lookups[i];
    struct arena *arena = targets->arena;
    struct lookup *lookup = ARENA_PUSH(arena, target->lookups, target->lookup_count);
    struct error error;
    lookup->file = *file;
    lookup->result =
        symbol_find(arena, arena_strdup(arena, path), &target->query, &lookup->match, &error);
    if (lookup->result == SYMBOL_FOUND && !check_entries(target, &lookup->match, &error))
        lookup->result = SYMBOL_UNUSABLE;
    if (lookup->result == SYMBOL_UNUSABLE)
        lookup->problem = error_text(arena, &error);
    else
        note_caveats(targets->notes, target, &lookup->match);
    return lookup;
}

const struct symbol_match *targets_find(struct targets *targets, struct target *target,
                                        const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return NULL;
    const struct lookup *lookup = look_up(targets, target, path, &file);
    if (lookup->problem)
        target->problem = lookup->problem;
    return lookup->result == SYMBOL_FOUND ? &lookup->match : NULL;
}

bool target_explain_miss(const struct target *target, struct error *error)
{
    if (target->problem)
        return error_set(error, "%s", target->problem);
    return symbol_explain_absence(&target->query, "any program or library that the command ran",
                                  error);
}
