#include "pfcount/result/likeness.h"

#include "base/text.h"

const char *likeness_of_namesakes(struct arena *arena, const struct measure *ours,
                                  const struct measure *theirs)
{
    return arena_printf(arena, "the baseline counted %s %s, and this result %s", theirs->label,
                        measure_difference(arena, theirs, ours),
                        measure_difference(arena, ours, theirs));
}

static void note_difference(struct notes *notes, const char *what, const char *theirs,
                            const char *ours)
{
    if (!text_agrees(theirs, ours))
        notes_add(notes, "the baseline's %s is '%s', not '%s'", what, theirs, ours);
}

static void note_commands(const struct matchup *matchup, struct arena *scratch)
{
    const struct result *result = matchup->result;
    const struct result *baseline = matchup->reference;
    for (size_t i = 0; baseline->case_count > 0 && i < result->case_count; i++) {
        const struct command *ours = &result->cases[i].command;
        const struct command *theirs = &baseline->cases[matchup->cases[i]].command;
        if (commands_equal(ours, theirs))
            continue;
        if (baseline->case_count > 1)
            notes_add(result->notes,
                      "the baseline has no command '%s', so that is held against '%s' by position",
                      command_text(scratch, ours), command_text(scratch, theirs));
        else
            notes_add(result->notes, "the baseline's command is '%s'%s, not '%s'",
                      command_text(scratch, theirs),
                      !theirs->line == !ours->line ? ""
                      : theirs->line               ? " in a shell"
                                                   : " without a shell",
                      command_text(scratch, ours));
    }
}

static void note_formulas(const struct matchup *matchup, struct arena *scratch)
{
    const struct measures *measures = &matchup->result->measures;
    for (size_t i = 0; i < measures->count; i++) {
        const struct measure *theirs = matchup->measures[i].same;
        if (measures->items[i]->metric && theirs && theirs->metric)
            note_difference(matchup->result->notes, measures->items[i]->label,
                            metric_written_out(scratch, theirs->metric),
                            metric_written_out(scratch, measures->items[i]->metric));
    }
}

static void note_cpu(const struct result *result, const struct result *baseline,
                     struct arena *scratch)
{
    const char *ours = host_cpu_words(scratch, &result->host);
    const char *theirs = host_cpu_words(scratch, &baseline->host);
    if (!hosts_have_one_cpu_model(&baseline->host, &result->host))
        note_difference(result->notes, "CPU", theirs, ours);
    else if (ours && !theirs && result_has_source(result, "live"))
        notes_add(result->notes, "the baseline does not say which CPU it is from; a new one would");
}

void likeness_note(const struct matchup *matchup)
{
    const struct result *result = matchup->result;
    const struct result *baseline = matchup->reference;
    struct arena scratch = {0};
    if (result->scope.target != TARGET_FILE && baseline->scope.target != TARGET_FILE &&
        !scopes_agree(&baseline->scope, &result->scope))
        note_difference(result->notes, "scope", scope_full_words(&scratch, &baseline->scope),
                        scope_full_words(&scratch, &result->scope));
    for (size_t i = 0; i < baseline->case_count; i++)
        if (baseline->cases[i].failed_runs > 0)
            notes_add(result->notes, "the baseline's counts include runs that failed");
    note_formulas(matchup, &scratch);
    if (result_has_source(result, baseline->source)) {
        note_difference(result->notes, "model", baseline->model, result->model);
        note_difference(result->notes, "simulator", simulator_words(&scratch, &baseline->simulator),
                        simulator_words(&scratch, &result->simulator));
        note_difference(result->notes, "Valgrind", baseline->simulator.valgrind,
                        result->simulator.valgrind);
        if (result->scope.target != TARGET_FILE && !result->simulator.is_reproducible)
            note_cpu(result, baseline, &scratch);
        note_commands(matchup, &scratch);
    }
    arena_release(&scratch);
}

void likeness_note_conditions(const struct matchup *matchup)
{
    const struct result *result = matchup->result;
    const struct simulator *ours = &result->simulator;
    const struct simulator *theirs = &matchup->reference->simulator;
    const char *remedy =
        ours->is_reproducible ? "look at the values of --env" : "--reproducible would fix it";
    if (!text_agrees(ours->environment_digest, theirs->environment_digest))
        notes_add(result->notes,
                  "the environment differs from the baseline's, which moves the count: it has %zu "
                  "variables in %zu bytes, and had %zu in %zu; %s",
                  ours->variable_count, ours->environment_bytes, theirs->variable_count,
                  theirs->environment_bytes, remedy);
    note_difference(result->notes, "shell", theirs->shell, ours->shell);
    if (ours->tool != SIMULATOR_NONE && !ours->is_reproducible &&
        !hosts_have_one_cpu_model(&matchup->reference->host, &result->host))
        notes_add(result->notes,
                  "the C library picks its code by the CPU, which differs from the baseline's; %s",
                  remedy);
}

static bool refuse_origin(const char *what, const char *theirs, const char *ours,
                          struct error *error)
{
    error_set(error, "the baseline is from another %s: '%s', not '%s'", what, theirs, ours);
    return error_remedy(error, "save a new baseline in the same way, or compare without "
                               "--max-increase");
}

static bool check_same(const char *what, const char *theirs, const char *ours, struct error *error)
{
    return !theirs || !ours || text_same(theirs, ours) || refuse_origin(what, theirs, ours, error);
}

/* Valgrind simulates the same CPU and caches on every host of an architecture. */
static bool check_machine(const struct result *baseline, const struct result *result,
                          struct error *error)
{
    const struct host *theirs = &baseline->host;
    const struct host *ours = &result->host;
    bool is_live = result_has_source(result, "live");
    if (!is_live && !result_has_source(result, "simulate"))
        return check_same("CPU model", baseline->model ? baseline->model : "none",
                          result->model ? result->model : "none", error);
    if (is_live && !hosts_have_one_cpu_model(theirs, ours))
        return refuse_origin("CPU model", host_cpu_words(result->arena, theirs),
                             host_cpu_words(result->arena, ours), error);
    return check_same("architecture", theirs->architecture, ours->architecture, error);
}

static bool check_number(struct arena *arena, const char *what, long theirs, long ours,
                         struct error *error)
{
    return theirs <= 0 || ours <= 0 || theirs == ours ||
           refuse_origin(what, arena_printf(arena, "%ld", theirs), arena_printf(arena, "%ld", ours),
                         error);
}

static bool check_scope(const struct result *baseline, const struct result *result,
                        struct error *error)
{
    struct arena *arena = result->arena;
    if (!scopes_agree(&baseline->scope, &result->scope))
        return refuse_origin("scope", scope_full_words(arena, &baseline->scope),
                             scope_full_words(arena, &result->scope), error);
    if ((baseline->case_count == 0) != (result->case_count == 0) && !result->scope.is_unrecorded &&
        !baseline->scope.is_unrecorded)
        return refuse_origin("kind of run", baseline->case_count ? "a command" : "no command",
                             result->case_count ? "a command" : "no command", error);
    bool counts_all_cpus = result->scope.target == TARGET_CPUS && result->scope.cpus.count == 0;
    return (!counts_all_cpus || check_number(arena, "number of CPUs", baseline->host.cpu_count,
                                             result->host.cpu_count, error)) &&
           check_number(arena, "number of ranks", baseline->host.rank_count,
                        result->host.rank_count, error);
}

bool likeness_check_source(const struct result *baseline, const struct result *result,
                           struct error *error)
{
    return check_same("source", baseline->source, result->source, error);
}

bool likeness_check_origin(const struct result *baseline, const struct result *result,
                           struct error *error)
{
    return likeness_check_source(baseline, result, error) &&
           check_same("simulator", simulator_words(result->arena, &baseline->simulator),
                      simulator_words(result->arena, &result->simulator), error) &&
           check_machine(baseline, result, error);
}

bool likeness_check(const struct matchup *matchup, struct error *error)
{
    const struct result *result = matchup->result;
    const struct result *baseline = matchup->reference;
    if (!likeness_check_origin(baseline, result, error) || !check_scope(baseline, result, error))
        return false;
    if (matchup->stand_in != NO_NUMBER) {
        error_set(error, "the baseline has others of these commands, but not '%s'",
                  command_text(result->arena, &result->cases[matchup->stand_in].command));
        return error_remedy(error, "save a new baseline with the same commands");
    }
    if (!matchup->flaw)
        return true;
    error_set(error, "--max-increase cannot judge: %s", matchup->flaw);
    return error_remedy(error, "it needs whole runs that end alike, on both sides");
}
