#include "arch/cpu_model.h"

const struct cpu_model ppc750_model = {
    .name = "ppc750",
    .description = "PowerPC 750",
    .counter_bits = 32,
};
