#include "pfcount/perf/trial.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/strings.h"
#include "pfcount/perf/diagnosis.h"
#include "pfcount/perf/perf.h"
#include "pfcount/perf/probe.h"

/* Long enough for the kernel to rotate a group past another user's counters. */
#define PATIENCE (30 * NS_PER_MS)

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
        fds[opened] = probe_counter(trial->on_cpu, event, encoding, cpus, opened ? fds[0] : -1);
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
    if (cpus->count == 0 || trial->on_cpu || trial->widest->kind == EVENT_UNCORE)
        return try_slice(trial, why);
    struct arena scratch = {0};
    struct cpu_list allowed = cpu_list_allowed(&scratch);
    bool fits = !cpu_list_pin(cpus) || try_slice(trial, why);
    cpu_list_pin(&allowed);
    arena_release(&scratch);
    return fits;
}

/* The sets of a plan mix kinds of core, so each kind is tried with the events that it has. */
bool trial_together(void *on_cpu, struct event_refs events, bool as_typed, struct error *why)
{
    struct trial trial = {*(const bool *)on_cpu, events, widest_member(events), 0, as_typed};
    if (trial.widest->kind != EVENT_CORE || trial.widest->encodings->cpus.count == 0)
        return try_on_its_cores(&trial, why);
    struct arena scratch = {0};
    struct strings tried = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < events.count; i++) {
        trial.widest = events.items[i];
        for (trial.slice = 0; fits && trial.slice < trial.widest->encoding_count; trial.slice++) {
            const struct encoding *encoding = &trial.widest->encodings[trial.slice];
            if (encoding->cpus.count == 0 || strings_find(tried, encoding->device))
                continue;
            strings_add(&scratch, &tried, encoding->device);
            fits = try_on_its_cores(&trial, why);
        }
    }
    arena_release(&scratch);
    return fits;
}
