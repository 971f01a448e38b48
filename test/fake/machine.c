/*
 * Reads the folder fake/ of the synthetic root: `pmus` has a line for each PMU, and `rates` lines
 * of type, config and events a second.
 *
 * Any other event counts its PMU's speed times one more than its code; on a box, times one more
 * than its CPU's number as well. With FAKE_HASHED, each counts a hash of its encoding.
 *
 * A Xeon E5-2600's CBo sees 1,000,000 inserts of opcode 0x194 and 3,000,000 of 0x19c, times one
 * more than its socket's number; with FAKE_SKEW, box 0 sees ten times as many.
 */
#include <stdlib.h>
#include <string.h>

#include "base/host_file.h"
#include "base/strings.h"
#include "test/fake/hash.h"
#include "test/fake/kernel.h"

enum {
    FIRST_BOX = 20,
    CPUS_PER_XEON = 8,
};

static struct arena lasting;
static struct fake_pmu *pmus;
static size_t pmu_count;

static struct strings words_of(const char *file)
{
    const char *text = host_read(&lasting, "/fake/%s", file);
    return strings_split(&lasting, text ? text : "", " \n");
}

static void read_pmus(void)
{
    struct strings words = pmus ? (struct strings){0} : words_of("pmus");
    for (size_t i = 0; i + 8 <= words.count; i += 8) {
        int numbers[8];
        for (size_t j = 0; j < 8; j++)
            numbers[j] = (int)strtol(words.items[i + j], NULL, 0);
        struct fake_pmu *pmu = ARENA_PUSH(&lasting, pmus, pmu_count);
        *pmu = (struct fake_pmu){numbers[0], "",         numbers[2], numbers[3],
                                 numbers[4], numbers[5], numbers[6], numbers[7]};
        strncpy(pmu->driver, words.items[i + 1], sizeof pmu->driver - 1);
    }
}

bool is_driver(const struct fake_pmu *pmu, const char *driver)
{
    return pmu && strcmp(pmu->driver, driver) == 0;
}

bool is_box(const struct fake_pmu *pmu)
{
    return pmu && pmu->type >= FIRST_BOX;
}

/* A generic or raw event that names no PMU goes to the first that will have it. */
const struct fake_pmu *pmu_of(const struct perf_event_attr *attr, int cpu)
{
    bool is_generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
    uint32_t type = is_generic ? (uint32_t)(attr->config >> 32) : attr->type;
    read_pmus();
    for (size_t i = 0; i < pmu_count; i++)
        if (pmus[i].type == type)
            return &pmus[i];
    for (size_t i = 0; i < pmu_count && (is_generic || type == PERF_TYPE_RAW); i++)
        if (!is_box(&pmus[i]) && cpu <= pmus[i].last_cpu)
            return &pmus[i];
    return NULL;
}

int machine_paranoid(void)
{
    return (int)strtol(host_read(&lasting, "/proc/sys/kernel/perf_event_paranoid"), NULL, 10);
}

unsigned percent_on_cpu(int cpu)
{
    read_pmus();
    for (size_t i = 0; i < pmu_count; i++)
        if (!is_box(&pmus[i]) && pmus[i].first_cpu == cpu)
            return pmus[i].percent;
    return cpu < 0 ? 100 : 0;
}

uint64_t opcode_of(const struct fake *fake)
{
    return is_driver(fake->pmu, "cbo") ? fake->attr.config1 >> 23 & 0x1ff : 0;
}

static uint64_t rate_of_cbo(const struct fake *fake)
{
    uint64_t rate = opcode_of(fake) == 0x19c ? 3000000 : 1000000;
    rate *= (uint64_t)(fake->cpu / CPUS_PER_XEON + 1);
    return rate * (fake->pmu->type == FIRST_BOX && getenv("FAKE_SKEW") ? 10 : 1);
}

uint64_t rate_of(const struct fake *fake)
{
    static struct strings rates;
    if (getenv("FAKE_HASHED"))
        return hashed_count(&fake->attr);
    if (is_driver(fake->pmu, "cbo"))
        return rate_of_cbo(fake);
    rates = rates.count > 0 ? rates : words_of("rates");
    for (size_t i = rates.count; i >= 3; i -= 3)
        if (strtoull(rates.items[i - 3], NULL, 0) == fake->attr.type &&
            strtoull(rates.items[i - 2], NULL, 0) == fake->attr.config)
            return strtoull(rates.items[i - 1], NULL, 0);
    uint64_t rate = fake->pmu->speed * ((fake->attr.config & 0xff) + 1);
    return is_box(fake->pmu) && fake->cpu > 0 ? rate * (uint64_t)(fake->cpu + 1) : rate;
}
