#include "pfcount/source/valgrind/stock/setup.h"

#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "pfcount/source/valgrind/conditions.h"
#include "pfcount/symbols/elf_file.h"
#include "pfcount/symbols/symbols.h"

enum {
    BRANCH_COSTS = COST(BC) | COST(BCM) | COST(BI) | COST(BIM),
    CACHE_COSTS = ~(COST(IR) | COST(CALLS) | BRANCH_COSTS) & (COST(CALLS) - 1),
};

struct words {
    struct arena *arena;
    struct strings *list;
};

static void add(struct words words, const char *word)
{
    strings_add(words.arena, words.list, word);
}

const char *setup_find_valgrind(struct arena *arena, struct error *error)
{
    struct outcome unused;
    const char *path = program_find(arena, "valgrind", &unused, error);
    if (!path) {
        error_set(error, "simulating needs Valgrind, which is not on PATH");
        error_remedy(error, "install it; on Debian: apt install valgrind");
        return NULL;
    }
    /* Debian's valgrind is a script that changes how the command loads and allocates. */
    const char *unwrapped = arena_printf(arena, "%s.bin", path);
    return access(unwrapped, X_OK) == 0 ? unwrapped : path;
}

static void add_function(struct words functions, const char *name)
{
    add(functions, arena_strndup(functions.arena, name, strcspn(name, "@")));
}

struct alias_search {
    const struct symbol_match *match;
    struct words functions;
};

static void add_if_alias(void *context, const struct elf_symbol *symbol)
{
    const struct alias_search *search = context;
    if (!symbol->defined || symbol->type != STT_FUNC || symbol->size == 0)
        return;
    for (size_t i = 0; i < search->match->count; i++)
        if (symbol->address == search->match->items[i].address)
            add_function(search->functions, symbol->name);
}

/* Valgrind reads a file's symbols only once its data has been mapped. */
static bool has_data(const struct elf_file *file)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) && segment.p_filesz > 0)
            return true;
    return false;
}

/* Valgrind knows a function by only one of the names at its address. */
static void add_aliases(struct words functions, const struct symbol_match *match)
{
    struct elf_file file;
    if (!elf_file_open(&file, match->path))
        return;
    if (has_data(&file))
        elf_file_visit(&file, add_if_alias, &(struct alias_search){match, functions});
    elf_file_close(&file);
}

static bool take_match(struct words functions, const char *typed, const struct symbol_match *match,
                       struct error *error)
{
    if (match->indirect) {
        error_set(error, "%s only picks the code that runs, which --simulate cannot follow", typed);
        return error_remedy(error, "name a function that calls it");
    }
    add_aliases(functions, match);
    if (functions.list->count > 0)
        return true;
    error_set(error, "Valgrind would not see %s as a function", typed);
    return error_remedy(error, "name a function's start; in assembly, give it .type and .size, and "
                               "the program some .data");
}

static bool take_unseen(struct words functions, const struct symbol_query *query,
                        struct error *error)
{
    if (!query->name || query->file || strpbrk(query->name, ":*?"))
        return error_remedy(error, "for code that a shell or dlopen loads, --simulate needs the "
                                   "plain or mangled name that nm prints");
    add_function(functions, query->name);
    return true;
}

bool setup_for_program(struct setup *setup, struct arena *arena, const char *program,
                       const char *function, struct error *error)
{
    /* cachegrind is several times faster, but doubles its counts at a fork and loses them at exec.
     */
    setup->by_callgrind = function || !program_runs_alone(arena, program);
    if (!function)
        return true;
    struct words functions = {arena, &setup->functions};
    struct symbol_query query = symbol_query_parse(arena, function, SYMBOL_CODE);
    struct symbol_match match = {0};
    if (query.file || query.version)
        setup->doubt = "callgrind counts every function of that name";
    enum symbol_result result = symbol_find_in_program(arena, program, &query, &match, error);
    setup->function_is_unsure = result == SYMBOL_UNSURE;
    if (result == SYMBOL_FOUND)
        return take_match(functions, function, &match, error);
    return setup->function_is_unsure && take_unseen(functions, &query, error);
}

/* Valgrind expands % in the name of a file. */
static const char *file_option(struct arena *arena, const char *option, const char *folder,
                               const char *prefix)
{
    char *escaped = arena_alloc(arena, 2 * strlen(folder) + 1, 1);
    for (char *end = escaped; *folder; folder++) {
        if (*folder == '%')
            *end++ = '%';
        *end++ = *folder;
    }
    return arena_printf(arena, "%s=%s/%s%%p", option, escaped, prefix);
}

static void add_simulators(struct words words, unsigned costs)
{
    add(words, costs & BRANCH_COSTS ? "--branch-sim=yes" : "--branch-sim=no");
    /* Otherwise the caches would be the host's. */
    add(words, "--I1=32768,8,64");
    add(words, "--D1=32768,8,64");
    add(words, "--LL=8388608,16,64");
    /* After the sizes, since in callgrind each of them switches the caches on. */
    add(words, costs & CACHE_COSTS ? "--cache-sim=yes" : "--cache-sim=no");
    /* Chasing counts instructions that a branch skips, and the optimiser drops unused loads. */
    add(words, "--vex-guest-chase=no");
    if (costs & CACHE_COSTS)
        add(words, "--vex-iropt-level=0");
}

static void add_callgrind(struct words words, const struct strings *functions)
{
    add(words, "--trace-children=yes");
    add(words, "--compress-strings=no");
    for (const struct wrapper *wrapper = profile_wrappers; wrapper->name; wrapper++)
        add(words, arena_printf(words.arena, "--dump-before=%s", wrapper->name));
    for (size_t i = 0; i < functions->count; i++) {
        add(words, arena_printf(words.arena, "--toggle-collect=%s", functions->items[i]));
        add(words, arena_printf(words.arena, "--toggle-collect=%s@*", functions->items[i]));
    }
}

const char *const *setup_command_line(const struct setup *setup, struct arena *arena,
                                      const char *folder, const char *const *command)
{
    /* A handler that resumes after a fault needs every register, or it may never end. */
    static const char *const always[] = {
        "--demangle=no", "--sigill-diagnostics=yes", "--trace-signals=yes",
        "--px-default=allregs-at-mem-access", "--px-file-backed=allregs-at-mem-access"};
    struct strings argv = conditions_options(arena, setup->valgrind);
    struct words words = {arena, &argv};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        add(words, always[i]);
    add(words, setup->by_callgrind ? "--tool=callgrind" : "--tool=cachegrind");
    add(words, file_option(arena, "--log-file", folder, LOG_PREFIX));
    add(words,
        file_option(arena, setup->by_callgrind ? "--callgrind-out-file" : "--cachegrind-out-file",
                    folder, PROFILE_PREFIX));
    add_simulators(words, setup->costs);
    if (setup->by_callgrind)
        add_callgrind(words, &setup->functions);
    add(words, "--");
    do
        add(words, *command);
    while (*command++);
    return argv.items;
}
