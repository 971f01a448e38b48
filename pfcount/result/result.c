#include "pfcount/result/result.h"

#include <math.h>
#include <string.h>

struct result *result_new(struct arena *arena)
{
    struct result *result = ARENA_NEW(arena, struct result, 1);
    result->arena = arena;
    result->notes = ARENA_NEW(arena, struct notes, 1);
    result->notes->arena = arena;
    result->host.rank = result->host.rank_count = -1;
    return result;
}

static const char *levels_text(unsigned levels)
{
    static const char *const texts[] = {
        [0] = "user level",
        [LEVEL_USER] = "user level",
        [LEVEL_KERNEL] = "kernel level",
        [LEVEL_USER | LEVEL_KERNEL] = "user and kernel level",
        [LEVEL_HYPERVISOR] = "hypervisor level",
        [LEVEL_USER | LEVEL_HYPERVISOR] = "user and hypervisor level",
        [LEVEL_KERNEL | LEVEL_HYPERVISOR] = "kernel and hypervisor level",
        [LEVEL_ALL] = "every level",
    };
    return texts[levels & LEVEL_ALL];
}

const char *result_scope(struct arena *arena, const struct request *request)
{
    if (request->source == SOURCE_REPLAY || request->source == SOURCE_TRACE)
        return NULL;
    const char *scope = levels_text(request->levels);
    if (request->system_wide)
        scope = arena_printf(arena, "%s, system-wide", scope);
    if (request->no_inherit)
        scope = arena_printf(arena, "%s, first task only", scope);
    if (request->trigger.function)
        scope = arena_printf(arena, "%s, in function %s", scope, request->trigger.function);
    if (request->trigger.start || request->trigger.stop)
        scope = arena_printf(arena, "%s, between code triggers", scope);
    return scope;
}

struct row *rows_add(struct arena *arena, struct rows *rows, const char *event)
{
    struct row *row = ARENA_PUSH(arena, rows->items, rows->count);
    row->event = event;
    row->value = row->raw = row->coverage = row->time = row->spread = NAN;
    row->stddev = row->min = row->median = row->max = NAN;
    return row;
}

bool row_is_interval(const struct row *row)
{
    return !isnan(row->time);
}

bool rows_share_period(const struct row *a, const struct row *b)
{
    bool same_time = row_is_interval(a) ? a->time == b->time : !row_is_interval(b);
    return a->command == b->command && same_time;
}

bool rows_share_place(const struct row *a, const struct row *b)
{
    bool same_place = a->place && b->place ? strcmp(a->place, b->place) == 0 : a->place == b->place;
    return same_place && rows_share_period(a, b);
}

bool rows_have_places(const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        if (rows->items[i].place)
            return true;
    return false;
}

void result_forget_verdicts(struct result *result)
{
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

long double result_command_index(const struct result *result, size_t command)
{
    return command < result->command_count ? (long double)command : NAN;
}

const char *const verdict_names[] = {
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
