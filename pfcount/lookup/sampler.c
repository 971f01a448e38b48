#include "pfcount/lookup/sampler.h"

#include "arch/generations.h"
#include "base/text.h"
#include "libevents/devices.h"

enum {
    /* One event may fail for a reason of its own. */
    FAILURES_THAT_TELL = 3
};

struct pmu_sample {
    unsigned failures;
    bool counts;
    struct lookup_status refusal;
};

/* The kernel maps each generic event apart, and an Arm PMU says which common events it has. */
static bool is_on_its_own(const struct entry *entry)
{
    const struct event_info *info = &entry->info;
    if (!entry->table && !info->vendor_unit)
        return text_same(info->pmu, "hardware") || text_same(info->pmu, "software");
    const struct strings *cores = devices_of_cores();
    return !info->has_code || (cores->count > 0 && text_begins(cores->items[0], "armv") &&
                               arm_code_is_listed(info->code));
}

struct lookup_status sampler_status(struct sampler *sampler, const struct query *query,
                                    const struct match *match)
{
    const struct event_info *info = &match->entry.info;
    if (is_on_its_own(&match->entry))
        return status_examine(query, match, true).status;
    size_t known = sampler->pmus.count;
    size_t number = numbering_add(&sampler->pmus,
                                  key_of_text(info->vendor_unit ? info->vendor_unit : info->pmu));
    if (number == known)
        ARENA_PUSH(query->arena, sampler->samples, known)->counts = false;
    struct pmu_sample *sample = &sampler->samples[number];
    if (sample->counts)
        return (struct lookup_status){0};
    if (sample->failures == FAILURES_THAT_TELL)
        return sample->refusal;
    struct lookup_status status = status_examine(query, match, true).status;
    sample->counts = status.countable == COUNTABLE_YES;
    sample->failures += status.countable == COUNTABLE_NO;
    sample->refusal = status;
    return status;
}
