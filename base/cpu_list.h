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
bool cpu_lists_equal(const struct cpu_list *a, const struct cpu_list *b);
const char *cpu_list_text(struct arena *arena, const struct cpu_list *list);

/* Keeps the calling task on these CPUs. Returns false with errno set. */
bool cpu_list_pin(const struct cpu_list *list);
/* The CPUs that the calling task may run on. */
struct cpu_list cpu_list_allowed(struct arena *arena);

bool cpu_lists_meet(const struct cpu_list *a, const struct cpu_list *b);
struct cpu_list cpu_lists_join(struct arena *arena, const struct cpu_list *a,
                               const struct cpu_list *b);
