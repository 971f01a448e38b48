/* What stands between this user and counting. */
#pragma once

#include <stdbool.h>

struct host_facts {
    bool has_perf_event;
    int paranoid;
    bool privileged; /* CAP_PERFMON or CAP_SYS_ADMIN, in the first user namespace. */
    bool has_core_pmu;
    bool virtual_machine;
    bool nmi_watchdog;
    bool seccomp;
};

/* Each reads its files once. The last two serve a default count on a machine without a PMU. */
struct host_facts host_facts_read(void);
bool host_has_core_pmu(void);
bool host_is_virtual(void);
