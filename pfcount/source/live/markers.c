#include "pfcount/source/live/markers.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "pfcount/perf/trial.h"
#include "pfcount/source/follow/machine.h"

/* How far the times of two groups differ over one pass, as they are read one after the other. */
#define LAG_OF_A_PASS (NS_PER_MS / 50)

/* A marker makes a system call for each group, so groups are joined where that changes nothing. */
enum {
    JOINT_OF_KERNEL = -1,
    JOINT_OF_CORE = -2,
};

_Static_assert(sizeof(struct perf_event_attr) <= sizeof((struct pfcount_order *)0)->attr,
               "an order holds an attr");

static bool is_special(const struct plan_group *group)
{
    return group_is_pinned(group) || group_is_exclusive(group);
}

bool markers_prepare(const struct source *source, struct live *live, struct error *error)
{
    if (machine_sampled_registers() == 0) {
        error_set(error, "the markers work only on x86-64 and arm64");
        return error_remedy(error, "use --control, and send begin NAME");
    }
    struct event_refs events = {0};
    bool may_fit = live->plan.run_count == 1;
    for (size_t i = 0; i < live->plan.group_count; i++) {
        const struct plan_group *group = &live->plan.groups[i];
        for (size_t j = 0; group_has_kind(group, EVENT_CORE) && j < group->members.count; j++) {
            const struct event *event = group->members.items[j];
            may_fit &= !is_special(group) && event->encodings->cpus.count == 0;
            event_refs_add(source->arena, &events, event);
        }
    }
    struct error unused;
    live->fits_one_group =
        may_fit && events.count > 1 && trial_together(&live->counts_cpus, events, true, &unused);
    return true;
}

/* The counters with one number make one group. */
static int joint_of(const struct live *live, const struct counter *counter)
{
    const struct plan_group *group = counter->group;
    int own = counter->leader_fd < 0 ? counter->fd : counter->leader_fd;
    if (!group || is_special(group) || group_has_kind(group, EVENT_OTHER_PMU))
        return own;
    if (!group_has_kind(group, EVENT_CORE))
        return JOINT_OF_KERNEL;
    return live->fits_one_group ? JOINT_OF_CORE : own;
}

static struct pfcount_order order_for(const struct marked_run *run, const struct source *source,
                                      const struct counter *counter, bool leads)
{
    const struct measure *measure =
        counter->group
            ? source->measures.items[ledger_event_index(run->pattern.ledger, counter->event)]
            : NULL;
    bool is_steady = measure && measure->steadiness != STEADY_NOT;
    struct pfcount_order order = {
        (leads ? PFCOUNT_LEADS : 0U) | (is_steady ? PFCOUNT_IS_STEADY : 0U), .cpu = counter->cpu};
    struct perf_event_attr attr = counter_attr(&run->pattern, counter);
    attr.disabled = leads;
    attr.read_format |= PERF_FORMAT_GROUP;
    memcpy(order.attr, &attr, sizeof attr);
    return order;
}

bool markers_open(struct marked_run *run, const struct source *source, struct ledger *ledger,
                  struct error *error)
{
    const struct live *live = live_state(source);
    const struct meter *pattern = &run->pattern;
    struct target self = {.cpu = -1, .starts_at_exec = true};
    if (!meter_open(&run->pattern, ledger, self, NULL, error) ||
        !book_open(&run->book, pattern->count, source->job->by_task ? PFCOUNT_IS_BY_TASK : 0,
                   error))
        return false;
    run->counters = ARENA_NEW(ledger->arena, size_t, pattern->count);
    bool *is_placed = ARENA_NEW(ledger->arena, bool, pattern->count);
    size_t placed = 0;
    for (size_t first = 0; first < pattern->count; first++) {
        int joint = joint_of(live, &pattern->counters[first]);
        for (size_t i = is_placed[first] ? pattern->count : first; i < pattern->count; i++) {
            if (joint_of(live, &pattern->counters[i]) != joint)
                continue;
            is_placed[i] = true;
            run->book.orders[placed] = order_for(run, source, &pattern->counters[i], i == first);
            run->counters[placed++] = i;
        }
    }
    return true;
}

bool markers_settle(struct marked_run *run, const struct source *source)
{
    struct ledger *ledger = run->pattern.ledger;
    struct region_sums sums = book_read(&run->book, ledger->arena, source);
    for (size_t i = 0; i < sums.count; i++) {
        const struct region_sum *sum = &sums.items[i];
        struct account *account = ledger_add_task(ledger, sum->point);
        for (size_t order = 0; order < run->book.order_count; order++)
            run->pattern.totals[run->counters[order]] = sum->counts[order];
        run->pattern.read_lag = MIN(sum->calls, UINT32_MAX) * LAG_OF_A_PASS;
        meter_share(&run->pattern, run->pattern.totals, account);
        account->calls.count.raw = sum->calls;
        account->flaw = sum->flaw;
        account->doubt = sum->doubt;
    }
    return sums.count > 0;
}
