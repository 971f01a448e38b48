/* From the counts of a meter's counters to those of an account's slots. */
#include "pfcount/perf/meter.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>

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
    if (!perf_read(counter->fd, &now))
        return error_set(error, "cannot read the counter of %s: %s", counter->event->name,
                         strerror(errno));
    struct count growth = count_since(counter->last_read, now);
    count_add(&counter->last_read, growth);
    count_add(&counter->total, growth);
    return true;
}

static struct count timed_count(const struct meter *meter, const struct count *counts, size_t index)
{
    const struct counter *counter = &meter->counters[index];
    struct count count = counts[index];
    if (counter->clock_count == 0 && (meter->target.task < 0 || meter->target.cpu < 0))
        return count;
    count.enabled = 0;
    for (size_t i = 0; i < counter->clock_count; i++)
        count.enabled += counts[counter->first_clock + i].running;
    count.enabled = MAX(count.enabled, count.running);
    return count;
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
        sum->enabled = MAX(sum->enabled, count.enabled);
        sum->running += count.running;
    }
}

static void credit(const struct meter *meter, struct account *account)
{
    for (size_t i = 0; i < meter->count; i++)
        if (meter->counters[i].group)
            account->slots[meter->counters[i].slot].is_counted = true;
    for (size_t i = 0; i < ledger_slot_count(meter->ledger); i++)
        count_add(&account->slots[i].count, meter->sums[i]);
}

bool meter_read(struct meter *meter, struct error *error)
{
    if (!meter->ledger)
        return true;
    for (size_t i = 0; i < meter->count; i++) {
        struct counter *counter = &meter->counters[i];
        if ((!counter->shares || counter_has_turn(meter, counter)) &&
            !counter_update(counter, error))
            return false;
        meter->totals[i] = counter->total;
    }
    /* Whole totals are pooled, since descriptors that are read in mid-run differ by a moment. */
    sum_slots(meter, meter->totals);
    for (size_t i = 0; i < ledger_slot_count(meter->ledger); i++) {
        meter->sums[i] = count_since(meter->credited[i], meter->sums[i]);
        count_add(&meter->credited[i], meter->sums[i]);
    }
    if (meter->account)
        credit(meter, meter->account);
    return true;
}

bool meters_read(struct ledger *ledger, struct error *error)
{
    for (struct meter *meter = ledger->meters; meter; meter = meter->next)
        if (meter->account && !meter_read(meter, error))
            return false;
    return true;
}

void meter_share(struct meter *meter, const struct count *counts, struct account *account)
{
    sum_slots(meter, counts);
    credit(meter, account);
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
