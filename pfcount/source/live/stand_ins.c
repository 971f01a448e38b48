#include "pfcount/source/live/stand_ins.h"

#include <sys/param.h>
#include <unistd.h>

#include "pfcount/perf/probe.h"

/* Nothing is mapped so low, so these traps never fire. */
static const struct frame nowhere = {.sp = 64, .return_address = 64};

static bool has_room_for_breakpoints(struct arena *arena, struct roster *roster,
                                     struct error *error)
{
    for (size_t i = 0; i < roster->named_count; i++) {
        struct event *event = &roster->events.items[i];
        if (event->kind == EVENT_BREAKPOINT && roster->entries[i].method == METHOD_COUNTER &&
            event_probe(arena, event, error) != QUALITY_EXACT)
            return error_context(error, "cannot count %s beside the traps", event->name);
    }
    return true;
}

static bool hold_more(struct stand_ins *stand_ins, size_t count, uint64_t data_length,
                      struct error *error)
{
    struct spot spot = {nowhere.return_address, data_length};
    for (size_t i = 0; i < count; i++)
        if (stand_ins->count == MOST_TRAPS ||
            !trap_arm(&stand_ins->traps[stand_ins->count++], getpid(), spot, error))
            return false;
    return true;
}

static void hold_fewer(struct stand_ins *stand_ins, size_t count)
{
    while (stand_ins->count > count)
        trap_close(&stand_ins->traps[--stand_ins->count]);
}

static size_t registers_for(const struct landmark *function)
{
    struct spot spots[MAX_RETURN_SPOTS];
    size_t for_return = machine_return_spots(&nowhere, spots);
    return MAX(for_return, function->most_entries);
}

static bool hold_for_functions(struct stand_ins *stand_ins, const struct source *source,
                               struct live *live, struct error *error)
{
    struct landmarks *landmarks = &live->landmarks;
    size_t most = 0;
    for (size_t i = landmarks->first_function; i < landmarks->count;) {
        size_t held = stand_ins->count;
        if (hold_more(stand_ins, registers_for(&landmarks->items[i]), 0, error) &&
            has_room_for_breakpoints(source->arena, &live->roster, error)) {
            landmarks->items[i++].function_set = live->function_sets - 1;
            most = MAX(most, stand_ins->count);
            continue;
        }
        if (held == 0)
            return false;
        if (source->job->split.by != SPLIT_RUNS) {
            error_set(error, "the debug registers suffice for only %zu of the functions at once",
                      i - landmarks->first_function);
            return error_remedy(error, source->job->scope.target == TARGET_COMMAND
                                           ? "use --split runs, or --simulate"
                                           : "attach once for each few");
        }
        hold_fewer(stand_ins, 0);
        live->function_sets++;
    }
    return hold_more(stand_ins, most - stand_ins->count, 0, error);
}

bool stand_ins_hold(struct stand_ins *stand_ins, const struct source *source, struct live *live,
                    struct error *error)
{
    const struct triggers *triggers = &source->job->scope.triggers;
    const struct landmark *items = live->landmarks.items;
    if (triggers->functions.count > 0)
        return hold_for_functions(stand_ins, source, live, error);
    size_t entries = MAX(items[LANDMARK_START].most_entries, items[LANDMARK_STOP].most_entries);
    bool is_data = triggers->start_is_data || triggers->stop_is_data;
    return hold_more(stand_ins, MAX(entries, 1), is_data ? sizeof(long) : 0, error) &&
           has_room_for_breakpoints(source->arena, &live->roster, error);
}

void stand_ins_release(struct stand_ins *stand_ins)
{
    hold_fewer(stand_ins, 0);
}
