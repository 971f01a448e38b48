#include "libevents/devices.h"

#include <linux/perf_event.h>
#include <string.h>
#include <unistd.h>

#include "arch/generations.h"
#include "base/text.h"

/* Holds what is read once, for the life of the process. */
static struct arena lasting;

const struct strings *devices_all(void)
{
    static struct strings devices;
    static bool known;
    if (!known)
        host_list(&lasting, &devices, DEVICES);
    known = true;
    return &devices;
}

const char *device_family(struct arena *arena, const char *device)
{
    const char *last = strrchr(device, '_');
    if (!last || !last[1] || last[1 + strspn(last + 1, "0123456789")])
        return device;
    return arena_strndup(arena, device, (size_t)(last - device));
}

struct strings devices_named(struct arena *arena, const char *name)
{
    const struct strings *all = devices_all();
    struct strings found = {0};
    for (size_t i = 0; i < all->count; i++) {
        if (text_same(all->items[i], name))
            return (struct strings){&all->items[i], 1};
        if (text_same(device_family(arena, all->items[i]), name))
            strings_add(arena, &found, all->items[i]);
    }
    return found;
}

bool device_has(const char *device, const char *file)
{
    struct arena scratch = {0};
    bool has = access(host_path(&scratch, DEVICES "/%s/%s", device, file), F_OK) == 0;
    arena_release(&scratch);
    return has;
}

enum event_kind device_kind(const char *device)
{
    static const char *kernels_own[] = {"breakpoint", "kprobe",     "msr",
                                        "software",   "tracepoint", "uprobe"};
    if (strings_find((struct strings){kernels_own, COUNT_OF(kernels_own)}, device))
        return EVENT_OTHER_PMU;
    if (text_same(device, "cpu") || text_same(device, "cpum_cf") || device_has(device, "cpus"))
        return EVENT_CORE;
    return device_has(device, "cpumask") ? EVENT_UNCORE : EVENT_OTHER_PMU;
}

static struct cpu_list cpus_in(struct arena *arena, const char *device, const char *file)
{
    const char *text = host_read(arena, DEVICES "/%s/%s", device, file);
    struct cpu_list cpus = {0};
    struct error unused;
    return text && cpu_list_parse(arena, text, &cpus, &unused) ? cpus : (struct cpu_list){0};
}

struct cpu_list device_cpus(struct arena *arena, const char *device)
{
    return cpus_in(arena, device, "cpus");
}

static bool read_cpus(struct arena *arena, enum event_kind kind, struct encoding *encoding,
                      struct error *error)
{
    if (kind != EVENT_UNCORE && (kind != EVENT_CORE || devices_hybrid()->count == 0))
        return true;
    const char *file = kind == EVENT_UNCORE ? "cpumask" : "cpus";
    encoding->cpus = cpus_in(arena, encoding->device, file);
    return encoding->cpus.count > 0 ||
           error_set(error, DEVICES "/%s/%s names no CPU", encoding->device, file);
}

static bool read_type(struct arena *arena, const char *device, uint32_t *type)
{
    const char *text = host_read(arena, DEVICES "/%s/type", device);
    uint64_t number = 0;
    if (!text || !text_to_u64(text, &number) || number > UINT32_MAX)
        return false;
    *type = (uint32_t)number;
    return true;
}

const char *device_of_type(struct arena *arena, uint64_t type)
{
    const struct strings *all = devices_all();
    for (size_t i = 0; i < all->count; i++) {
        uint32_t own = 0;
        if (read_type(arena, all->items[i], &own) && own == type)
            return all->items[i];
    }
    return NULL;
}

bool device_place(struct arena *arena, enum event_kind kind, struct encoding *encoding,
                  struct error *error)
{
    if (!read_type(arena, encoding->device, &encoding->type))
        return error_set(error, "cannot read a number from " DEVICES "/%s/type", encoding->device);
    return read_cpus(arena, kind, encoding, error);
}

bool devices_spread(struct arena *arena, const struct strings *devices, struct event *event,
                    struct error *error)
{
    struct encoding pattern = event->encodings[0];
    event->encodings = ARENA_NEW(arena, struct encoding, devices->count);
    event->encoding_count = devices->count;
    for (size_t i = 0; i < devices->count; i++) {
        struct encoding *encoding = &event->encodings[i];
        *encoding = pattern;
        encoding->device = devices->items[i];
        if (!device_place(arena, event->kind, encoding, error))
            return false;
    }
    return true;
}

/* A core PMU whose CPUs are all offline has nothing to count. */
static bool is_working_core_pmu(const char *device)
{
    if (!text_begins(device, "cpu_") && !text_begins(device, "armv") &&
        !text_begins(device, "apple_"))
        return text_same(device, "cpum_cf");
    return device_cpus(&lasting, device).count > 0;
}

static struct strings find_cores(void)
{
    struct strings cores = {0};
    if (device_has("cpu", "type")) {
        strings_add(&lasting, &cores, "cpu");
        return cores;
    }
    const struct strings *all = devices_all();
    for (size_t i = 0; i < all->count; i++)
        if (is_working_core_pmu(all->items[i]))
            strings_add(&lasting, &cores, all->items[i]);
    /* Intel's big cores lead, as they do in its tables. */
    if (cores.count > 1 && text_same(cores.items[1], "cpu_core")) {
        cores.items[1] = cores.items[0];
        cores.items[0] = "cpu_core";
    }
    return cores;
}

const struct strings *devices_of_cores(void)
{
    static struct strings cores;
    static bool known;
    if (!known)
        cores = find_cores();
    known = true;
    return &cores;
}

const struct strings *devices_hybrid(void)
{
    static const struct strings none;
    return devices_of_cores()->count > 1 ? devices_of_cores() : &none;
}

bool device_listed_code(struct arena *arena, const char *device, const char *event, uint64_t *code)
{
    const char *terms = event ? host_read(arena, DEVICES "/%s/events/%s", device, event) : NULL;
    return terms && text_begins(terms, "event=") && text_to_u64(terms + strlen("event="), code);
}

static bool lists_code(struct arena *arena, const char *device, uint64_t code)
{
    struct strings events;
    host_list(arena, &events, DEVICES "/%s/events", device);
    for (size_t i = 0; i < events.count; i++) {
        uint64_t listed = 0;
        if (device_listed_code(arena, device, events.items[i], &listed) && listed == code)
            return true;
    }
    return events.count == 0;
}

bool device_lacks(const struct encoding *encoding)
{
    if (encoding->type < PERF_TYPE_RAW || !arm_code_is_listed(encoding->config))
        return false;
    const struct strings *cores = devices_of_cores();
    const char *device = encoding->device || cores->count != 1 ? encoding->device : cores->items[0];
    if (!device || !text_begins(device, "armv") || text_begins(device, "armv7"))
        return false;
    struct arena scratch = {0};
    bool is_listed = lists_code(&scratch, device, encoding->config);
    arena_release(&scratch);
    return !is_listed;
}

void device_limit_boxes(struct arena *arena, const struct cpu_model *model, struct event *event)
{
    const struct encoding *first = &event->encodings[0];
    const char *family = device_family(arena, first->device);
    bool one_of_several = event->encoding_count == 1 && family != first->device;
    event->limits.pool = one_of_several ? first->device : family;
    event->limits.wider_pool = one_of_several ? family : NULL;
    if (model->constrain)
        model->constrain(family, first->config, first->config1, &event->limits);
}
