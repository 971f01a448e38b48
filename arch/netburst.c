#include "arch/cpu_model.h"

const struct cpu_model netburst_model = {
    .name = "netburst",
    .description = "Intel Pentium 4",
    .counter_bits = 40,
};

const struct cpu_model netburst_p_model = {
    .name = "netburst_p",
    .description = "Intel Pentium 4, Prescott and later",
    .counter_bits = 40,
};
