/* The one place that turns a plan into descriptors. */
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "pfcount/perf/diagnosis.h"
#include "pfcount/perf/filter.h"
#include "pfcount/perf/meter.h"

/* Where a meter has a clock that runs whenever its target does, it is the first counter. */
enum {
    OWN_CLOCK = 0
};

struct perf_event_attr counter_attr(const struct meter *meter, const struct counter *counter)
{
    struct perf_event_attr attr = perf_attr(counter->event, &counter->encoding);
    attr.inherit = meter->target.inherits;
    attr.inherit_stat = meter->target.inherits && meter->target.reports_exits;
    if (attr.inherit_stat) {
        attr.sample_id_all = 1;
        attr.sample_type = PERF_SAMPLE_TIME;
    }
    attr.disabled = counter->leads;
    if (counter->leads && counter->group) {
        attr.pinned = group_is_pinned(counter->group);
        attr.exclusive = group_is_exclusive(counter->group);
    }
    return attr;
}

static struct counter *add_counter(struct meter *meter, struct counter counter)
{
    struct counter *added = ARENA_PUSH(&meter->arena, meter->counters, meter->count);
    *added = counter;
    added->fd = -1;
    return added;
}

static bool open_counter(struct meter *meter, struct counter *counter, int cpu, int leader)
{
    struct perf_event_attr attr = counter_attr(meter, counter);
    attr.enable_on_exec =
        counter->leads && meter->target.starts_at_exec && counter_has_turn(meter, counter);
    counter->fd = meter->target.cgroup_fd
                      ? perf_open_cgroup(&attr, *meter->target.cgroup_fd, cpu, leader)
                      : perf_open_raising(&attr, meter->target.task, cpu, leader);
    counter->cpu = cpu;
    counter->leader_fd = leader;
    meter->open_errno = counter->fd < 0 ? errno : 0;
    return counter->fd >= 0;
}

static bool cannot_open(const struct meter *meter, const struct event *event, struct error *error)
{
    diagnose_open(event, meter->target.task, meter->open_errno, error);
    if (meter->target.cgroup_fd && (meter->open_errno == ENOENT || meter->open_errno == EINVAL)) {
        error_set(error, "the kernel cannot count it in a cgroup (%s)",
                  strerror(meter->open_errno));
        error_remedy(error, "it needs CONFIG_CGROUP_PERF and, with cgroup2, any one controller in "
                            "the root's cgroup.subtree_control");
    }
    if (meter->target.cpu >= 0)
        return error_context(error, "cannot count %s on CPU %d", event->name, meter->target.cpu);
    return error_context(error, "cannot count %s", event->name);
}

static bool open_clock(struct meter *meter, int cpu, const struct event *for_event,
                       struct error *error)
{
    struct counter clock = {
        .event = &dummy_event, .encoding = *dummy_event.encodings, .leads = true};
    return open_counter(meter, add_counter(meter, clock), cpu, -1) ||
           cannot_open(meter, for_event, error);
}

static bool is_execute(const struct counter *counter)
{
    return counter->encoding.breakpoint_type == HW_BREAKPOINT_X;
}

static bool turns_overlap(const struct plan_group *a, const struct plan_group *b)
{
    return a->first_set < b->first_set + b->set_count && b->first_set < a->first_set + a->set_count;
}

static bool can_lend(const struct counter *lender, const struct counter *borrower)
{
    if (lender->event->kind != EVENT_BREAKPOINT || !counter_is_rotated(lender) || lender->borrows ||
        lender->event->levels != borrower->event->levels)
        return false;
    for (const struct counter *user = lender; user < borrower; user++)
        if (user->fd == lender->fd && turns_overlap(user->group, borrower->group))
            return false;
    return true;
}

/* A breakpoint holds its slot even while it is off, so those that take turns must share. */
static bool borrow_slot(const struct meter *meter, struct counter *borrower)
{
    struct counter *choice = NULL;
    if (meter->open_errno != ENOSPC || !counter_is_rotated(borrower))
        return false;
    /* Some CPUs keep separate slots for code and for data. */
    for (struct counter *lender = meter->counters; lender < borrower; lender++)
        if (can_lend(lender, borrower) && (!choice || is_execute(choice) != is_execute(borrower)))
            choice = lender;
    if (!choice)
        return false;
    borrower->fd = choice->fd;
    borrower->borrows = borrower->shares = choice->shares = true;
    return true;
}

/* False if the event has nothing to count in this slice of the target. */
static bool aim(const struct meter *meter, const struct event *widest, size_t slice,
                struct counter *counter)
{
    const struct target *target = &meter->target;
    const struct event *event = counter->event;
    const struct encoding *encoding = slice_encoding(event, widest, slice);
    if (!encoding)
        return false;
    counter->encoding = *encoding;
    counter->slot = meter->ledger->first_slots[ledger_event_index(meter->ledger, event)] +
                    (event->kind == EVENT_UNCORE && event->encoding_count > slice ? slice : 0);
    return !event->symbol ||
           (target->locate && target->locate(target->context, event, &counter->encoding));
}

/* The time enabled of such a target's counters includes the task's time on other CPUs. */
static bool is_task_on_one_cpu(const struct target *target)
{
    return target->task > 0 && target->cpu >= 0;
}

static bool open_clocks(struct meter *meter, const struct cpu_list *cpus, const struct event *event,
                        struct clocks *clocks, struct error *error)
{
    clocks->first = clocks->count > 0 ? clocks->first : meter->count;
    for (size_t i = 0; i < cpus->count; i++) {
        if (meter->target.cpu >= 0 && meter->target.cpu != cpus->cpus[i])
            continue;
        if (!open_clock(meter, cpus->cpus[i], event, error))
            return false;
        clocks->count++;
    }
    return true;
}

static bool are_on_same_cores(const struct event *a, const struct event *b)
{
    bool are_same = a->kind == EVENT_CORE && a->encoding_count == b->encoding_count;
    for (size_t i = 0; are_same && i < a->encoding_count; i++)
        are_same = cpu_lists_equal(&a->encodings[i].cpus, &b->encodings[i].cpus);
    return are_same;
}

/* An event for some kinds of core is scaled to the task's time on those, not to all its time. */
static bool choose_clocks(struct meter *meter, struct counter *counter, struct error *error)
{
    const struct event *event = counter->event;
    counter->clocks = (struct clocks){0};
    if (!event_skips_cores(event) || meter->target.cpu >= 0) {
        /* A pinned group that loses its counters stops its own clock too. */
        if (counter_is_rotated(counter) || group_is_pinned(counter->group) ||
            (is_task_on_one_cpu(&meter->target) && group_has_kind(counter->group, EVENT_CORE)))
            counter->clocks = (struct clocks){OWN_CLOCK, 1};
        return true;
    }
    for (size_t i = 0; i < meter->count; i++) {
        if (are_on_same_cores(meter->counters[i].event, event)) {
            counter->clocks = meter->counters[i].clocks;
            return true;
        }
    }
    for (size_t i = 0; i < event->encoding_count; i++)
        if (!open_clocks(meter, &event->encodings[i].cpus, event, &counter->clocks, error))
            return false;
    return true;
}

static bool open_slice(struct meter *meter, size_t slice, struct counter model, struct error *error)
{
    struct event_refs members = model.group->members;
    const struct event *widest = widest_member(members);
    int leader = -1;
    for (size_t i = 0; i < members.count; i++) {
        model.event = members.items[i];
        if (!aim(meter, widest, slice, &model))
            continue;
        if (!choose_clocks(meter, &model, error))
            return false;
        bool alone = counter_is_rotated(&model) && model.event->kind == EVENT_BREAKPOINT;
        model.leads = alone || leader < 0;
        struct counter *counter = add_counter(meter, model);
        if (!open_counter(meter, counter, meter->target.cpu, alone ? -1 : leader) &&
            !(alone && borrow_slot(meter, counter)))
            return cannot_open(meter, model.event, error);
        if (!filter_apply(model.event, counter->fd, error))
            return false;
        if (!alone && leader < 0)
            leader = counter->fd;
    }
    return true;
}

static bool belongs_on(const struct target *target, const struct event *widest, size_t slice)
{
    const struct cpu_list *cpus = &widest->encodings[slice].cpus;
    if (widest->kind == EVENT_UNCORE)
        return target->task < 0 && !target->cgroup_fd && cpu_list_has(cpus, target->cpu);
    return !target->uncore_only &&
           (target->cpu < 0 || cpus->count == 0 || cpu_list_has(cpus, target->cpu));
}

static bool open_lookouts(struct meter *meter, const struct plan_group *group, struct error *error)
{
    for (size_t i = 0; !meter->target.uncore_only && i < group->members.count; i++) {
        const struct event *event = group->members.items[i];
        struct lookout lookout = {
            meter->ledger->first_slots[ledger_event_index(meter->ledger, event)], {0}};
        if (!open_clocks(meter, &event->uncovered, event, &lookout.clocks, error))
            return false;
        if (lookout.clocks.count > 0)
            *ARENA_PUSH(&meter->arena, meter->lookouts, meter->lookout_count) = lookout;
    }
    return true;
}

static bool open_group(struct meter *meter, const struct plan_group *group, struct error *error)
{
    const struct event *widest = widest_member(group->members);
    struct counter model = {.group = group};
    if (!open_lookouts(meter, group, error))
        return false;
    for (size_t slice = 0; slice < widest->encoding_count; slice++)
        if (belongs_on(&meter->target, widest, slice) && group_uses_box(group, slice) &&
            !open_slice(meter, slice, model, error))
            return false;
    return true;
}

static bool is_wanted(const struct meter *meter, const struct plan_group *group)
{
    enum plan_part part = meter->target.part;
    return group_is_in_run(group, meter->ledger->run) &&
           (part == PART_ALL || part == (group->needs_symbols ? PART_SYMBOLS : PART_PLAIN));
}

static size_t turns_to_wait(const struct ledger *ledger, const struct plan_group *group)
{
    if (group->sharing != SHARING_TIMER || group_is_in_set(group, ledger->turn))
        return 0;
    return group->first_set + (group->first_set < ledger->turn ? ledger->plan->turn_count : 0) -
           ledger->turn;
}

/* Turn by turn, so that the present turn's breakpoints have slots of their own. */
static bool open_groups(struct meter *meter, struct error *error)
{
    const struct plan *plan = meter->ledger->plan;
    bool needs_clock = plan->turn_count > 0 || is_task_on_one_cpu(&meter->target) ||
                       meter->target.part == PART_CLOCK || meter->target.needs_clock;
    for (size_t i = 0; i < plan->group_count; i++)
        needs_clock |= group_is_pinned(&plan->groups[i]);
    if (needs_clock && !open_clock(meter, meter->target.cpu, &dummy_event, error))
        return false;
    for (size_t wait = 0; wait == 0 || wait < plan->turn_count; wait++)
        for (const struct plan_group *group = plan->groups;
             group < plan->groups + plan->group_count; group++)
            if (is_wanted(meter, group) && turns_to_wait(meter->ledger, group) == wait &&
                !open_group(meter, group, error))
                return false;
    return true;
}

static bool enable(struct meter *meter, struct error *error)
{
    uint64_t start = clock_now();
    for (const struct counter *counter = meter->counters; counter < meter->counters + meter->count;
         counter++)
        if (counter->leads && counter_has_turn(meter, counter) &&
            !counter_control(counter, PERF_EVENT_IOC_ENABLE, NULL, error))
            return false;
    meter->start_lag = clock_now() - start;
    return true;
}

bool meter_open(struct meter *meter, struct ledger *ledger, struct target target,
                struct account *account, struct error *error)
{
    *meter = (struct meter){ledger, ledger->meters, &ledger->meters, .target = target};
    meter_move(meter, account);
    if (meter->next)
        meter->next->link_to_here = &meter->next;
    ledger->meters = meter;
    if (!open_groups(meter, error) || !(target.starts_at_exec || enable(meter, error))) {
        int open_errno = meter->open_errno;
        meter_close(meter);
        meter->open_errno = open_errno;
        return false;
    }
    size_t slot_count = ledger_slot_count(ledger);
    meter->totals = ARENA_NEW(&meter->arena, struct count, meter->count + 2 * slot_count);
    meter->sums = meter->totals + meter->count;
    meter->credited = meter->sums + slot_count;
    return true;
}

void meter_close(struct meter *meter)
{
    if (!meter->ledger)
        return;
    for (size_t i = 0; i < meter->count; i++)
        if (meter->counters[i].fd >= 0 && !meter->counters[i].borrows)
            close(meter->counters[i].fd);
    *meter->link_to_here = meter->next;
    if (meter->next)
        meter->next->link_to_here = meter->link_to_here;
    arena_release(&meter->arena);
    *meter = (struct meter){0};
}
