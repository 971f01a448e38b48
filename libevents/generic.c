#include "libevents/generic.h"

#include <ctype.h>
#include <linux/perf_event.h>

#include "libevents/devices.h"
#include "libevents/generic_cache.h"

#define HARDWARE(id, text)                                                                         \
    EVENT_CORE, PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_##id, .description = (text)
#define SOFTWARE(id, text)                                                                         \
    EVENT_SOFTWARE, PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##id, .description = (text)
#define TOOL(id, text) EVENT_TOOL, PERF_TYPE_MAX, .config = TOOL_##id, .description = (text)

static const struct generic_event generic_events[] = {
    {"cycles", "cpu-cycles", HARDWARE(CPU_CYCLES, "Clock cycles of the core, at its varying rate"),
     .arm_name = "cpu_cycles"},
    {"instructions", NULL, HARDWARE(INSTRUCTIONS, "Instructions retired"),
     .arm_name = "inst_retired"},
    {"cache-references", NULL,
     HARDWARE(CACHE_REFERENCES, "Cache accesses; the level depends on the CPU"),
     .arm_name = "l1d_cache"},
    {"cache-misses", NULL, HARDWARE(CACHE_MISSES, "Cache misses; the level depends on the CPU"),
     .arm_name = "l1d_cache_refill"},
    {"branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS, "Branches retired"),
     .arm_name = "br_retired"},
    {"branch-misses", NULL, HARDWARE(BRANCH_MISSES, "Branches that were mispredicted"),
     .arm_name = "br_mis_pred"},
    {"bus-cycles", NULL, HARDWARE(BUS_CYCLES, "Cycles of the bus clock"), .arm_name = "bus_cycles"},
    {"stalled-cycles-frontend", "idle-cycles-frontend",
     HARDWARE(STALLED_CYCLES_FRONTEND, "Cycles in which the front end delivers nothing"),
     .arm_name = "stall_frontend"},
    {"stalled-cycles-backend", "idle-cycles-backend",
     HARDWARE(STALLED_CYCLES_BACKEND, "Cycles in which the back end accepts nothing"),
     .arm_name = "stall_backend"},
    {"ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES, "Cycles at a fixed rate, while not halted")},

    {"cpu-clock", NULL, SOFTWARE(CPU_CLOCK, "Time by the CPU's clock, at every level"),
     .unit = "ns"},
    {"task-clock", NULL, SOFTWARE(TASK_CLOCK, "Time that the task ran, at every level"),
     .unit = "ns"},
    {"page-faults", "faults", SOFTWARE(PAGE_FAULTS, "Page faults of any kind")},
    {"context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES, "Times that a task left a CPU"),
     .kernel_only = true},
    {"cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS, "Moves of a task to another CPU"),
     .kernel_only = true},
    {"minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN, "Page faults served without I/O")},
    {"major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ, "Page faults that had to wait for I/O")},
    {"alignment-faults", NULL,
     SOFTWARE(ALIGNMENT_FAULTS, "Unaligned accesses that the kernel completed")},
    {"emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS, "Instructions that the kernel emulated")},
    {"dummy", NULL, SOFTWARE(DUMMY, "Nothing: it always reads 0")},
    {"bpf-output", NULL, SOFTWARE(BPF_OUTPUT, "A channel for BPF programs, which counts nothing")},
    {"cgroup-switches", NULL, SOFTWARE(CGROUP_SWITCHES, "Switches to a task of another cgroup"),
     .kernel_only = true},

    {"duration_time", NULL, TOOL(DURATION, "Wall-clock time"), .unit = "ns"},
    {"user_time", NULL, TOOL(USER_TIME, "The command's CPU time at user level"), .unit = "ns"},
    {"system_time", NULL, TOOL(SYSTEM_TIME, "The command's CPU time in the kernel"), .unit = "ns"},
    {"max-rss", NULL, TOOL(MAX_RSS, "Peak resident memory of the command's largest process"),
     .unit = "bytes"},
};

bool generic_by_config(uint32_t type, uint64_t config, struct generic_event *event)
{
    for (size_t i = 0; i < COUNT_OF(generic_events); i++) {
        *event = generic_events[i];
        if (event->type == type && event->config == config)
            return true;
    }
    *event = (struct generic_event){.name = cache_event_name(config),
                                    .kind = EVENT_CORE,
                                    .type = type,
                                    .config = config,
                                    .arm_name = cache_event_arm_name(config)};
    return type == PERF_TYPE_HW_CACHE && event->name;
}

/* Every name in every formula comes here, and most differ in the first letter. */
static bool is_called(const char *own, const char *name, int initial)
{
    return own && *own == initial && text_same(own, name);
}

bool generic_by_name(const char *name, struct generic_event *event)
{
    int initial = tolower((unsigned char)*name);
    for (size_t i = 0; i < COUNT_OF(generic_events); i++) {
        if (is_called(generic_events[i].name, name, initial) ||
            is_called(generic_events[i].alias, name, initial)) {
            *event = generic_events[i];
            return true;
        }
    }
    uint64_t config = 0;
    return cache_event_parse(name, &config) && generic_by_config(PERF_TYPE_HW_CACHE, config, event);
}

bool generic_is_time_or_size(const struct generic_event *event)
{
    return event->unit != NULL;
}

const char *generic_event_name(const char *name)
{
    struct generic_event event;
    return generic_by_name(name, &event) ? event.name : NULL;
}

void generic_aim(struct arena *arena, const struct generic_event *generic,
                 struct encoding *encoding)
{
    bool is_hybrid = encoding->cpus.count > 0;
    /* Before Linux 6.6, an Arm PMU that is picked by its type takes only its own codes. */
    if (is_hybrid && !text_begins(encoding->device, "cpu_") &&
        (device_listed_code(arena, encoding->device, generic->arm_name, &encoding->config) ||
         device_listed_code(arena, encoding->device, generic->name, &encoding->config)))
        return;
    encoding->config =
        generic->config | (is_hybrid ? (uint64_t)encoding->type << PERF_PMU_TYPE_SHIFT : 0);
    encoding->type = generic->type;
}

static bool spread_over_cores(const struct query *query, const struct generic_event *generic,
                              struct event *event)
{
    if (!devices_spread(query->arena, devices_hybrid(), event, query->error))
        return false;
    for (size_t i = 0; i < event->encoding_count; i++)
        generic_aim(query->arena, generic, &event->encodings[i]);
    return true;
}

enum resolution generic_resolve(const struct query *query, const struct generic_event *generic)
{
    struct encoding encoding = {.type = generic->type, .config = generic->config};
    struct event *event = query_add(query, generic->kind, generic->name, encoding);
    event->unit = generic->unit;
    event->ignores_levels = generic_is_time_or_size(generic);
    if (generic->kernel_only)
        event_set_kernel_only(event);
    if (generic->kind != EVENT_CORE || devices_hybrid()->count == 0)
        return RESOLVED;
    return spread_over_cores(query, generic, event) ? RESOLVED : RESOLVE_UNSUPPORTED;
}

static const char *pmu_of(const struct generic_event *event)
{
    if (event->kind == EVENT_CORE)
        return "hardware";
    return event->kind == EVENT_SOFTWARE ? "software" : "tool";
}

void generic_describe(struct arena *arena, const struct generic_event *event,
                      struct entries *entries)
{
    struct event_info *info = entries_add(arena, entries, pmu_of(event), event->name);
    info->has_code = event->kind != EVENT_TOOL;
    info->code = event->config;
    info->description =
        event->description ? event->description : cache_event_description(arena, event->config);
    if (event->alias)
        notes_add(&info->notes, "also spelt %s", event->alias);
}

void generic_list(struct arena *arena, struct entries *entries)
{
    for (size_t i = 0; i < COUNT_OF(generic_events); i++)
        generic_describe(arena, &generic_events[i], entries);
    struct generic_event event;
    for (size_t i = 0; i < CACHE_EVENT_COUNT; i++)
        if (generic_by_config(PERF_TYPE_HW_CACHE, cache_event_config(i), &event))
            generic_describe(arena, &event, entries);
}

void generic_offer_aliases(struct nearest *nearest)
{
    for (size_t i = 0; i < COUNT_OF(generic_events); i++)
        if (generic_events[i].alias)
            nearest_offer(nearest, generic_events[i].alias);
}
