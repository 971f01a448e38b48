#include "pfcount/perf/probe.h"

#include <errno.h>

#include "base/file.h"
#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/host_model.h"
#include "libevents/query.h"
#include "libevents/vendor/chip.h"
#include "pfcount/perf/diagnosis.h"
#include "pfcount/perf/perf.h"

int probe_counter(bool on_cpu, const struct event *event, const struct encoding *encoding,
                  const struct cpu_list *cpus, int leader)
{
    struct perf_event_attr attr = perf_attr(event, encoding);
    attr.disabled = leader < 0;
    /* Any aligned address will do for a symbol that is not loaded yet. */
    if (event->symbol)
        attr.bp_addr = 1U << 16;
    if (on_cpu || event->kind == EVENT_UNCORE)
        return perf_open_raising(&attr, -1, cpus->count ? cpus->cpus[0] : 0, leader);
    return perf_open_raising(&attr, 0, -1, leader);
}

static int open_alone(struct arena *arena, bool on_cpu, const struct event *event,
                      const struct encoding *encoding)
{
    struct event slots;
    if (!encoding->needs_slots || !event_leader(arena, event, &slots))
        return probe_counter(on_cpu, event, encoding, &encoding->cpus, -1);
    int leader = probe_counter(on_cpu, &slots, slots.encodings, &encoding->cpus, -1);
    int fd = leader < 0 ? -1 : probe_counter(on_cpu, event, encoding, &encoding->cpus, leader);
    int cause = errno;
    bool is_open = fd >= 0;
    file_close(&fd);
    if (!is_open)
        file_close(&leader);
    errno = cause;
    return leader;
}

static enum quality widen(struct event *event, struct error *why)
{
    const unsigned both = LEVEL_USER | LEVEL_KERNEL;
    bool is_narrow = (event->levels & both) != both;
    if ((event->levels_asked && is_narrow) || event->exclude_guest || event->exclude_host) {
        error_set(why, "this CPU's PMU cannot tell levels apart");
        error_remedy(why, "leave out the levels, or give -u -k");
        return QUALITY_UNSUPPORTED;
    }
    if (is_narrow)
        notes_add(&event->notes, "%s counts at every level: this CPU's PMU cannot tell them apart",
                  event->name);
    event->levels = LEVEL_ALL;
    return QUALITY_EXACT;
}

/* Apple's PMUs count only outside guests. Some of RISC-V's and s390's can leave nothing out. */
static enum quality open_otherwise(struct arena *arena, bool on_cpu, struct event *event,
                                   const struct encoding *encoding, int *fd, struct error *why)
{
    struct event other = *event;
    other.is_host_only = true;
    *fd = event->exclude_host ? -1 : open_alone(arena, on_cpu, &other, encoding);
    event->is_host_only |= *fd >= 0;
    if (*fd >= 0)
        return QUALITY_EXACT;
    other.is_host_only = other.exclude_guest = other.exclude_host = false;
    other.levels = LEVEL_ALL;
    *fd = open_alone(arena, on_cpu, &other, encoding);
    if (*fd >= 0)
        return widen(event, why);
    /* The kernel checks the permission first, so a denial says something only on such a make. */
    bool is_denied = errno == EACCES;
    const char *vendor = host_identity()->vendor;
    if (!is_denied || (*vendor && !text_begins(vendor, "IBM")))
        return QUALITY_UNSUPPORTED;
    diagnose_open(&other, 0, EACCES, why);
    error_context(why, "its PMU may be unable to leave the kernel out");
    return QUALITY_DENIED;
}

static enum quality open_encoding(struct arena *arena, bool on_cpu, struct event *event,
                                  const struct encoding *encoding, int *fd, struct error *why)
{
    if (event->kind == EVENT_CORE && device_lacks(encoding)) {
        error_set(why, "this CPU's PMU does not have the event, which would open and read 0");
        error_remedy(why, "pfcount -l marks the events that it lacks");
        return QUALITY_UNSUPPORTED;
    }
    *fd = open_alone(arena, on_cpu, event, encoding);
    if (*fd >= 0)
        return QUALITY_EXACT;
    int cause = errno;
    enum quality fate =
        diagnose_open(event, on_cpu || event->kind == EVENT_UNCORE ? -1 : 0, cause, why);
    if (event->kind == EVENT_CORE && (cause == EOPNOTSUPP || cause == EINVAL))
        fate = open_otherwise(arena, on_cpu, event, encoding, fd, why);
    if (fate != QUALITY_EXACT)
        file_close(fd);
    return fate;
}

/* One kind of core may lack an event that another has. */
static enum quality open_on_each_kind(struct arena *arena, bool on_cpu, struct event *event,
                                      int *fd, struct error *why)
{
    struct encoding *kept = ARENA_NEW(arena, struct encoding, event->encoding_count);
    size_t count = 0;
    for (size_t i = 0; i < event->encoding_count; i++) {
        const struct encoding *encoding = &event->encodings[i];
        file_close(fd);
        enum quality fate = open_encoding(arena, on_cpu, event, encoding, fd, why);
        if (fate == QUALITY_DENIED)
            return fate;
        if (fate == QUALITY_EXACT)
            kept[count++] = *encoding;
        else
            event->uncovered = cpu_lists_join(arena, &event->uncovered, &encoding->cpus);
    }
    if (count == 0)
        return QUALITY_UNSUPPORTED;
    bool has_lost_some = count < event->encoding_count;
    event->encodings = kept;
    event->encoding_count = count;
    if (has_lost_some)
        event_note_cores(event);
    return QUALITY_EXACT;
}

enum quality probe_open(struct arena *arena, struct event *event, bool on_cpu, int *fd,
                        struct error *why)
{
    *fd = -1;
    if (event->foreign_model && vendor_table_is_hosts(event->foreign_model))
        return diagnose_open(event, 0, ENOENT, why);
    if (event->foreign_model) {
        error_set(why, "it is an event of %s, not of this CPU, where its code means something else",
                  event->foreign_model);
        error_remedy(why, "look it up with -i, or plan for it with --check-events-only");
        return QUALITY_UNSUPPORTED;
    }
    /* Boxes are all alike. */
    if (event->kind != EVENT_CORE || event->encoding_count == 1)
        return open_encoding(arena, on_cpu, event, event->encodings, fd, why);
    return open_on_each_kind(arena, on_cpu, event, fd, why);
}

enum quality event_probe(struct arena *arena, struct event *event, struct error *why)
{
    int fd = -1;
    enum quality fate =
        event->kind == EVENT_TOOL ? QUALITY_EXACT : probe_open(arena, event, false, &fd, why);
    file_close(&fd);
    return fate;
}
