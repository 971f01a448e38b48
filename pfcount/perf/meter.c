#include "pfcount/perf/meter.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "pfcount/perf/diagnosis.h"

/* The opening of one target's counters. */
struct opening {
    struct counters *counters;
    const struct target *target;
    size_t first; /* The target's first counter. */
    size_t clock; /* Runs whenever the target does. */
    struct error *error;
};

static bool is_rotated(const struct counter *counter)
{
    return counter->group && counter->group->sharing == SHARING_TIMER;
}

static bool counter_has_turn(const struct counters *counters, const struct counter *counter)
{
    return !is_rotated(counter) || group_is_in_set(counter->group, counters->turn);
}

struct perf_event_attr counter_attr(const struct counters *counters, const struct counter *counter)
{
    const struct request *request = counters->source->request;
    const struct target *target = &counters->targets.items[counter->target];
    struct perf_event_attr attr = perf_attr(counter->event, counter->encoding);
    attr.inherit = target->task > 0 && !request->no_inherit;
    attr.inherit_stat = attr.inherit && request->per_task && target->starts_at_exec;
    if (attr.inherit_stat) {
        attr.sample_id_all = 1;
        attr.sample_type = PERF_SAMPLE_TIME;
    }
    attr.disabled = counter->leads;
    return attr;
}

static struct counter *add_counter(const struct opening *opening, struct counter counter)
{
    struct counters *counters = opening->counters;
    counter.target = counters->targets.count - 1;
    counter.fd = -1;
    struct counter *added = ARENA_PUSH(counters->arena, counters->items, counters->count);
    *added = counter;
    return added;
}

static bool open_counter(const struct opening *opening, struct counter *counter, int cpu,
                         int leader)
{
    struct counters *counters = opening->counters;
    struct perf_event_attr attr = counter_attr(counters, counter);
    attr.enable_on_exec =
        counter->leads && opening->target->starts_at_exec && counter_has_turn(counters, counter);
    counter->fd =
        perf_open_raising(counters->source->launcher, &attr, opening->target->task, cpu, leader);
    counters->open_errno = counter->fd < 0 ? errno : 0;
    return counter->fd >= 0;
}

static bool cannot_open(const struct opening *opening, const struct event *event)
{
    diagnose_open(event, opening->target->task, opening->counters->open_errno, opening->error);
    if (opening->target->cpu >= 0)
        return error_context(opening->error, "cannot count %s on CPU %d", event->name,
                             opening->target->cpu);
    return error_context(opening->error, "cannot count %s", event->name);
}

static bool open_clock(const struct opening *opening, int cpu, const struct event *for_event)
{
    struct counter clock = {
        .event = &dummy_event, .encoding = dummy_event.encodings, .leads = true};
    return open_counter(opening, add_counter(opening, clock), cpu, -1) ||
           cannot_open(opening, for_event);
}

static bool is_execute(const struct counter *counter)
{
    return counter->encoding->breakpoint_type == HW_BREAKPOINT_X;
}

static bool turns_overlap(const struct plan_group *a, const struct plan_group *b)
{
    return a->first_set < b->first_set + b->set_count && b->first_set < a->first_set + a->set_count;
}

static bool can_lend(const struct counter *lender, const struct counter *borrower)
{
    if (lender->event->kind != EVENT_BREAKPOINT || !is_rotated(lender) || lender->borrows ||
        lender->event->levels != borrower->event->levels)
        return false;
    for (const struct counter *user = lender; user < borrower; user++)
        if (user->fd == lender->fd && turns_overlap(user->group, borrower->group))
            return false;
    return true;
}

/* A breakpoint holds its slot even while it is off, so those that take turns must share. */
static bool borrow_slot(const struct opening *opening, struct counter *borrower)
{
    struct counter *choice = NULL;
    if (opening->counters->open_errno != ENOSPC || !is_rotated(borrower))
        return false;
    /* Some CPUs keep separate slots for code and for data. */
    for (struct counter *lender = opening->counters->items + opening->first; lender < borrower;
         lender++)
        if (can_lend(lender, borrower) && (!choice || is_execute(choice) != is_execute(borrower)))
            choice = lender;
    if (!choice)
        return false;
    borrower->fd = choice->fd;
    borrower->borrows = borrower->shares = choice->shares = true;
    return true;
}

static bool open_slice(const struct opening *opening, const struct plan_group *group, size_t slice,
                       struct counter model)
{
    const struct event *widest = widest_member(group->members);
    int leader = -1;
    for (size_t i = 0; i < group->members.count; i++) {
        model.event = group->members.items[i];
        model.encoding = slice_encoding(model.event, widest, slice);
        if (!model.encoding)
            continue;
        bool alone = is_rotated(&model) && model.event->kind == EVENT_BREAKPOINT;
        model.leads = alone || leader < 0;
        struct counter *counter = add_counter(opening, model);
        if (!open_counter(opening, counter, opening->target->cpu, alone ? -1 : leader) &&
            !(alone && borrow_slot(opening, counter)))
            return cannot_open(opening, model.event);
        if (!alone && leader < 0)
            leader = counter->fd;
    }
    return true;
}

static bool belongs_on(const struct target *target, const struct event *widest, size_t slice)
{
    const struct cpu_list *cpus = &widest->encodings[slice].cpus;
    if (widest->kind == EVENT_UNCORE)
        return target->task < 0 && cpu_list_has(cpus, target->cpu);
    return !target->uncore_only &&
           (target->cpu < 0 || cpus->count == 0 || cpu_list_has(cpus, target->cpu));
}

static bool may_be_multiplexed(const struct plan_group *group)
{
    for (size_t i = 0; i < group->members.count; i++)
        if (group->members.items[i]->kind == EVENT_CORE)
            return true;
    return false;
}

/* An event for one kind of core is scaled to the task's time on such cores, not to all its time. */
static bool choose_clocks(const struct opening *opening, const struct event *widest,
                          struct counter *model)
{
    const struct cpu_list *cpus = &widest->encodings[0].cpus;
    if (widest->kind == EVENT_CORE && widest->encoding_count == 1 && cpus->count > 0 &&
        opening->target->cpu < 0) {
        model->first_clock = opening->counters->count;
        model->clock_count = cpus->count;
        for (size_t i = 0; i < cpus->count; i++)
            if (!open_clock(opening, cpus->cpus[i], widest))
                return false;
    } else if (is_rotated(model) ||
               (target_is_task_on_one_cpu(opening->target) && may_be_multiplexed(model->group))) {
        model->first_clock = opening->clock;
        model->clock_count = 1;
    }
    return true;
}

static bool open_group(const struct opening *opening, const struct plan_group *group)
{
    const struct event *widest = widest_member(group->members);
    struct counter model = {.group = group};
    if (!choose_clocks(opening, widest, &model))
        return false;
    for (size_t slice = 0; slice < widest->encoding_count; slice++)
        if (belongs_on(opening->target, widest, slice) && group_uses_box(group, slice) &&
            !open_slice(opening, group, slice, model))
            return false;
    return true;
}

/* Turn by turn, so that the first turn's breakpoints have slots of their own. */
static bool open_groups(const struct opening *opening)
{
    const struct counters *counters = opening->counters;
    const struct plan *plan = counters->plan;
    if ((plan->turn_count > 0 || target_is_task_on_one_cpu(opening->target)) &&
        !open_clock(opening, opening->target->cpu, &dummy_event))
        return false;
    for (size_t turn = 0; turn == 0 || turn < plan->turn_count; turn++) {
        for (const struct plan_group *group = plan->groups;
             group < plan->groups + plan->group_count; group++) {
            bool in_run = group->sharing != SHARING_RUNS || group_is_in_set(group, counters->run);
            size_t first_turn = group->sharing == SHARING_TIMER ? group->first_set : 0;
            if (in_run && first_turn == turn && !open_group(opening, group))
                return false;
        }
    }
    return true;
}

static bool enable_from(const struct opening *opening)
{
    const struct counters *counters = opening->counters;
    for (size_t i = opening->first; i < counters->count; i++)
        if (counters->items[i].leads && counter_has_turn(counters, &counters->items[i]) &&
            !counter_control(&counters->items[i], PERF_EVENT_IOC_ENABLE, NULL, opening->error))
            return false;
    return true;
}

static void close_from(struct counters *counters, size_t first)
{
    for (size_t i = first; i < counters->count; i++)
        if (counters->items[i].fd >= 0 && !counters->items[i].borrows)
            close(counters->items[i].fd);
    counters->count = first;
}

bool counters_open(struct counters *counters, struct target target, struct error *error)
{
    *ARENA_PUSH(counters->arena, counters->targets.items, counters->targets.count) = target;
    struct opening opening = {counters, &target, counters->count, counters->count, error};
    if (open_groups(&opening) && (target.starts_at_exec || enable_from(&opening)))
        return true;
    close_from(counters, opening.first);
    counters->targets.count--;
    return false;
}

void counters_close(struct counters *counters)
{
    close_from(counters, 0);
    counters->targets.count = 0;
}

bool counter_control(const struct counter *counter, unsigned long action, void *argument,
                     struct error *error)
{
    return ioctl(counter->fd, action, argument) == 0 ||
           error_set(error, "cannot switch the counter of %s: %s", counter->event->name,
                     strerror(errno));
}

bool counter_update(struct counter *counter, struct error *error)
{
    struct count now;
    if (!perf_read(counter->fd, &now))
        return error_set(error, "cannot read the counter of %s: %s", counter->event->name,
                         strerror(errno));
    struct count growth = count_since(counter->last_read, now);
    count_add(&counter->last_read, growth);
    count_add(&counter->total, growth);
    return true;
}

bool counters_update(struct counters *counters, struct error *error)
{
    for (struct counter *counter = counters->items; counter < counters->items + counters->count;
         counter++)
        if ((!counter->shares || counter_has_turn(counters, counter)) &&
            !counter_update(counter, error))
            return false;
    return true;
}

bool counters_restart(struct counters *counters, struct error *error)
{
    if (!counters_update(counters, error))
        return false;
    for (size_t i = 0; i < counters->count; i++)
        counters->items[i].total = (struct count){0};
    return true;
}
