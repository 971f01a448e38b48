/* What is known of current CPUs without a table. */
#pragma once

#include "arch/cpu_model.h"

enum maker {
    MAKER_OTHER,
    MAKER_INTEL,
    MAKER_AMD,
    MAKER_ARM, /* Anyone's core that follows Arm's architecture. */
};

/* 1 for Zen, 2 for Zen 2, and so on; 0 for a CPU that is not known to be one of them. */
unsigned zen_generation(const struct cpu_identity *cpu);

/* The operations that an AMD core can dispatch in a cycle; 0 before Zen 4, or if not known. */
unsigned zen_slots(const struct cpu_identity *cpu);
bool zen_is_later_than_known(const struct cpu_identity *cpu);

/* The same for an Arm core, as its PMU reports it; 0 if that is not known. */
unsigned arm_slots(uint64_t midr);

/* Whether the MIDR is that of the same core as `least`, at the same revision or a later one. */
bool arm_is_at_least(uint64_t midr, uint64_t least);

/* Whether Linux lists the code in sysfs on every Arm PMU that has it. */
bool arm_code_is_listed(uint64_t code);
/* Whether it means the same on every core that has it. */
bool arm_code_is_architected(uint64_t code);
