/* What pfcount knows of a CPU: data and small pure hooks. Every model is built on every host. */
#pragma once

#include <stdint.h>

struct cpu_model {
    const char *name;
    unsigned counter_bits; /* 0 where it is not known. */
    /* How many counted events the hardware can take back. */
    unsigned rollback_window;
};

/* Knows no limits and no events: the kernel and libpfm4 decide. */
extern const struct cpu_model generic_model;
