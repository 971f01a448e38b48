#include "pfcount/lookup/host.h"

#include <sys/utsname.h>

#include "libevents/devices.h"
#include "libevents/host_model.h"
#include "libevents/libpfm.h"
#include "libevents/tracefs.h"
#include "libevents/vendor/index.h"
#include "libevents/vendor/provider.h"
#include "pfcount/lookup/status.h"

static void add_pmus(struct arena *arena, const struct cpu_model *model, struct lookup_host *host)
{
    struct tables tables = tables_of(arena, model);
    for (size_t i = 0; i < tables.count; i++) {
        const struct table *table = &tables.items[i];
        if (table->kind != TABLE_KERNEL)
            *ARENA_PUSH(arena, host->pmus, host->pmu_count) = (struct lookup_pmu){
                .name = table->name,
                .description = table->description,
                .counters = table->counters,
                .fixed_counters = table->fixed_counters,
                .boxes = table->kind == TABLE_UNCORE ? table->pmu_count : 0,
            };
    }
}

struct model_names lookup_model_names(struct arena *arena)
{
    struct model_names names = {.vendor_tables = vendor_table_names(arena)};
    for (const struct cpu_model *const *model = cpu_models; *model; model++)
        strings_add(arena, &names.models, (*model)->name);
    const struct tables *tables = libpfm_tables();
    for (size_t i = 0; i < tables->count; i++)
        strings_add(arena, &names.libpfm_pmus, tables->items[i].name);
    return names;
}

static void add_tables(struct arena *arena, struct lookup_host *host)
{
    const struct chip *chip = chip_of(NULL);
    struct error why;
    host->identifier = chip->kinds->identifier;
    host->index = index_path();
    for (size_t i = 0; i < chip->kind_count; i++)
        if (chip->kinds[i].table.name && !strings_find(host->own_tables, chip->kinds[i].table.name))
            strings_add(arena, &host->own_tables, chip->kinds[i].table.name);
    if (!index_is_sound(&why) || vendor_explain_absence(&why))
        host->table_status = status_refused(arena, &why);
}

static struct lookup_status try_event(struct arena *arena, const char *name)
{
    struct event_spec spec = {.name = name};
    struct events events = {0};
    struct error why;
    if (event_resolve(arena, &spec, NULL, &events, &why) != RESOLVED)
        return status_refused(arena, &why);
    return status_probe(arena, events.items);
}

static struct lookup_status try_tracepoints(struct arena *arena, struct lookup_status kernel_level)
{
    struct error why;
    return tracefs_usable(arena, &why) ? kernel_level : status_refused(arena, &why);
}

static struct lookup_status try_whole_cpus(struct arena *arena)
{
    /* As an uncore event, it is opened on a CPU instead of a task. */
    struct event_spec spec = {.name = "cpu-clock"};
    struct events events = {0};
    struct error why;
    event_resolve(arena, &spec, NULL, &events, &why);
    events.items->kind = EVENT_UNCORE;
    cpu_list_parse(arena, "0", &events.items->encodings->cpus, &why);
    return status_probe(arena, events.items);
}

static void add_checks(struct arena *arena, struct lookup_host *host)
{
    struct lookup_status kernel_level = try_event(arena, "page-faults:k");
    const struct lookup_check checks[] = {
        {"hardware", "Hardware", try_event(arena, "cycles")},
        {"software", "Software", try_event(arena, "page-faults")},
        {"kernel_level", "Level k", kernel_level},
        {"whole_cpus", "Per CPU", try_whole_cpus(arena)},
        {"tracepoints", "Tracing", try_tracepoints(arena, kernel_level)},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        *ARENA_PUSH(arena, host->checks, host->check_count) = checks[i];
}

struct lookup_host lookup_host(struct arena *arena, const struct cpu_model *model)
{
    struct utsname system = {0};
    uname(&system);
    struct lookup_host host = {
        .cpu = host_identity(),
        .kernel = arena_printf(arena, "%s %s %s", system.sysname, system.release, system.machine),
        .facts = host_facts_read(),
        .model = model ? model : host_model(),
        .devices = *devices_all(),
        .names = lookup_model_names(arena),
    };
    add_pmus(arena, model, &host);
    add_tables(arena, &host);
    add_checks(arena, &host);
    return host;
}
