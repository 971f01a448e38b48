/* Foresees which files a program will load. Where it cannot be sure, it says so. */
#include "libevents/symbols.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "libevents/symbols_elf.h"

struct closure {
    struct arena *arena;
    const char **paths; /* In the loader's order, which is breadth first. */
    size_t count;
    const char *loader_folder;
    bool open_ended;
};

static const char *real_folder(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return arena_strdup(arena, realpath(path, real) ? dirname(real) : ".");
}

static const char *expand_origin(struct arena *arena, const char *folder, const char *origin)
{
    static const char *const spellings[] = {"$ORIGIN", "${ORIGIN}"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text_begins(folder, spellings[i]))
            return arena_printf(arena, "%s%s", origin, folder + strlen(spellings[i]));
    return folder;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *locate(const struct closure *closure, const char *name, const char *user,
                          const char *search_path)
{
    struct arena *arena = closure->arena;
    if (strchr(name, '/'))
        return name;
    char *folders = arena_printf(arena, "%s:%s:/usr/local/lib:%s:/usr/lib64:/usr/lib:/lib",
                                 or_empty(getenv("LD_LIBRARY_PATH")), or_empty(search_path),
                                 or_empty(closure->loader_folder));
    const char *origin = real_folder(arena, user);
    for (const char *folder; (folder = strtok_r(folders, ":", &folders));) {
        const char *path = arena_printf(arena, "%s/%s", expand_origin(arena, folder, origin), name);
        if (access(path, R_OK) == 0)
            return path;
    }
    return NULL;
}

static void add_file(struct closure *closure, const char *path)
{
    closure->open_ended |= path == NULL;
    for (size_t i = 0; path && i < closure->count; i++)
        if (strcmp(strrchr(closure->paths[i], '/') ?: "", strrchr(path, '/') ?: path) == 0)
            return;
    if (path)
        *ARENA_PUSH(closure->arena, closure->paths, closure->count) = path;
}

struct survey {
    bool is_static;
    bool has_symbols;
    bool reaches_other_code;
};

static void survey_symbol(void *context, const struct elf_symbol *symbol)
{
    static const char *const prefixes[] = {"execl",  "execv", "fexecve", "posix_spawn",
                                           "system", "popen", "dlopen",  "dlmopen"};
    struct survey *survey = context;
    survey->has_symbols = true;
    if (symbol->defined != survey->is_static)
        return;
    /* A static glibc always holds dlopen, for its own use. */
    for (size_t i = 0; i < COUNT_OF(prefixes) - (survey->is_static ? 2 : 0); i++)
        if (strncmp(symbol->name, prefixes[i], strlen(prefixes[i])) == 0)
            survey->reaches_other_code = true;
}

static void add_needs(struct closure *closure, const char *path)
{
    struct elf_file file;
    if (!elf_file_open(&file, path)) {
        closure->open_ended = true;
        return;
    }
    struct elf_linkage linkage = elf_file_linkage(closure->arena, &file);
    if (linkage.interpreter && !closure->loader_folder)
        closure->loader_folder = real_folder(closure->arena, linkage.interpreter);
    struct survey survey = {.is_static = !closure->loader_folder};
    elf_file_visit(&file, survey_symbol, &survey);
    elf_file_close(&file);
    closure->open_ended |= survey.reaches_other_code || !survey.has_symbols;
    for (size_t i = 0; i < linkage.needed_count; i++)
        add_file(closure, locate(closure, linkage.needed[i], path, linkage.search_path));
}

enum symbol_result symbol_find_in_program(struct arena *arena, const char *program,
                                          struct symbol_query *query, struct symbol_match *match,
                                          struct error *error)
{
    struct closure closure = {arena, .open_ended = *or_empty(getenv("LD_PRELOAD")) != '\0'};
    add_file(&closure, program);
    for (size_t i = 0; i < closure.count; i++) {
        enum symbol_result result = symbol_find(arena, closure.paths[i], query, match, error);
        if (result != SYMBOL_ABSENT)
            return result;
        add_needs(&closure, closure.paths[i]);
    }
    symbol_explain_absence(
        query, closure.count > 1 ? arena_printf(arena, "%s or its libraries", program) : program,
        error);
    return closure.open_ended ? SYMBOL_UNSURE : SYMBOL_ABSENT;
}
