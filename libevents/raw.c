#include "libevents/raw.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <string.h>

#include "arch/generations.h"
#include "base/text.h"
#include "libevents/devices.h"

static const char *without_pmu(const char *name)
{
    static const char libpfm_prefix[] = "perf_raw::";
    return text_begins(name, libpfm_prefix) ? name + strlen(libpfm_prefix) : name;
}

static const char *digits_of(const char *name)
{
    name = without_pmu(name);
    return name + (text_begins(name, "r0x") ? 3 : 1);
}

bool raw_claims(const char *name)
{
    /* Whoever types "read" does not mean event 0xead. */
    if (!text_begins(without_pmu(name), "r") || text_same(name, "read"))
        return false;
    const char *digits = digits_of(name);
    return *digits && !digits[strspn(digits, "0123456789abcdefABCDEF")];
}

bool raw_is_certain(const char *name)
{
    return raw_claims(name) && strpbrk(name, "0123456789");
}

bool raw_code(struct arena *arena, const char *name, uint64_t *code, struct error *error)
{
    return text_to_u64(arena_printf(arena, "0x%s", digits_of(name)), code) ||
           error_set(error, "a raw code has at most 64 bits");
}

enum resolution raw_resolve(const struct query *query)
{
    struct arena *arena = query->arena;
    struct encoding encoding = {.type = PERF_TYPE_RAW};
    if (!raw_code(arena, query->name, &encoding.config, query->error))
        return RESOLVE_INVALID;
    const char *canonical = arena_printf(arena, "r%" PRIx64, encoding.config);
    struct event *event = query_add(query, EVENT_CORE, canonical, encoding);
    if (devices_hybrid()->count == 0)
        return RESOLVED;
    notes_add(&event->notes, "%s is summed over kinds of core on which it may not mean the same",
              event->name);
    bool is_arm = text_begins(devices_hybrid()->items[0], "armv");
    if (is_arm && !arm_code_is_architected(encoding.config))
        event->doubt = "each kind of core has its own meaning for the code";
    return devices_spread(arena, devices_hybrid(), event, query->error) ? RESOLVED
                                                                        : RESOLVE_UNSUPPORTED;
}
