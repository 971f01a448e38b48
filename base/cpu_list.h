/* Sets of CPU numbers, written as the kernel writes them: 0,2-3. */
#pragma once

#include "base/error.h"

/* Ascending, without repeats. */
struct cpu_list {
    int *cpus;
    size_t count;
};

bool cpu_list_parse(struct arena *arena, const char *text, struct cpu_list *list,
                    struct error *error);
bool cpu_list_has(const struct cpu_list *list, int cpu);
