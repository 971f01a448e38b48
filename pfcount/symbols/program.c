/* Foresees which files a program will load. Where it cannot be sure, it says so. */
#include "pfcount/symbols/symbols.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pfcount/symbols/elf_file.h"

struct closure {
    struct arena *arena;
    struct strings paths;      /* In the loader's order, which is breadth first. */
    const char *loader_folder; /* NULL for a static program. */
    bool open_ended;           /* It may load or run code that is not in these files. */
    bool forks;
    bool opaque; /* It is static and stripped, so nothing is known of what it calls. */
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

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void add_file(struct closure *closure, const char *path)
{
    closure->open_ended |= path == NULL;
    for (size_t i = 0; path && i < closure->paths.count; i++)
        if (strcmp(file_name(closure->paths.items[i]), file_name(path)) == 0)
            return;
    if (path)
        strings_add(closure->arena, &closure->paths, path);
}

struct survey {
    struct closure *closure;
    bool has_symbols;
};

static bool begins_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(name, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

/* A dynamic program imports what it calls. A static one defines that, and more for glibc's use. */
static void survey_symbol(void *context, const struct elf_symbol *symbol)
{
    static const char *const running[] = {"execl",  "execv", "fexecve", "posix_spawn",
                                          "system", "popen", "wordexp", NULL};
    static const char *const loading[] = {"dlopen", "dlmopen", NULL};
    static const char *const forking[] = {"fork", "vfork", "_Fork", "daemon", NULL};
    struct survey *survey = context;
    struct closure *closure = survey->closure;
    bool is_static = !closure->loader_folder;
    survey->has_symbols = true;
    if (symbol->defined != is_static)
        return;
    closure->open_ended |= begins_with_any(symbol->name, running) ||
                           (!is_static && begins_with_any(symbol->name, loading));
    closure->forks |= begins_with_any(symbol->name, forking) ||
                      (!is_static && strncmp(symbol->name, "clone", strlen("clone")) == 0);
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
    struct survey survey = {.closure = closure};
    elf_file_visit(&file, survey_symbol, &survey);
    elf_file_close(&file);
    closure->opaque |= !survey.has_symbols;
    for (size_t i = 0; i < linkage.needed.count; i++)
        add_file(closure, locate(closure, linkage.needed.items[i], path, linkage.search_path));
}

static struct closure closure_of(struct arena *arena, const char *program)
{
    struct closure closure = {arena, .open_ended = *or_empty(getenv("LD_PRELOAD")) != '\0'};
    add_file(&closure, program);
    return closure;
}

enum symbol_result symbol_find_in_program(struct arena *arena, const char *program,
                                          struct symbol_query *query, struct symbol_match *match,
                                          struct error *error)
{
    struct closure closure = closure_of(arena, program);
    for (size_t i = 0; i < closure.paths.count; i++) {
        enum symbol_result result = symbol_find(arena, closure.paths.items[i], query, match, error);
        if (result != SYMBOL_ABSENT)
            return result;
        add_needs(&closure, closure.paths.items[i]);
    }
    symbol_explain_absence(
        query,
        closure.paths.count > 1 ? arena_printf(arena, "%s or its libraries", program) : program,
        error);
    return closure.open_ended || closure.opaque ? SYMBOL_UNSURE : SYMBOL_ABSENT;
}

bool program_runs_alone(struct arena *arena, const char *program)
{
    struct closure closure = closure_of(arena, program);
    for (size_t i = 0; i < closure.paths.count && !closure.open_ended && !closure.forks; i++)
        add_needs(&closure, closure.paths.items[i]);
    return !closure.open_ended && !closure.forks;
}
