#include "base/cpu_list.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/strings.h"
#include "base/text.h"

static bool mark_range(char *range, bool *chosen, struct error *error)
{
    const char *first_text = text_trim(strsep(&range, "-"));
    uint64_t first = 0;
    uint64_t last = 0;
    if (!text_to_u64(first_text, &first) ||
        !text_to_u64(range ? text_trim(range) : first_text, &last))
        return error_set(error, "a CPU number is missing or malformed");
    if (first > last)
        return error_set(error, "a range runs backwards");
    if (last >= MAX_CPUS)
        return error_set(error, "CPU numbers end at the limit of %d", MAX_CPUS - 1);
    memset(chosen + first, true, last - first + 1);
    return true;
}

bool cpu_list_parse(struct arena *arena, const char *text, struct cpu_list *list,
                    struct error *error)
{
    bool chosen[MAX_CPUS] = {false};
    *list = (struct cpu_list){0};
    for (char *rest = arena_strdup(arena, text); rest;) {
        if (!mark_range(strsep(&rest, ","), chosen, error)) {
            error_context(error, "bad CPU list '%s'", text);
            return error_remedy(error, "write it like 0,2-3");
        }
    }
    for (int cpu = 0; cpu < MAX_CPUS; cpu++)
        if (chosen[cpu])
            *ARENA_PUSH(arena, list->cpus, list->count) = cpu;
    return true;
}

static int compare_cpus(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

bool cpu_list_has(const struct cpu_list *list, int cpu)
{
    return list->count > 0 && bsearch(&cpu, list->cpus, list->count, sizeof cpu, compare_cpus);
}

bool cpu_lists_equal(const struct cpu_list *a, const struct cpu_list *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->cpus, b->cpus, a->count * sizeof *a->cpus) == 0);
}

const char *cpu_list_text(struct arena *arena, const struct cpu_list *list)
{
    struct strings ranges = {0};
    for (size_t first = 0, last = 0; first < list->count; first = ++last) {
        while (last + 1 < list->count && list->cpus[last + 1] == list->cpus[last] + 1)
            last++;
        if (first == last)
            strings_printf(arena, &ranges, "%d", list->cpus[first]);
        else
            strings_printf(arena, &ranges, "%d-%d", list->cpus[first], list->cpus[last]);
    }
    return strings_join(arena, ranges, ",");
}

bool cpu_list_pin(const struct cpu_list *list)
{
    cpu_set_t set[MAX_CPUS / CPU_SETSIZE] = {0};
    for (size_t i = 0; i < list->count; i++)
        CPU_SET_S((size_t)list->cpus[i], sizeof set, set);
    return sched_setaffinity(0, sizeof set, set) == 0;
}

struct cpu_list cpu_list_allowed(struct arena *arena)
{
    cpu_set_t set[MAX_CPUS / CPU_SETSIZE] = {0};
    struct cpu_list list = {0};
    sched_getaffinity(0, sizeof set, set);
    for (size_t cpu = 0; cpu < MAX_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof set, set))
            *ARENA_PUSH(arena, list.cpus, list.count) = (int)cpu;
    return list;
}

bool cpu_lists_meet(const struct cpu_list *a, const struct cpu_list *b)
{
    for (size_t i = 0; i < a->count; i++)
        if (cpu_list_has(b, a->cpus[i]))
            return true;
    return false;
}

struct cpu_list cpu_lists_join(struct arena *arena, const struct cpu_list *a,
                               const struct cpu_list *b)
{
    struct cpu_list both = {0};
    for (int cpu = 0; cpu < MAX_CPUS; cpu++)
        if (cpu_list_has(a, cpu) || cpu_list_has(b, cpu))
            *ARENA_PUSH(arena, both.cpus, both.count) = cpu;
    return both;
}
