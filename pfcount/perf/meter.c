/* From the counts of a meter's counters to those of an account's slots. */
#include "pfcount/perf/meter.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "base/clock.h"

/* Less than any turn of the kernel's, even if pfcount was held up between two calls. */
#define MOST_LAG (NS_PER_MS / 2)

bool counter_is_rotated(const struct counter *counter)
{
    return counter->group && counter->group->sharing == SHARING_TIMER;
}

bool counter_has_turn(const struct meter *meter, const struct counter *counter)
{
    return !counter_is_rotated(counter) || group_is_in_set(counter->group, meter->ledger->turn);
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
    /* A pinned group that found no counters reads as empty, and its clock shows the loss. */
    if (!perf_read(counter->fd, &now))
        return (errno == ENODATA && counter->group && group_is_pinned(counter->group)) ||
               error_set(error, "cannot read the counter of %s: %s", counter->event->name,
                         strerror(errno));
    struct count growth = count_since(counter->last_read, now);
    count_add(&counter->last_read, growth);
    count_add(&counter->total, growth);
    if (counter->event->is_gauge)
        counter->total.raw = now.raw;
    return true;
}

static uint64_t time_by(struct clocks clocks, const struct count *counts)
{
    uint64_t time = 0;
    for (size_t i = 0; i < clocks.count; i++)
        time += counts[clocks.first + i].running;
    return time;
}

static struct count timed_count(const struct meter *meter, const struct count *counts, size_t index)
{
    const struct counter *counter = &meter->counters[index];
    struct count count = counts[index];
    if (counter->clocks.count > 0 || (meter->target.task >= 0 && meter->target.cpu >= 0))
        count.enabled = MAX(time_by(counter->clocks, counts), count.running);
    /* A cgroup's time starts a moment before its events do, and these never wait for a counter. */
    else if (meter->target.cgroup_fd && !group_has_kind(counter->group, EVENT_CORE))
        count.enabled = count.running;
    return count;
}

/* Times that come from several descriptors of a running task differ by the moments between them. */
static void forgive_lag(const struct meter *meter, struct count *sum)
{
    if (sum->enabled <= sum->running + MIN(meter->start_lag + meter->read_lag, MOST_LAG))
        sum->enabled = sum->running;
}

/* An event has several counters on hybrid PMUs, of which only one can be running at a time. */
static void sum_slots(struct meter *meter, const struct count *counts)
{
    memset(meter->sums, 0, ledger_slot_count(meter->ledger) * sizeof *meter->sums);
    for (size_t i = 0; i < meter->count; i++) {
        if (!meter->counters[i].group)
            continue;
        struct count count = timed_count(meter, counts, i);
        struct count *sum = &meter->sums[meter->counters[i].slot];
        sum->raw += count.raw;
        sum->enabled = sum->enabled > 0 ? MIN(sum->enabled, count.enabled) : count.enabled;
        sum->running += count.running;
    }
    for (const struct counter *counter = meter->counters; counter < meter->counters + meter->count;
         counter++)
        if (counter->group && counter->event->kind != EVENT_UNCORE &&
            (counter->group->members.items[0]->encodings->cpus.count > 0 ||
             counter->encoding.cpus.count > 0 || group_is_pinned(counter->group)))
            forgive_lag(meter, &meter->sums[counter->slot]);
}

static void credit(const struct meter *meter, const struct count *counts, struct account *account)
{
    for (size_t i = 0; i < ledger_slot_count(meter->ledger); i++)
        count_add(&account->slots[i].count, meter->sums[i]);
    for (size_t i = 0; i < meter->count; i++) {
        if (!meter->counters[i].group)
            continue;
        struct slot *slot = &account->slots[meter->counters[i].slot];
        slot->is_counted = true;
        if (meter->counters[i].event->is_gauge)
            slot->count = (struct count){.raw = counts[i].raw};
    }
    for (size_t i = 0; i < meter->lookout_count; i++) {
        struct slot *slot = &account->slots[meter->lookouts[i].slot];
        slot->is_counted = true;
        slot->has_strayed |= time_by(meter->lookouts[i].clocks, counts) > 0;
    }
}

bool meter_read(struct meter *meter, struct error *error)
{
    if (!meter->ledger)
        return true;
    uint64_t start = clock_now();
    for (size_t i = 0; i < meter->count; i++) {
        struct counter *counter = &meter->counters[i];
        if ((!counter->shares || counter_has_turn(meter, counter)) &&
            !counter_update(counter, error))
            return false;
        meter->totals[i] = counter->total;
    }
    meter->read_lag = clock_now() - start;
    /* Whole totals are pooled, so that the lags do not add up. */
    sum_slots(meter, meter->totals);
    for (size_t i = 0; i < ledger_slot_count(meter->ledger); i++) {
        meter->sums[i] = count_since(meter->credited[i], meter->sums[i]);
        count_add(&meter->credited[i], meter->sums[i]);
    }
    for (size_t i = 0; i < meter->accounts.count; i++)
        credit(meter, meter->totals, meter->accounts.items[i]);
    return true;
}

void meter_move(struct meter *meter, struct account *account)
{
    meter->only_account = account;
    meter->accounts = (struct accounts){&meter->only_account, account != NULL};
}

bool meters_read(struct ledger *ledger, struct error *error)
{
    for (struct meter *meter = ledger->meters; meter; meter = meter->next)
        if (meter->accounts.count > 0 && !meter_read(meter, error))
            return false;
    return true;
}

void meter_share(struct meter *meter, const struct count *counts, struct account *account)
{
    sum_slots(meter, counts);
    credit(meter, counts, account);
}

uint64_t meter_time(const struct meter *meter)
{
    if (meter->target.cpu >= 0)
        return meter->count > 0 ? meter->counters[0].last_read.running : 0;
    uint64_t time = 0;
    for (size_t i = 0; i < meter->count; i++)
        time = MAX(time, meter->counters[i].last_read.enabled);
    return time;
}
