#include "pfcount/source/valgrind/conditions.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

/* Valgrind's descriptors lie just under the limit, and each fork copies the table up to them. */
enum {
    ROOMY_FILE_LIMIT = 1 << 16,
    MOST_FILE_LIMIT = 1 << 20,
};

static bool same_name(const char *a, const char *b)
{
    size_t length = strcspn(a, "=");
    return length == strcspn(b, "=") && strncmp(a, b, length) == 0;
}

static void set_variable(struct arena *arena, struct strings *variables, const char *variable)
{
    size_t i = 0;
    while (i < variables->count && !same_name(variables->items[i], variable))
        i++;
    if (i == variables->count)
        strings_add(arena, variables, variable);
    variables->items[i] = variable;
}

static struct strings fixed_variables(const struct source *source)
{
    static const char *const fixed[] = {"LANG=C.UTF-8", "PATH=/usr/local/bin:/usr/bin:/bin",
                                        "TZ=UTC0"};
    const struct strings *added = &source->simulator.added_variables;
    struct strings variables = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        strings_add(source->arena, &variables, fixed[i]);
    for (size_t i = 0; i < added->count; i++) {
        const char *typed = added->items[i];
        const char *own = getenv(typed);
        if (strchr(typed, '='))
            set_variable(source->arena, &variables, typed);
        else if (own)
            set_variable(source->arena, &variables,
                         arena_printf(source->arena, "%s=%s", typed, own));
        else
            notes_add(source->notes, "--env %s passes nothing on, since it is not set", typed);
    }
    strings_sort(&variables);
    return variables;
}

/* The stock tools would ask a server for each file's debug information. */
static struct strings given_variables(const struct source *source)
{
    struct strings variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (source->simulator.tool == SIMULATOR_OWN || !same_name(*variable, "DEBUGINFOD_URLS"))
            strings_add(source->arena, &variables, *variable);
    return variables;
}

/* FNV-1a of each, summed. A shell sets _ to the command that it runs, which is pfcount or a
 * wrapper. */
static void record_variables(struct source *source, struct strings variables)
{
    struct simulator *simulator = &source->simulator;
    uint64_t sum = 0;
    for (size_t i = 0; i < variables.count; i++) {
        if (same_name(variables.items[i], "_"))
            continue;
        uint64_t hash = UINT64_C(0xcbf29ce484222325);
        for (const char *byte = variables.items[i]; *byte; byte++)
            hash = (hash ^ (unsigned char)*byte) * UINT64_C(0x100000001b3);
        sum += hash;
        simulator->variable_count++;
        simulator->environment_bytes += strlen(variables.items[i]) + 1;
    }
    simulator->environment_digest = arena_printf(source->arena, "%08" PRIx64, sum >> 32);
}

static void record_shell(struct source *source)
{
    struct outcome outcome;
    struct error error;
    char real[PATH_MAX];
    const struct command *first = source->job->cases.items;
    const char *shell = first->line ? program_find(source->arena, "sh", &outcome, &error) : NULL;
    if (shell && realpath(shell, real))
        source->simulator.shell = arena_strdup(source->arena, basename(real));
}

char **conditions_environment(struct source *source)
{
    struct strings variables =
        source->simulator.is_reproducible ? fixed_variables(source) : given_variables(source);
    record_variables(source, variables);
    record_shell(source);
    strings_add(source->arena, &variables, NULL);
    return (char **)variables.items;
}

struct strings conditions_options(struct arena *arena, const char *program)
{
    static const char *const always[] = {"--command-line-only=yes", "--quiet", "--vgdb=no"};
    struct strings words = {0};
    struct rlimit stack = {0};
    getrlimit(RLIMIT_STACK, &stack);
    strings_add(arena, &words, program);
    for (size_t i = 0; i < COUNT_OF(always); i++)
        strings_add(arena, &words, always[i]);
#ifdef __aarch64__
    /* An interrupt would make an exclusive store fail, and the retry would be counted. */
    strings_add(arena, &words, "--sim-hints=fallback-llsc");
#endif
    strings_printf(arena, &words, STACK_OPTION "%" PRIu64, board_stack_size(stack.rlim_cur));
    return words;
}

uint32_t conditions_file_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return (uint32_t)MIN(limit.rlim_cur, MOST_FILE_LIMIT);
}

/* Valgrind lets no program raise its soft limit on open files, so it starts with a high one. */
bool conditions_start(const struct source *source, const char *const *argv, char **environment,
                      struct child *child, struct error *error)
{
    char **own = environ;
    environ = environment;
    bool is_started = child_start(source->launcher, argv, child, error);
    environ = own;
    struct rlimit limit = {0};
    if (is_started && getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = MIN(limit.rlim_max, MAX(conditions_file_limit(), ROOMY_FILE_LIMIT));
        prlimit(child->pid, RLIMIT_NOFILE, &limit, NULL);
    }
    return is_started;
}
