#include "pfcount/result/result.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "pfcount/measure/level.h"

struct result *result_new(struct arena *arena, struct atlas *atlas)
{
    struct result *result = ARENA_NEW(arena, struct result, 1);
    result->arena = arena;
    result->atlas = atlas;
    result->notes = ARENA_NEW(arena, struct notes, 1);
    result->notes->arena = arena;
    result->host.rank = result->host.rank_count = -1;
    return result;
}

void result_add_ending(struct result *result, size_t case_index, const struct outcome *outcome,
                       bool is_counted)
{
    struct ending *ending = ARENA_PUSH(result->arena, result->endings, result->ending_count);
    *ending = (struct ending){.case_index = case_index,
                              .rank = -1,
                              .end = outcome->killed_by ? END_SIGNALLED : END_EXITED,
                              .status = outcome->exit_status,
                              .signal = outcome->killed_by,
                              .is_counted = is_counted};
    if (outcome->interrupted_by) {
        ending->end = END_INTERRUPTED;
        ending->signal = outcome->interrupted_by;
    } else if (outcome->timed_out) {
        ending->end = END_TIMED_OUT;
    }
}

long double move_change(const struct move *move)
{
    return (isnan(move->value) ? 0 : move->value) - (isnan(move->baseline) ? 0 : move->baseline);
}

void result_forget_verdicts(struct result *result)
{
    result->move_count = result->verdict_count = 0;
    for (size_t i = 0; i < result->rows.count; i++)
        result->rows.items[i].comparison = NULL;
    result->comparisons = NULL;
    result->gaps = NULL;
    result->comparison_count = result->gap_count = 0;
}

bool result_has_source(const struct result *result, const char *source)
{
    return strcmp(result->source, source) == 0;
}

size_t result_cases(const struct result *result)
{
    return MAX(result->case_count, 1);
}

long double result_command_index(const struct result *result, size_t case_index)
{
    return case_index < result->case_count ? (long double)case_index : NAN;
}

bool result_has_names(const struct result *result)
{
    return result->case_count > 0 && result->cases->command.name;
}

bool result_shows_cases(const struct result *result)
{
    return result->case_count > 1 || result->suite;
}

bool result_is_suite(const struct result *result)
{
    return result->suite ||
           (result_has_names(result) && result->against_baseline && result->verdict_count > 1);
}

const char *result_case_name(struct arena *arena, const struct result *result, size_t case_index)
{
    if (case_index < result->case_count)
        return command_name(arena, &result->cases[case_index].command);
    return target_names[result->scope.target];
}

const char *result_case_words(struct arena *arena, const struct result *result, size_t case_index)
{
    const char *name =
        case_index < result->case_count ? result->cases[case_index].command.name : NULL;
    return name ? arena_printf(arena, "'%s'", name)
                : arena_printf(arena, "command %zu", case_index);
}

const struct scope *result_case_scope(const struct result *result, size_t case_index)
{
    bool has_own = case_index < result->case_count && result->cases[case_index].scope;
    return has_own ? result->cases[case_index].scope : &result->scope;
}

struct point result_project(const struct result *result, const struct measure *measure,
                            const struct point *point, struct projection projection)
{
    struct point raised = level_raise(&result->topology, *point, measure->extent, projection.level);
    return point_project(result->atlas, &raised, projection);
}

const char *result_place(struct arena *arena, const struct result *result, const struct row *row)
{
    return point_text(arena, result->atlas, &row->point, PLACE_AXES);
}

bool hosts_have_one_cpu_model(const struct host *a, const struct host *b)
{
    if (a->cpu && b->cpu && !text_same(a->cpu, b->cpu))
        return false;
    return !a->cpu_vendor || !b->cpu_vendor ||
           (text_same(a->cpu_vendor, b->cpu_vendor) && a->cpu_family == b->cpu_family &&
            a->cpu_model == b->cpu_model);
}

const char *host_cpu_words(struct arena *arena, const struct host *host)
{
    if (!host->cpu_vendor)
        return host->cpu;
    const char *numbers = arena_printf(arena, "vendor %s, family %" PRIu64 ", model %" PRIu64,
                                       host->cpu_vendor, host->cpu_family, host->cpu_model);
    return host->cpu ? arena_printf(arena, "%s (%s)", host->cpu, numbers) : numbers;
}

const char *const verdict_names[] = {
    [VERDICT_UNKNOWN] = "unknown",
    [VERDICT_SAME] = "same",
    [VERDICT_HIGHER] = "higher",
    [VERDICT_LOWER] = "lower",
};

const char *const gate_names[] = {
    [GATE_NONE] = "none",
    [GATE_PASSED] = "passed",
    [GATE_UNDECIDED] = "undecided",
    [GATE_FAILED] = "failed",
};

const char *const end_names[] = {
    [END_EXITED] = "exited",
    [END_SIGNALLED] = "signalled",
    [END_TIMED_OUT] = "timed-out",
    [END_INTERRUPTED] = "interrupted",
};

const char *const standing_names[] = {
    [STANDING_FAILED] = "failed",       [STANDING_ERROR] = "error",     [STANDING_LOST] = "lost",
    [STANDING_UNDECIDED] = "undecided", [STANDING_PASSED] = "passed",   [STANDING_NEW] = "new",
    [STANDING_COUNTED] = "counted",     [STANDING_SKIPPED] = "skipped",
};
