#include "pfcount/perf/probe.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "pfcount/perf/diagnosis.h"
#include "pfcount/perf/perf.h"

/* Long enough for the kernel to rotate a group past another user's counters. */
#define PATIENCE (30 * NS_PER_MS)

static bool needs_whole_cpu(bool on_cpu, const struct event *event)
{
    return event->kind == EVENT_UNCORE || on_cpu;
}

static int open_trial(bool on_cpu, const struct event *event, const struct encoding *encoding,
                      const struct cpu_list *cpus, int leader)
{
    struct perf_event_attr attr = perf_attr(event, encoding);
    attr.disabled = leader < 0;
    /* Any aligned address will do for a symbol that is not loaded yet. */
    if (event->symbol)
        attr.bp_addr = 1U << 16;
    if (needs_whole_cpu(on_cpu, event))
        return perf_open_raising(&attr, -1, cpus->count ? cpus->cpus[0] : 0, leader);
    return perf_open_raising(&attr, 0, -1, leader);
}

enum quality probe_open(const struct event *event, bool on_cpu, int *fd, struct error *why)
{
    *fd = -1;
    if (event->foreign_model) {
        error_set(why, "it is an event of %s, not of this CPU, where its code means something else",
                  event->foreign_model);
        error_remedy(why, "look it up with -i, or plan for it with --check-events-only");
        return QUALITY_UNSUPPORTED;
    }
    /* Boxes are all alike, but one kind of core may lack an event that another has. */
    size_t tried = event->kind == EVENT_CORE ? event->encoding_count : 1;
    for (size_t i = 0; i < tried; i++) {
        file_close(fd);
        *fd = open_trial(on_cpu, event, &event->encodings[i], &event->encodings[i].cpus, -1);
        if (*fd >= 0)
            continue;
        enum quality fate =
            diagnose_open(event, needs_whole_cpu(on_cpu, event) ? -1 : 0, errno, why);
        if (i > 0)
            error_context(why, "on %s", event->encodings[i].device);
        return fate;
    }
    return QUALITY_EXACT;
}

enum quality event_probe(const struct event *event, struct error *why)
{
    int fd = -1;
    enum quality fate =
        event->kind == EVENT_TOOL ? QUALITY_EXACT : probe_open(event, false, &fd, why);
    file_close(&fd);
    return fate;
}

static bool group_runs(int leader, uint64_t patience)
{
    struct count count = {0};
    uint64_t deadline = clock_now() + patience;
    if (ioctl(leader, PERF_EVENT_IOC_ENABLE, 0) != 0)
        return false;
    while (perf_read(leader, &count) && count.running == 0 && clock_now() < deadline)
        continue;
    return count.running > 0;
}

struct trial {
    bool on_cpu;
    struct event_refs events;
    const struct event *widest;
    size_t slice;
    bool as_typed;
};

/* Returns 0, the errno of the member that would not open, or -1 if the group never runs. */
static int try_members(const struct trial *trial, size_t count, size_t *culprit)
{
    struct arena scratch = {0};
    int *fds = ARENA_NEW(&scratch, int, count);
    size_t opened = 0;
    int failure = 0;
    const struct cpu_list *cpus = &trial->widest->encodings[trial->slice].cpus;
    for (size_t i = 0; i < count && !failure; i++) {
        const struct event *event = trial->events.items[i];
        const struct encoding *encoding = slice_encoding(event, trial->widest, trial->slice);
        if (!encoding)
            continue;
        *culprit = i;
        fds[opened] = open_trial(trial->on_cpu, event, encoding, cpus, opened ? fds[0] : -1);
        if (fds[opened] < 0)
            failure = errno;
        else
            opened++;
    }
    if (!failure && opened && !group_runs(fds[0], trial->as_typed ? PATIENCE : 0))
        failure = -1;
    while (opened > 0)
        close(fds[--opened]);
    arena_release(&scratch);
    return failure;
}

static bool explain_failure(const struct event *culprit, size_t before, int failure,
                            struct error *why)
{
    if (failure > 0 && failure != EINVAL) {
        diagnose_open(culprit, 0, failure, why);
        return error_context(why, "%s, member %zu", culprit->name, before + 1);
    }
    error_set(why,
              failure < 0 ? "with %s, member %zu, the group opens but never runs: too few counters "
                            "are free"
                          : "the kernel has no room for %s, member %zu, beside those before it",
              culprit->name, before + 1);
    diagnose_watchdog(culprit, why);
    return false;
}

static bool try_slice(const struct trial *trial, struct error *why)
{
    size_t culprit = 0;
    int failure = try_members(trial, trial->events.count, &culprit);
    if (!failure)
        return true;
    /* An earlier member may already have been one too many, although it opened. */
    size_t earlier = 0;
    while (culprit > 1 && try_members(trial, culprit, &earlier) < 0) {
        culprit = earlier;
        failure = -1;
    }
    return explain_failure(trial->events.items[culprit], culprit, failure, why);
}

/* A group for one kind of core runs only while pfcount is on such a core. */
static bool try_on_its_cores(const struct trial *trial, struct error *why)
{
    const struct cpu_list *cpus = &trial->widest->encodings[trial->slice].cpus;
    if (cpus->count == 0 || needs_whole_cpu(trial->on_cpu, trial->widest))
        return try_slice(trial, why);
    struct arena scratch = {0};
    struct cpu_list allowed = cpu_list_allowed(&scratch);
    bool fits = !cpu_list_pin(cpus) || try_slice(trial, why);
    cpu_list_pin(&allowed);
    arena_release(&scratch);
    return fits;
}

bool probe_together(void *on_cpu, struct event_refs events, bool as_typed, struct error *why)
{
    struct trial trial = {*(const bool *)on_cpu, events, widest_member(events), 0, as_typed};
    size_t slices = trial.widest->kind == EVENT_CORE ? trial.widest->encoding_count : 1;
    for (; trial.slice < slices; trial.slice++)
        if (!try_on_its_cores(&trial, why))
            return false;
    return true;
}
