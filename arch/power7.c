#include "arch/cpu_model.h"

const struct cpu_model power7_model = {
    .name = "power7",
    .description = "IBM POWER7",
    .counter_bits = 32,
    .rollback_window = 256,
};
