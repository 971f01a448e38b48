/* What stands between this user and counting. */
#pragma once

#include "libevents/event.h"
#include "pfcount/source/reading.h"

struct host_facts {
    bool has_perf_event;
    int paranoid;
    bool privileged; /* CAP_PERFMON or CAP_SYS_ADMIN, in the first user namespace. */
    bool has_core_pmu;
    bool virtual_machine;
    bool nmi_watchdog;
    bool seccomp;
};

struct host_facts host_facts_read(void);

/* Really opens the event here. QUALITY_EXACT, or else UNSUPPORTED or DENIED and why. */
enum quality event_probe(const struct event *event, struct error *why);
