#include "pfcount/result/matchup.h"

bool matchup_has_baseline(const struct matchup *matchup)
{
    return matchup->reference != matchup->result;
}

bool matchup_judges(const struct matchup *matchup, size_t case_index)
{
    return case_index > 0 || matchup_has_baseline(matchup);
}

static size_t take_case(const struct result *baseline, bool *is_taken, const struct command *like)
{
    for (size_t i = 0; i < baseline->case_count; i++) {
        if (!is_taken[i] && (!like || commands_equal(like, &baseline->cases[i].command))) {
            is_taken[i] = true;
            return i;
        }
    }
    return NO_NUMBER;
}

/* By line, and those that are left by position. */
static void match_cases(struct matchup *matchup, struct arena *arena)
{
    const struct result *result = matchup->result;
    bool *is_taken = ARENA_NEW(arena, bool, result->case_count);
    bool some_line_matches = false;
    for (size_t i = 0; i < result->case_count; i++) {
        matchup->cases[i] = take_case(matchup->reference, is_taken, &result->cases[i].command);
        some_line_matches |= matchup->cases[i] != NO_NUMBER;
    }
    for (size_t i = 0; i < result->case_count; i++) {
        if (matchup->cases[i] != NO_NUMBER)
            continue;
        matchup->cases[i] = take_case(matchup->reference, is_taken, NULL);
        if (some_line_matches && matchup->stand_in == NO_NUMBER)
            matchup->stand_in = i;
    }
}

/* How the runs of one case ended, taken together. */
struct fate {
    int status;
    bool has_failed_runs; /* Which --ignore-failure let in. */
    bool timed_out;
    bool was_cut;     /* A run that is in the counts was interrupted. */
    bool was_stopped; /* The series was interrupted, but the counts are of whole runs. */
    bool is_known;    /* Release 1.0 saved only the status. */
};

static struct fate *fates_of(struct arena *arena, const struct result *result)
{
    struct fate *fates = ARENA_NEW(arena, struct fate, result_cases(result));
    for (size_t i = 0; i < result->case_count; i++) {
        fates[i].has_failed_runs = result->cases[i].failed_runs > 0;
        fates[i].status = result->cases[i].exit_status;
    }
    for (size_t i = 0; i < result->ending_count; i++) {
        const struct ending *ending = &result->endings[i];
        struct fate *fate = &fates[ending->case_index];
        fate->is_known = true;
        fate->timed_out |= ending->end == END_TIMED_OUT;
        fate->was_cut |= ending->end == END_INTERRUPTED && ending->is_counted;
        fate->was_stopped |= ending->end == END_INTERRUPTED && !ending->is_counted;
    }
    return fates;
}

static const char *flaw_of_command(struct arena *arena, const char *subject, struct fate fate)
{
    if (fate.timed_out)
        return arena_printf(arena, "%s was cut short by --session-timeout", subject);
    if (fate.was_cut)
        return arena_printf(arena, "%s was interrupted", subject);
    if (fate.status > STATUS_SIGNALLED && !fate.was_stopped && !fate.has_failed_runs)
        return arena_printf(arena, "%s ended with status %d", subject, fate.status);
    return NULL;
}

/* Without a command, a timeout is the length of the count rather than an accident. */
static const char *flaw_of_watch(const struct matchup *matchup, struct fate ours,
                                 struct fate theirs)
{
    if (!ours.is_known || !theirs.is_known)
        return NULL;
    if (ours.was_cut || theirs.was_cut)
        return "a count without a command was ended by a signal, and so at no set time";
    bool same_length =
        ours.timed_out == theirs.timed_out &&
        (!ours.timed_out || matchup->result->scope.timeout == matchup->reference->scope.timeout);
    return same_length ? NULL : "the baseline was counted for another length of time";
}

static const char *flaw_of_pair(const struct matchup *matchup, struct arena *arena, size_t index,
                                struct fate ours, struct fate theirs)
{
    const struct result *result = matchup->result;
    if (result->case_count == 0 || matchup->reference->case_count == 0)
        return flaw_of_watch(matchup, ours, theirs);
    const char *we =
        result->case_count > 1 ? result_case_words(arena, result, index) : "the command";
    const char *they = matchup_has_baseline(matchup) ? "the baseline's command"
                                                     : result_case_words(arena, result, 0);
    const char *flaw = flaw_of_command(arena, we, ours);
    flaw = flaw ? flaw : flaw_of_command(arena, they, theirs);
    /* A program such as grep may end with 1 each time. A run that is yet to come has no status. */
    bool has_run = result->cases[index].run_count > 0 || ours.status != 0;
    if (flaw || !has_run || ours.status == theirs.status || ours.was_stopped ||
        theirs.was_stopped || ours.has_failed_runs || theirs.has_failed_runs)
        return flaw;
    return arena_printf(arena, "%s ended with status %d, and %s with %d", we, ours.status, they,
                        theirs.status);
}

static void find_flaws(struct matchup *matchup, struct arena *arena)
{
    const struct fate *ours = fates_of(arena, matchup->result);
    const struct fate *theirs = fates_of(arena, matchup->reference);
    for (size_t i = 0; i < result_cases(matchup->result); i++) {
        struct fate partner = theirs[matchup->cases[i]];
        if (matchup_judges(matchup, i))
            matchup->flaws[i] = flaw_of_pair(matchup, arena, i, ours[i], partner);
        if (!matchup->flaw)
            matchup->flaw = matchup->flaws[i];
        if (!matchup->flaw && (ours[i].was_stopped || partner.was_stopped))
            matchup->flaw = "a series of runs was interrupted";
        if (!matchup->flaw && (ours[i].has_failed_runs || partner.has_failed_runs))
            matchup->flaw = ours[i].has_failed_runs ? "--ignore-failure let in runs that failed"
                                                    : "the baseline has runs that failed";
    }
}

bool matchup_make(struct matchup *matchup, struct arena *arena, struct result *result,
                  const struct result *baseline, struct error *error)
{
    *matchup = (struct matchup){
        .result = result,
        .reference = baseline ? baseline : result,
        .cases = ARENA_NEW(arena, size_t, result_cases(result)),
        .stand_in = NO_NUMBER,
        .flaws = ARENA_NEW(arena, const char *, result_cases(result)),
    };
    if (baseline && baseline->case_count > 1 && baseline->case_count != result->case_count) {
        error_set(error, "the baseline has %zu commands, and this result has %zu",
                  baseline->case_count, result->case_count);
        return error_remedy(error, "use a baseline of one command, or of the same ones");
    }
    if (baseline && baseline->case_count > 1)
        match_cases(matchup, arena);
    matchup->measures = measures_pair(arena, &result->measures, &matchup->reference->measures);
    find_flaws(matchup, arena);
    return true;
}
