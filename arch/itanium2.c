/* Codes and masks follow the Itanium 2 table in libpfm4's source, which libpfm4 does not build. */
#include "arch/cpu_model.h"

/* The L1D and L2 events come in sets, and one counter's event picks the set for all four. */
#define L1D_SET                                                                                    \
    .counters = COUNTER(5),                                                                        \
    .note = "counter 5 picks the set of L1D events, so pfcount plans them one at a time, there"
#define L2_SET .counters = COUNTER(4), .note = "counter 4 picks the set of L2 events"

static const struct model_event itanium2_events[] = {
    {"BACK_END_BUBBLE", 0x00, "Cycles in which the back end of the pipeline does no work",
     MASKS({"ALL", 0, "For any reason"}, {"FE", 1, "The front end supplied no instruction"},
           {"L1D_FPU_RSE", 2, "The L1D, the FPU or the register stack engine stalled it"}),
     .note = "its five causes are BACK_END_BUBBLE_FE and the ALL of BE_FLUSH_BUBBLE, "
             "BE_L1D_FPU_BUBBLE, BE_EXE_BUBBLE and BE_RSE_BUBBLE (-m stall-breakdown)"},
    {"BE_RSE_BUBBLE", 0x01, "Back-end cycles lost to the register stack engine",
     MASKS({"ALL", 0, "For any reason"}, {"BANK_SWITCH", 1, "A switch of register banks"},
           {"AR_DEP", 2, "Waiting for an application register"},
           {"OVERFLOW", 3, "Registers had to be spilled"},
           {"UNDERFLOW", 4, "Registers had to be filled"},
           {"LOADRS", 5, "Working out a loadrs instruction"})},
    {"BE_EXE_BUBBLE", 0x02, "Back-end cycles lost in the execution stage",
     MASKS({"ALL", 0, "For any reason"},
           {"GRALL", 1, "Waiting for a general register, from a load or any other instruction"},
           {"FRALL", 2, "Waiting for a floating-point register, likewise"},
           {"PR", 3, "Waiting for a predicate register"},
           {"ARCR", 4, "Waiting for an application or control register"},
           {"GRGR", 5, "Waiting for a general register, but not from a load"},
           {"CANCEL", 6, "A load was cancelled"}, {"BANK_SWITCH", 7, "A switch of register banks"},
           {"ARCR_PR_CANCEL_BANK", 8, "Any of ARCR, PR, CANCEL and BANK_SWITCH"})},
    {"BE_FLUSH_BUBBLE", 0x04, "Back-end cycles lost to flushes of the pipeline",
     MASKS({"ALL", 0, "For either reason"}, {"BRU", 1, "A mispredicted branch"},
           {"XPN", 2, "An exception or an interrupt"})},
    {"BE_L1D_FPU_BUBBLE", 0xca, "Back-end cycles lost to the L1 data cache or the FPU", L1D_SET,
     MASKS({"ALL", 0, "Either unit"}, {"FPU", 1, "The FPU"}, {"L1D", 2, "The L1D, for any reason"},
           {"L1D_FULLSTBUF", 3, "Its store buffer was full"},
           {"L1D_DCURECIR", 4, "An access had to be sent through again"},
           {"L1D_HPW", 5, "The hardware page walker was at work"},
           {"L1D_FILLCONF", 7, "A store met a line that was being filled"},
           {"L1D_L2BPRESS", 9, "The L2 could take no more requests"},
           {"L1D_TLB", 10, "A translation was on its way from the L2 TLB"})},
    {"IA64_INST_RETIRED", 0x08, "IA-64 instructions retired, up to six in a cycle",
     MASKS({"THIS", 0, "All of them"}),
     .note = "it includes NOPS_RETIRED and PREDICATE_SQUASHED_RETIRED, which do no work"},
    {"FP_OPS_RETIRED", 0x09, .description = "Floating-point operations retired"},
    {"CPU_CYCLES", 0x12, .description = "Clock cycles"},
    {"L1I_READS", 0x40, .description = "Fetches from the L1 instruction cache"},
    {"L2_INST_DEMAND_READS", 0x42, .description = "Instruction fetches that went on to the L2"},
    {"ITLB_MISSES_FETCH", 0x47, "Instruction fetches that missed a TLB",
     MASKS({"L1ITLB", 1, "The first level"}, {"L2ITLB", 2, "Both levels"},
           {"ALL", 3, "Either level, each fetch once"})},
    {"DISP_STALLED", 0x49, .description = "Cycles in which no instruction could be dispersed"},
    {"INST_DISPERSED", 0x4d, .description = "Instructions sent on to the functional units"},
    {"NOPS_RETIRED", 0x50, .description = "No-operation instructions retired"},
    {"PREDICATE_SQUASHED_RETIRED", 0x51,
     .description = "Instructions retired with a false predicate"},
    {"BR_MISPRED_DETAIL", 0x5b, "Branches of every type, by how they were predicted",
     MASKS({"ALL_ALL_PRED", 0, "Rightly or wrongly"}, {"ALL_CORRECT_PRED", 1, "Rightly"},
           {"ALL_WRONG_PATH", 2, "In the wrong direction"},
           {"ALL_WRONG_TARGET", 3, "Taken, but with the wrong target"})},
    {"FE_BUBBLE", 0x71, "Cycles in which the front end does no work",
     MASKS({"ALL", 0, "For any reason"}, {"FEFLUSH", 1, "It was flushed"},
           {"IBFULL", 5, "The instruction buffer was full"},
           {"IMISS", 6, "The instruction cache missed"}, {"TLBMISS", 7, "The TLB missed"})},
    {"L2_REFERENCES", 0xb1, "Requests to the L2 cache", L2_SET},
    {"L2DTLB_MISSES", 0xc1, "Data accesses that missed the second-level TLB", L1D_SET},
    {"L1D_READS_SET1", 0xc4, "Reads of the L1 data cache", L1D_SET},
    {"L1D_READ_MISSES", 0xc7, "Reads that missed the L1 data cache", L1D_SET,
     MASKS({"ALL", 0, "All of them"}, {"RSE_FILL", 1, "Those of the register stack engine"})},
    {"L2_MISSES", 0xcb, .description = "Requests that missed the L2 cache"},
    {"LOADS_RETIRED", 0xcd, "Loads retired", L1D_SET},
    {"STORES_RETIRED", 0xd1, "Stores retired", L1D_SET},
    {"L3_REFERENCES", 0xdb, .description = "Requests to the L3 cache"},
    {"L3_MISSES", 0xdc, .description = "Requests that missed the L3 cache"},
    {0},
};

static const struct generic_meaning itanium2_generics[] = {
    {"cycles", "CPU_CYCLES"},
    {"instructions", "IA64_INST_RETIRED"},
    {"branches", "BR_MISPRED_DETAIL:ALL_ALL_PRED"},
    {"cache-references", "L3_REFERENCES"},
    {"cache-misses", "L3_MISSES"},
    {"stalled-cycles-backend", "BACK_END_BUBBLE:ALL"},
    {"stalled-cycles-frontend", "FE_BUBBLE:ALL"},
    {"L1-dcache-loads", "L1D_READS_SET1"},
    {"L1-dcache-load-misses", "L1D_READ_MISSES:ALL"},
    {0},
};

/* Linux has no perf_event driver for it, so no host is one. */
const struct cpu_model itanium2_model = {
    .name = "itanium2",
    .description = "Intel Itanium 2",
    .counter_bits = 47,
    .counters = COUNTER_RANGE(4, 7),
    .generics = itanium2_generics,
    .events = itanium2_events,
    /* Where a PMC register has them. */
    .code_shift = 8,
    .mask_shift = 16,
};
