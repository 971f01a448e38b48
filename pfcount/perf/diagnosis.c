#include "pfcount/perf/diagnosis.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/resource.h>

#include "base/text.h"
#include "libevents/host_model.h"
#include "pfcount/perf/host.h"

static enum quality no_pmu(const struct event *event, struct error *why)
{
    /* Every run with the default events says this, so it is short and reads nothing. */
    if (event->spec && event->spec->optional) {
        error_set(why, "no PMU");
        error_remedy(why, "try --simulate");
    } else if (host_is_virtual()) {
        error_set(why, "this virtual machine has no PMU (hardware counters)");
        error_remedy(why, "count under Valgrind with --simulate, or turn on the hypervisor's "
                          "virtual PMU");
    } else {
        error_set(why, "the kernel has found no PMU (hardware counters) on this machine");
        error_remedy(why, "count under Valgrind with --simulate");
    }
    return QUALITY_UNSUPPORTED;
}

static enum quality seccomp_filter(struct error *why)
{
    error_set(why, "a seccomp filter, such as a container's, forbids perf_event_open");
    error_remedy(why, "start the container with --cap-add PERFMON, or allow the call in its "
                      "seccomp profile");
    return QUALITY_DENIED;
}

/* Intel's any=1 also counts what others run on the core's second thread. */
static bool sees_both_threads(const struct event *event)
{
    const uint64_t any_thread = UINT64_C(1) << 21;
    return event->kind == EVENT_CORE && event->encodings->type >= PERF_TYPE_RAW &&
           event->encodings->config & any_thread &&
           text_same(host_identity()->vendor, "GenuineIntel");
}

/* The highest perf_event_paranoid that lets an ordinary user open the event. */
static int level_needed(const struct event *event, pid_t task)
{
    if (task < 0 || sees_both_threads(event))
        return 0;
    return event->levels & LEVEL_KERNEL ? 1 : 2;
}

static enum quality too_paranoid(const struct event *event, pid_t task, int paranoid,
                                 struct error *why)
{
    static const char *const forbidden[] = {"counting whole CPUs", "counting at kernel level",
                                            "all counting"};
    int needed = level_needed(event, task);
    bool user_level_would_do = needed == 1 && paranoid == 2 && event->levels_asked;
    error_set(why, "perf_event_paranoid is %d, which forbids ordinary users %s", paranoid,
              paranoid <= 2 && task >= 0 && needed == 0
                  ? "counting both threads of a core, as any=1 does"
                  : forbidden[paranoid > 2 ? 2 : needed]);
    error_remedy(why, "%srun 'sudo sysctl kernel.perf_event_paranoid=%d'",
                 user_level_would_do ? "count at user level alone, or " : "", needed);
    return QUALITY_DENIED;
}

static enum quality denied(const struct event *event, pid_t task, int error_number,
                           const struct host_facts *host, struct error *why)
{
    /* The paranoid level gives EACCES; container runtimes' filters give EPERM. */
    if (host->seccomp && error_number == EPERM)
        return seccomp_filter(why);
    if (!host->privileged && host->paranoid > level_needed(event, task))
        return too_paranoid(event, task, host->paranoid, why);
    if (task > 0 && !host->privileged) {
        error_set(why, "process %d belongs to another user, or may not be traced", task);
        error_remedy(why, "run pfcount as its owner or as root");
    } else if (host->seccomp) {
        return seccomp_filter(why);
    } else {
        error_set(why, "the kernel denies it (%s), although perf_event_paranoid allows it",
                  strerror(error_number));
        error_remedy(why, "run as root, or look for a denial by SELinux, AppArmor or lockdown");
    }
    return QUALITY_DENIED;
}

static void out_of_files(struct error *why)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    error_set(why, "each counter needs a file descriptor, and the hard limit of %ju is used up",
              (uintmax_t)limit.rlim_max);
    error_remedy(why, "count fewer events or CPUs, or raise the limit with ulimit -Hn");
}

static void bad_breakpoint(int error_number, struct error *why)
{
    if (error_number == ENOSPC) {
        error_set(why, "the CPU's breakpoint slots are used up");
        error_remedy(why, "use --split runs and no braces, or stop the debugger that holds them");
    } else {
        error_set(why, "the kernel refuses this breakpoint (%s)", strerror(error_number));
        error_remedy(why, "use a user address that is aligned to the length, and w, rw or x");
    }
}

static void refused(const struct event *event, int error_number, struct error *why)
{
    if (error_number == EBUSY) {
        error_set(why, "another program has this PMU to itself");
        error_remedy(why, "stop the other profiler");
    } else if (error_number == ENOENT || error_number == ENODEV) {
        error_set(why, "this %s does not have the event",
                  event->kind == EVENT_SOFTWARE ? "kernel" : "CPU's PMU");
        error_remedy(why, "pfcount -l lists the events");
    } else if (error_number == EINVAL || error_number == EOPNOTSUPP) {
        error_set(why, "the kernel does not accept this encoding here (%s)",
                  strerror(error_number));
        error_remedy(why, "check its unit masks, modifiers and levels with pfcount -i");
    } else {
        error_set(why, "perf_event_open failed: %s", strerror(error_number));
    }
}

enum quality diagnose_open(const struct event *event, pid_t task, int error_number,
                           struct error *why)
{
    /* Reading the host's facts would need a descriptor too. */
    if (error_number == EMFILE) {
        out_of_files(why);
        return QUALITY_UNSUPPORTED;
    }
    if (event->kind == EVENT_CORE && !host_has_core_pmu())
        return no_pmu(event, why);
    struct host_facts host = host_facts_read();
    if (error_number == EACCES || error_number == EPERM)
        return denied(event, task, error_number, &host, why);
    if (error_number == ENOSYS && host.seccomp && host.has_perf_event)
        return seccomp_filter(why);
    if (error_number == ENOSYS || (error_number == ENODEV && !host.has_perf_event)) {
        error_set(why, "this kernel has no perf_event");
        error_remedy(why, "count under Valgrind with --simulate");
    } else if (error_number == ESRCH) {
        error_set(why, "process %d has ended", task);
    } else if (event->kind == EVENT_BREAKPOINT) {
        bad_breakpoint(error_number, why);
    } else {
        refused(event, error_number, why);
    }
    return QUALITY_UNSUPPORTED;
}

void diagnose_watchdog(const struct event *event, struct error *why)
{
    if (event->kind == EVENT_CORE && host_facts_read().nmi_watchdog)
        error_remedy(why, "the NMI watchdog holds a counter, which 'sudo sysctl "
                          "kernel.nmi_watchdog=0' frees");
}
