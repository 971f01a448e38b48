/*
 * The rules of Linux 6.12's drivers: arch/x86/events, and arm_pmu.c, apple_m1_cpu_pmu.c and
 * riscv_pmu_sbi.c in drivers/perf. "old-arm" is arm_pmu.c before 6.6.
 */
#include <errno.h>

#include "test/fake/kernel.h"

enum {
    SLOTS = 0x400,
    ANY_THREAD = 1 << 21,
    ARM_CYCLES = 0x11,
    TOR_INSERTS = 0x35,
    TOR_COUNTERS = 2,
    L1D_LOAD_MISSES = 0x10000,
};

static bool is_generic(const struct fake *fake, uint32_t type, uint32_t config)
{
    return fake->attr.type == type && (uint32_t)fake->attr.config == config;
}

static bool has_code(const struct fake *fake, uint64_t code)
{
    return fake->attr.type >= PERF_TYPE_RAW && fake->attr.config == code;
}

static bool is_share(const struct fake *fake)
{
    return is_driver(fake->pmu, "intel") && fake->attr.type >= PERF_TYPE_RAW &&
           (fake->attr.config & 0xf8ff) == 0x8000;
}

static bool is_slots(const struct fake *fake)
{
    return is_driver(fake->pmu, "intel") && has_code(fake, SLOTS);
}

/* A bit for the fixed counter that it can use; or 0. */
static unsigned fixed_counter(const struct fake *fake)
{
    bool is_cycles = is_generic(fake, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    if (is_driver(fake->pmu, "arm"))
        return is_cycles || has_code(fake, ARM_CYCLES);
    if (!is_driver(fake->pmu, "intel") && !is_driver(fake->pmu, "atom"))
        return 0;
    if (is_generic(fake, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS) || has_code(fake, 0xc0))
        return 1;
    return is_cycles || has_code(fake, 0x3c) ? 2 : has_code(fake, 0x300) ? 4 : 0;
}

struct demand {
    int general, slots, tor_inserts, opcodes;
    unsigned fixed;
    uint64_t opcode;
};

static void add_demand(struct demand *demand, const struct fake *fake)
{
    unsigned fixed = fixed_counter(fake) & ~demand->fixed;
    demand->fixed |= fixed;
    demand->slots += is_slots(fake);
    demand->general += !fixed && !is_slots(fake) && !is_share(fake);
    demand->tor_inserts += is_driver(fake->pmu, "cbo") && (fake->attr.config & 0xff) == TOR_INSERTS;
    if (opcode_of(fake) && opcode_of(fake) != demand->opcode) {
        demand->opcodes++;
        demand->opcode = opcode_of(fake);
    }
}

static struct demand demand_of_group(int leader)
{
    struct demand demand = {0};
    for (int fd = 0; fd < MOST_FDS; fd++)
        if (is_fake(fd) && fakes[fd].pmu && fakes[fd].leader == leader)
            add_demand(&demand, &fakes[fd]);
    return demand;
}

/* A group is checked against an empty PMU, so it may open and yet never run. */
static bool may_join(const struct fake *fake)
{
    struct demand demand = demand_of_group(fake->leader);
    add_demand(&demand, fake);
    return fakes[fake->leader].pmu == fake->pmu && demand.general <= fake->pmu->counters &&
           demand.slots <= 1 && demand.opcodes <= 1 && demand.tor_inserts <= TOR_COUNTERS;
}

static int refusal_of_core(const struct fake *fake)
{
    const struct perf_event_attr *attr = &fake->attr;
    const struct fake_pmu *pmu = fake->pmu;
    if (fake->cpu >= 0 && (fake->cpu < pmu->first_cpu || fake->cpu > pmu->last_cpu))
        return ENOENT;
    if (is_share(fake) && (!is_fake(fake->leader) || !is_slots(&fakes[fake->leader]) ||
                           attr->config1 || attr->config >> 16))
        return EINVAL;
    if (is_driver(pmu, "intel") && attr->type >= PERF_TYPE_RAW && attr->config & ANY_THREAD &&
        machine_paranoid() > 0)
        return EACCES;
    if (is_driver(pmu, "atom") && is_generic(fake, PERF_TYPE_HW_CACHE, L1D_LOAD_MISSES))
        return ENOENT;
    if (is_driver(pmu, "old-arm") && attr->type < PERF_TYPE_RAW && attr->config >> 32)
        return ENOENT;
    return is_driver(pmu, "apple") && !attr->exclude_guest ? EOPNOTSUPP : 0;
}

int driver_refusal(const struct fake *fake)
{
    const struct perf_event_attr *attr = &fake->attr;
    bool excludes = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
                    attr->exclude_guest || attr->exclude_host;
    if (!fake->pmu)
        return 0;
    if (excludes && (is_box(fake->pmu) || is_driver(fake->pmu, "riscv")))
        return EINVAL;
    if (is_box(fake->pmu) && fake->task >= 0 && !is_driver(fake->pmu, "msr"))
        return EINVAL;
    int refusal = is_box(fake->pmu) ? 0 : refusal_of_core(fake);
    return refusal ? refusal : is_fake(fake->leader) && !may_join(fake) ? EINVAL : 0;
}

/* Groups that do not all fit take equal turns. */
double driver_share(const struct fake *fake)
{
    if (!fake->pmu)
        return 1;
    struct demand own = demand_of_group(fake->leader);
    struct demand all = {0};
    int free_counters = fake->pmu->counters - fake->pmu->taken;
    for (int fd = 0; fd < MOST_FDS; fd++)
        if (is_counting(fd) && fakes[fd].pmu == fake->pmu && fakes[fd].cpu == fake->cpu &&
            fakes[fd].task == fake->task)
            add_demand(&all, &fakes[fd]);
    if (own.general > free_counters)
        return 0;
    if (own.opcodes > 0 && all.opcodes > 1)
        return 0.5;
    double share = all.general > free_counters ? (double)free_counters / all.general : 1;
    return own.slots > 0 && share * all.slots > 1 ? 1.0 / all.slots : share;
}
