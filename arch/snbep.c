#include "arch/cpu_model.h"

const struct cpu_model snbep_model = {
    .name = "snbep",
    .description = "Intel Xeon E5-2600",
    .counter_bits = 44,
};
