/* Selects follow IBM's 750GX manual and perfctr's table for the 750 family. */
#include "arch/cpu_model.h"

/* From 5 up, a select means something else on each counter. */
#define ON_PMC(number) .counters = COUNTER(number)

static const struct model_event ppc750_events[] = {
    {"HOLD", 0, "Nothing: the counter keeps its value",
     .note = "on this CPU, select 0 stops the counter, so it always counts 0"},
    {"CPU_CYCLES", 1, .description = "Clock cycles"},
    {"INSTRUCTIONS_COMPLETED", 2, "Instructions completed",
     .note = "it leaves out folded branches, which never reach the completion queue"},
    {"INSTR_DISPATCHED", 4, "Instructions dispatched",
     .note = "it includes instructions on a mispredicted path, which never complete"},

    {"ITLB_SEARCH_CYCLES", 6, "Cycles spent in page table searches for instructions", ON_PMC(1)},
    {"BRANCHES_UNRESOLVED", 11, "Branches whose outcome was not yet known when they were met",
     ON_PMC(1), .note = "it leaves out the branches that were resolved at once"},

    {"L1I_MISSES", 5, "Misses in the L1 instruction cache", ON_PMC(2)},
    {"ITLB_MISSES", 6, "Misses in the instruction TLB", ON_PMC(2)},
    {"L2_INSTR_MISSES", 7, "Instruction fetches that missed the L2 cache", ON_PMC(2)},
    {"BRANCHES_NOT_TAKEN", 8, "Branches predicted or found not to be taken", ON_PMC(2)},
    {"LOADS_STORES_COMPLETED", 11, "Load and store instructions completed", ON_PMC(2),
     .note = "the manual does not say whether cache operations such as dcbz count, or how often "
             "a multiple or string instruction does"},

    {"L1D_MISSES", 5, "Misses in the L1 data cache", ON_PMC(3),
     .note = "it leaves out cache operations such as dcbz"},
    {"DTLB_MISSES", 6, "Misses in the data TLB", ON_PMC(3)},
    {"L2_DATA_MISSES", 7, "Data accesses that missed the L2 cache", ON_PMC(3)},
    {"BRANCHES_TAKEN", 8, "Branches taken, or predicted to be", ON_PMC(3)},
    {"FPU_INSTR_COMPLETED", 11, "Instructions completed by the floating-point unit", ON_PMC(3),
     .note = "floating-point loads and stores run in the load/store unit, and the manual does not "
             "say that they count here"},

    {"L2_CASTOUTS", 5, "Lines written back from the L2 cache", ON_PMC(4)},
    {"DTLB_SEARCH_CYCLES", 6, "Cycles spent in page table searches for data", ON_PMC(4)},
    {"BRANCHES_MISPREDICTED", 8, "Branches that were mispredicted", ON_PMC(4),
     .note = "IBM's manuals describe this select but also mark it as reserved"},
    {"INTEGER_COMPLETED", 13, "Integer operations completed", ON_PMC(4)},
    {0},
};

static const struct generic_meaning ppc750_generics[] = {
    {"cycles", "CPU_CYCLES"},
    {"instructions", "INSTRUCTIONS_COMPLETED"},
    {"branch-misses", "BRANCHES_MISPREDICTED"},
    {"L1-icache-load-misses", "L1I_MISSES"},
    {"iTLB-load-misses", "ITLB_MISSES"},
    {0},
};

/* Linux has no perf_event driver for it, so no host is one. */
const struct cpu_model ppc750_model = {
    .name = "ppc750",
    .description = "IBM PowerPC 750, 750FX and 750GX",
    .counter_bits = 32,
    .counters = COUNTER_RANGE(1, 4),
    .generics = ppc750_generics,
    .events = ppc750_events,
};
