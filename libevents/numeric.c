#include "libevents/numeric.h"

#include <ctype.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <string.h>

#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/generic.h"

static bool parse(const char *name, uint64_t *type, uint64_t *config)
{
    struct arena scratch = {0};
    char *rest = arena_strdup(&scratch, name);
    const char *first = strsep(&rest, ":");
    bool is_parsed = rest && text_to_u64(first, type) && text_to_u64(rest, config);
    arena_release(&scratch);
    return is_parsed;
}

bool numeric_claims(const char *name)
{
    uint64_t type = 0;
    uint64_t config = 0;
    return isdigit((unsigned char)*name) && parse(name, &type, &config);
}

const char *numeric_spell_out(const struct query *query)
{
    uint64_t type = 0;
    uint64_t config = 0;
    struct generic_event generic;
    parse(query->name, &type, &config);
    if (type < PERF_TYPE_MAX && generic_by_config((uint32_t)type, config, &generic))
        return generic.name;
    if (type == PERF_TYPE_RAW)
        return arena_printf(query->arena, "r0x%" PRIx64, config);
    if (type == PERF_TYPE_TRACEPOINT || type == PERF_TYPE_BREAKPOINT) {
        error_set(query->error, "a number does not say which %s is meant",
                  type == PERF_TYPE_TRACEPOINT ? "kernel's tracepoint" : "address");
        error_remedy(query->error, "name it, as in sched:sched_switch or mem:0x404028:w");
        return NULL;
    }
    const char *device = device_of_type(query->arena, type);
    if (device)
        return arena_printf(query->arena, "%s/config=0x%" PRIx64 "/", device, config);
    error_set(query->error, "this host has no such event of type %" PRIu64, type);
    error_remedy(query->error, "the types are in " DEVICES "/*/type");
    return NULL;
}
