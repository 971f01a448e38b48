#include "pfcount/result/result.h"

#include <math.h>
#include <string.h>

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

bool rows_belong_together(const struct row *a, const struct row *b)
{
    bool same_time = row_is_interval(a) ? a->time == b->time : !row_is_interval(b);
    bool same_place = a->place && b->place ? strcmp(a->place, b->place) == 0 : a->place == b->place;
    return a->command == b->command && same_time && same_place;
}

long double result_command_index(const struct result *result, size_t command)
{
    return command < result->command_count ? (long double)command : NAN;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_SAME] = "same",
        [VERDICT_HIGHER] = "higher",
        [VERDICT_LOWER] = "lower",
    };
    return names[verdict];
}

const char *gate_name(enum gate gate)
{
    static const char *const names[] = {
        [GATE_NONE] = "none",
        [GATE_PASSED] = "passed",
        [GATE_UNDECIDED] = "undecided",
        [GATE_FAILED] = "failed",
    };
    return names[gate];
}
