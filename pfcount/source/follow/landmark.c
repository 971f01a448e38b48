#include "pfcount/source/follow/landmark.h"

#include <limits.h>
#include <linux/hw_breakpoint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "pfcount/source/launch/launcher.h"
#include "pfcount/symbols/elf_file.h"
#include "pfcount/symbols/rust_name.h"

struct file_answer {
    struct stat file;
    enum symbol_result result;
    struct symbol_match match;
    const char *problem;
};

static void add_landmark(struct landmarks *landmarks, const char *typed, enum symbol_kind kind,
                         const struct event *event)
{
    struct landmark *landmark = ARENA_PUSH(landmarks->arena, landmarks->items, landmarks->count);
    if (typed)
        landmark->query = symbol_query_parse(landmarks->arena, typed, kind);
    landmark->event = event;
}

struct landmarks landmarks_make(struct arena *arena, const struct triggers *trigger,
                                const struct events *events, struct notes *notes)
{
    struct landmarks landmarks = {.arena = arena, .notes = notes};
    add_landmark(&landmarks, trigger->start, trigger->start_is_data ? SYMBOL_DATA : SYMBOL_CODE,
                 NULL);
    add_landmark(&landmarks, trigger->stop, trigger->stop_is_data ? SYMBOL_DATA : SYMBOL_CODE,
                 NULL);
    for (size_t i = 0; i < events->count; i++) {
        const struct event *event = &events->items[i];
        if (!event->symbol)
            continue;
        bool is_code = event->encodings->breakpoint_type == HW_BREAKPOINT_X;
        add_landmark(&landmarks, event->symbol, is_code ? SYMBOL_CODE : SYMBOL_DATA, event);
    }
    landmarks.first_function = landmarks.count;
    for (size_t i = 0; i < trigger->functions.count; i++) {
        add_landmark(&landmarks, trigger->functions.items[i], SYMBOL_CODE, NULL);
        landmarks.items[landmarks.count - 1].is_pattern =
            symbol_is_pattern(trigger->functions.items[i]);
    }
    return landmarks;
}

bool landmarks_have_events(const struct landmarks *landmarks)
{
    return landmarks->first_function > FIRST_EVENT_LANDMARK;
}

bool landmarks_any(const struct landmarks *landmarks)
{
    return landmarks->count > FIRST_EVENT_LANDMARK ||
           landmarks->items[LANDMARK_START].query.typed ||
           landmarks->items[LANDMARK_STOP].query.typed;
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

static bool check_entries(const struct landmarks *landmarks, const struct landmark *landmark,
                          const struct symbol_match *match, struct error *error)
{
    if (landmarks->are_simulated && match->indirect) {
        error_set(error, "%s only picks the code that runs, which --simulate cannot follow",
                  landmark->query.typed);
        return error_remedy(error,
                            "name a function that calls it, or the code that --by-function shows");
    }
    if (landmarks->are_simulated || landmark->event || match->count <= MAX_ENTRIES)
        return true;
    error_set(error, "'%s' has %zu compiled copies in %s, and only %d can be watched",
              landmark->query.typed, match->count, match->path, MAX_ENTRIES);
    return error_remedy(error, "name one of them, as in %s", match->items[1].name);
}

static bool check_landmark(const struct landmarks *landmarks, struct landmark *landmark,
                           const struct command *command, const char *program, struct error *error)
{
    struct arena *arena = landmarks->arena;
    struct symbol_query *query = &landmark->query;
    if (!query->name && !query->file && !tie_address(arena, query, command, program, error))
        return false;
    if (command->line || landmark->is_pattern)
        return true;
    char real[PATH_MAX];
    if (query->file && realpath(program, real))
        program = arena_strdup(arena, real);
    struct symbol_match match;
    enum symbol_result result = symbol_find_in_program(arena, program, query, &match, error);
    if (result != SYMBOL_FOUND)
        return result == SYMBOL_UNSURE;
    landmark->most_entries = MAX(landmark->most_entries, match.count);
    return check_entries(landmarks, landmark, &match, error);
}

bool landmarks_check(struct landmarks *landmarks, const struct command *command,
                     struct error *error)
{
    struct outcome outcome = {0};
    const char *program = program_find(landmarks->arena, command->argv[0], &outcome, error);
    /* A missing program is for the run to report, with its own status. */
    for (size_t i = 0; program && i < landmarks->count; i++)
        if (landmarks->items[i].query.typed &&
            !check_landmark(landmarks, &landmarks->items[i], command, program, error))
            return false;
    return true;
}

void landmarks_begin_run(struct landmarks *landmarks, size_t function_set, const struct plan *plan,
                         size_t run)
{
    for (size_t i = 0; i < landmarks->count; i++) {
        struct landmark *landmark = &landmarks->items[i];
        landmark->found = landmark->reached = false;
        landmark->problem = landmark->flaw = NULL;
        landmark->is_watched =
            landmark->query.typed && !landmark->event &&
            (i < landmarks->first_function || landmark->function_set == function_set);
    }
    for (size_t i = 0; i < plan->group_count; i++) {
        const struct plan_group *group = &plan->groups[i];
        for (size_t j = 0; group_is_in_run(group, run) && j < group->members.count; j++)
            if (group->members.items[j]->symbol)
                landmarks->items[landmarks_index_of(landmarks, group->members.items[j])]
                    .is_watched = true;
    }
}

size_t landmarks_index_of(const struct landmarks *landmarks, const struct event *event)
{
    for (size_t i = FIRST_EVENT_LANDMARK; i < landmarks->count; i++)
        if (landmarks->items[i].event == event)
            return i;
    return 0;
}

/* --prepare may rebuild a program between runs. */
static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

void landmark_share_code(struct landmarks *landmarks, struct landmark *landmark,
                         struct strings others)
{
    if (others.count == 0)
        return;
    const char *names = strings_join(landmarks->arena, others, ", ");
    landmark->doubt = arena_printf(landmarks->arena, "its code is also that of %s", names);
    notes_add(landmarks->notes, "'%s' shares its code with %s, whose calls are counted too",
              landmark->query.typed, names);
}

static void note_caveats(struct landmarks *landmarks, struct landmark *landmark,
                         const struct symbol_match *match)
{
    landmark->is_go |= match->is_go;
    landmark->makes_contexts |= match->makes_contexts;
    landmark_share_code(landmarks, landmark, match->sharers);
    if (match->count > 0 && match->items->name && landmark->query.kind == SYMBOL_CODE &&
        name_is_rust(match->items->name))
        notes_add(landmarks->notes,
                  "if another function has the same code as '%s', rustc has merged the two "
                  "without a trace, and its calls are counted too",
                  landmark->query.typed);
    if (landmarks->are_simulated)
        return;
    if (match->indirect)
        notes_add(landmarks->notes,
                  "'%s' is an indirect function, whose code may serve other names too",
                  landmark->query.typed);
    if (landmark->event && match->count > 1)
        notes_add(landmarks->notes, "%s watches only %s, of %zu compiled copies",
                  landmark->event->name, match->items[0].name, match->count);
}

static enum symbol_result search(struct arena *arena, struct landmark *landmark, const char *path,
                                 struct symbol_match *match, struct error *error)
{
    if (!landmark->is_pattern)
        return symbol_find(arena, path, &landmark->query, match, error);
    *match = symbol_find_all(arena, path, &landmark->query);
    return match->count > 0 ? SYMBOL_FOUND : SYMBOL_ABSENT;
}

static struct file_answer *look_up(struct landmarks *landmarks, struct landmark *landmark,
                                   const char *path, const struct stat *file)
{
    for (size_t i = 0; i < landmark->lookup_count; i++)
        if (is_same_file(&landmark->lookups[i].file, file))
            return &landmark->lookups[i];
    struct arena *arena = landmarks->arena;
    struct file_answer *lookup = ARENA_PUSH(arena, landmark->lookups, landmark->lookup_count);
    struct error error;
    lookup->file = *file;
    lookup->result = search(arena, landmark, arena_strdup(arena, path), &lookup->match, &error);
    if (lookup->result == SYMBOL_FOUND &&
        !check_entries(landmarks, landmark, &lookup->match, &error))
        lookup->result = SYMBOL_UNUSABLE;
    if (lookup->result == SYMBOL_UNUSABLE)
        lookup->problem = error_text(arena, &error);
    else
        note_caveats(landmarks, landmark, &lookup->match);
    return lookup;
}

const struct symbol_match *landmarks_find(struct landmarks *landmarks, struct landmark *landmark,
                                          const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return NULL;
    const struct file_answer *lookup = look_up(landmarks, landmark, path, &file);
    if (lookup->problem)
        landmark->problem = lookup->problem;
    return lookup->result == SYMBOL_FOUND ? &lookup->match : NULL;
}

bool landmark_explain_miss(const struct landmark *landmark, struct error *error)
{
    if (landmark->problem)
        return error_set(error, "%s", landmark->problem);
    return symbol_explain_absence(&landmark->query, "any program or library that the command ran",
                                  error);
}

static void note_unreached(const struct landmarks *landmarks, size_t index)
{
    const char *name = landmarks->items[index].query.typed;
    if (index >= landmarks->first_function)
        notes_add(landmarks->notes,
                  "'%s' was never called; a call that was inlined, or began before the count, "
                  "cannot be seen",
                  name);
    else
        notes_add(landmarks->notes, "the trigger at '%s' never fired", name);
}

/* A command that failed has its own status to give, and may not have got as far as the symbol. */
bool landmarks_settle(struct landmarks *landmarks, const struct outcome *outcome,
                      struct error *error)
{
    for (size_t i = 0; i < landmarks->count; i++) {
        struct landmark *landmark = &landmarks->items[i];
        if (landmark->found && !landmark->reached && !landmark->event)
            note_unreached(landmarks, i);
        if (landmark->found && landmark->problem) {
            landmark->flaw = "a file was passed over";
            notes_add(landmarks->notes, "a file was passed over: %s", landmark->problem);
        }
        if (landmark->found || !landmark->is_watched)
            continue;
        landmark_explain_miss(landmark, error);
        if (!landmark->event && outcome->exit_status == 0)
            return false;
        notes_add(landmarks->notes, "%s", error_text(landmarks->arena, error));
    }
    return true;
}

void note_escaped_tasks(struct notes *notes, const char *function)
{
    notes_add(notes,
              "'%s' started a thread or a program, whose work is left out; --function-children "
              "counts it",
              function);
}

bool landmark_is_private_to_loader(const struct landmark *landmark, const char *path)
{
    const struct symbol_query *query = &landmark->query;
    return text_begins(basename(path), "ld-linux") && query->name && !query->file &&
           !text_begins(query->name, "_dl_") && !text_begins(query->name, "__tls_");
}
