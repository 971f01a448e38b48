/* Codes and counters follow Linux's POWER7 driver. */
#include "arch/cpu_model.h"

#include "base/text.h"

enum {
    PM_SUSPENDED = 0x0,
    PM_INST_DISP = 0x200f2,
    PM_RUN_CYC = 0x200f4,
    PM_RUN_INST_CMPL = 0x400fa,
};

/* For builds of libpfm4 that lack its 547 events, as all do but those for PowerPC. */
static const struct model_event power7_events[] = {
    {"PM_SUSPENDED", PM_SUSPENDED, .description = "Nothing: the counter is switched off"},
    {"PM_INST_CMPL", 0x2, .description = "Instructions completed"},
    {"PM_CYC", 0x1e, .description = "Clock cycles"},
    {"PM_LD_REF_L1", 0xc880, .description = "Loads that looked in the L1 data cache"},
    {"PM_BRU_FIN", 0x10068, .description = "Instructions that the branch unit finished"},
    {"PM_1PLUS_PPC_CMPL", 0x100f2, .description = "Cycles in which some instruction completed"},
    {"PM_FLOP", 0x100f4, .description = "Floating-point operations finished"},
    {"PM_GCT_NOSLOT_CYC", 0x100f8, .description = "Cycles with no instruction in flight"},
    {"PM_DATA_FROM_L2", 0x1c040, .description = "Loads served by the L2 cache"},
    {"PM_DATA_FROM_L3", 0x1c048, .description = "Loads served by the L3 cache"},
    {"PM_BR_TAKEN", 0x20004, .description = "Branches taken"},
    {"PM_ST_FIN", 0x200f0, .description = "Stores finished"},
    {"PM_INST_DISP", PM_INST_DISP, .description = "Instructions dispatched"},
    {"PM_RUN_CYC", PM_RUN_CYC, .description = "Cycles outside the idle loop"},
    {"PM_L1_ICACHE_MISS", 0x200fc, .description = "Fetches that missed the L1 instruction cache"},
    {"PM_DATA_FROM_L2MISS", 0x200fe, .description = "Loads that missed the L2 cache"},
    {"PM_DATA_FROM_L3MISS", 0x2c048, .description = "Loads that missed the L2 and L3 caches"},
    {"PM_ST_MISS_L1", 0x300f0, .description = "Stores that missed the L1 data cache"},
    {"PM_DTLB_MISS", 0x300fc, .description = "Reloads of the TLB for data"},
    {"PM_DATA_FROM_LMEM", 0x3c04a, .description = "Loads served by this chip's memory"},
    {"PM_CMPLU_STALL", 0x4000a,
     .description = "Cycles with instructions in flight, of which none completed"},
    {"PM_LD_MISS_L1", 0x400f0, .description = "Loads that missed the L1 data cache"},
    {"PM_BR_MPRED", 0x400f6, .description = "Branches that were mispredicted"},
    {"PM_FLUSH", 0x400f8, .description = "Flushes of the pipeline, for any reason"},
    {"PM_RUN_INST_CMPL", PM_RUN_INST_CMPL,
     .description = "Instructions completed outside the idle loop"},
    {"PM_ITLB_MISS", 0x400fc, .description = "Reloads of the TLB for instructions"},
    {0},
};

static const struct generic_meaning power7_generics[] = {
    {"cycles", "PM_CYC"},
    {"instructions", "PM_INST_CMPL"},
    {"cache-references", "PM_LD_REF_L1"},
    {"cache-misses", "PM_LD_MISS_L1"},
    {"branches", "PM_BRU_FIN"},
    {"branch-misses", "PM_BR_MPRED"},
    {"stalled-cycles-frontend", "PM_GCT_NOSLOT_CYC"},
    {"stalled-cycles-backend", "PM_CMPLU_STALL"},
    {"L1-dcache-loads", "PM_LD_REF_L1"},
    {"L1-dcache-load-misses", "PM_LD_MISS_L1"},
    {"L1-dcache-store-misses", "PM_ST_MISS_L1"},
    {"L1-icache-load-misses", "PM_L1_ICACHE_MISS"},
    {0},
};

/* The kernel moves some events to another counter, on which they have another code. */
static uint64_t alternative_counter(uint64_t code, uint64_t counter)
{
    uint64_t select = code & 0xf8;
    if (code == PM_INST_DISP)
        return COUNTER(3);
    if (code == PM_RUN_CYC || code == PM_RUN_INST_CMPL)
        return COUNTER(code == PM_RUN_CYC ? 6 : 5);
    if ((counter == 2 || counter == 4) && select == 0x40)
        return COUNTER(counter - 1);
    return (counter == 1 || counter == 3) && select == 0x48 ? COUNTER(counter + 1) : 0;
}

/* Bits 16 to 19 of a code name its counter; 0 means any of the four that can be programmed. */
static uint64_t counters_of(uint64_t code)
{
    uint64_t counter = code >> 16 & 0xf;
    return counter ? COUNTER(counter) | alternative_counter(code, counter) : COUNTER_RANGE(1, 4);
}

static void power7_describe(struct event_info *info)
{
    info->counters = counters_of(info->code);
    if (info->code == PM_SUSPENDED)
        notes_add(&info->notes, "it switches its counter off, so it always counts 0");
}

static void power7_constrain(const char *box, uint64_t config, uint64_t config1,
                             struct event_limits *limits)
{
    (void)config1;
    if (!box)
        limits->counters = counters_of(config);
}

static bool power7_is_host(const struct cpu_identity *cpu)
{
    return text_begins(cpu->name, "POWER7");
}

const struct cpu_model power7_model = {
    .name = "power7",
    .description = "IBM POWER7",
    .counter_bits = 32,
    /* A flush of speculative work can take back this many counted events. */
    .rollback_window = 256,
    .counters = COUNTER_RANGE(1, 6),
    .note = "POWER7's counters step back by up to 256 when speculative work is flushed; Linux "
            "corrects live counts for that, and --replay corrects logs",
    .generics = power7_generics,
    .libpfm_core = "power7",
    .events = power7_events,
    .is_host = power7_is_host,
    .describe = power7_describe,
    .constrain = power7_constrain,
};
