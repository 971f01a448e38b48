#include "arch/cpu_model.h"

const struct cpu_model itanium2_model = {
    .name = "itanium2",
    .description = "Intel Itanium 2",
    .counter_bits = 47,
};
