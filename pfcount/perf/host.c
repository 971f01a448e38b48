#include "pfcount/perf/host.h"

#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>

#include "base/host_file.h"
#include "base/text.h"
#include "libevents/devices.h"

enum {
    UPSTREAM_PARANOID = 2
};

/* Capabilities inside a user namespace mean nothing to perf_event. */
static bool is_privileged(struct arena *arena, const char *status, int paranoid)
{
    const char *map = host_read(arena, "/proc/self/uid_map");
    uint64_t enough = UINT64_C(1) << CAP_SYS_ADMIN;
    /* Debian's level 3 does not yield to CAP_PERFMON. */
    if (paranoid <= UPSTREAM_PARANOID)
        enough |= UINT64_C(1) << CAP_PERFMON;
    return (!map || strstr(map, "4294967295")) && status_field(status, "CapEff:", 16) & enough;
}

static bool mentions(struct arena *arena, const char *path, const char *word)
{
    const char *text = host_read(arena, "%s", path);
    return text && strstr(text, word);
}

static bool is_virtual_machine(struct arena *arena)
{
    return mentions(arena, "/proc/cpuinfo", " hypervisor") ||
           mentions(arena, "/sys/hypervisor/type", "") ||
           mentions(arena, "/proc/device-tree/compatible", "virt") ||
           mentions(arena, "/proc/device-tree/compatible", "qemu") ||
           mentions(arena, "/sys/class/dmi/id/sys_vendor", "QEMU");
}

/* Without sysfs nothing is known, and the kernel's own answer must do. */
bool host_has_core_pmu(void)
{
    static bool is_known;
    static bool has_one;
    if (!is_known) {
        const struct strings *devices = devices_all();
        has_one = devices->count == 0;
        for (size_t i = 0; i < devices->count && !has_one; i++)
            has_one = device_kind(devices->items[i]) == EVENT_CORE;
        is_known = true;
    }
    return has_one;
}

bool host_is_virtual(void)
{
    return host_facts_read().virtual_machine;
}

static struct host_facts read_facts(struct arena *arena)
{
    const char *level = host_read(arena, "/proc/sys/kernel/perf_event_paranoid");
    const char *status = host_read(arena, "/proc/self/status");
    int paranoid = level ? (int)strtol(level, NULL, 10) : UPSTREAM_PARANOID;
    return (struct host_facts){
        .has_perf_event = level != NULL,
        .paranoid = paranoid,
        .privileged = is_privileged(arena, status, paranoid),
        .has_core_pmu = host_has_core_pmu(),
        .virtual_machine = is_virtual_machine(arena),
        .nmi_watchdog = mentions(arena, "/proc/sys/kernel/nmi_watchdog", "1"),
        .seccomp = status_field(status, "Seccomp:", 10) != 0,
    };
}

struct host_facts host_facts_read(void)
{
    static struct host_facts facts;
    static bool are_read;
    if (!are_read) {
        struct arena scratch = {0};
        facts = read_facts(&scratch);
        arena_release(&scratch);
        are_read = true;
    }
    return facts;
}
