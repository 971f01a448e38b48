/* The lines that GDB's PowerPC simulator prints for -t semantics and -t load-store. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum psim_event {
    PSIM_INSTRUCTIONS,
    PSIM_BRANCHES,
    PSIM_LOADS,
    PSIM_STORES,
    PSIM_MEMORY_ACCESSES,
    PSIM_FPU_INSTRUCTIONS,
    PSIM_FP_LOADS_STORES,
    PSIM_MULTIPLE_STRING,
    PSIM_CACHE_OPS,
    PSIM_EVENT_COUNT,
};

struct psim_counts {
    uint64_t events[PSIM_EVENT_COUNT];
    uint64_t other_lines; /* Neither empty nor of the trace: the program's own output. */
};

void psim_count_line(struct psim_counts *counts, const char *line, size_t length);
