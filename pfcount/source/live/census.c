#include "pfcount/source/live/census.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int by_time(const void *a, const void *b)
{
    uint64_t first = ((const struct task_record *)a)->time;
    uint64_t second = ((const struct task_record *)b)->time;
    return (first > second) - (first < second);
}

static struct census_task *add_task(struct census *census, uint32_t pid, uint32_t tid,
                                    const char *name)
{
    struct census_task task = {
        pid, tid, .counts = ARENA_NEW(census->arena, struct count, census->counter_count)};
    strncpy(task.name, name, TASK_NAME_SIZE - 1);
    *ARENA_PUSH(census->arena, census->tasks, census->count) = task;
    census->latest[tid] = (uint32_t)census->count;
    return &census->tasks[census->count - 1];
}

static struct census_task *find_task(struct census *census, uint32_t pid, uint32_t tid)
{
    return census->latest[tid] ? &census->tasks[census->latest[tid] - 1]
                               : add_task(census, pid, tid, "?");
}

static void apply_record(struct census *census, const struct task_record *record)
{
    if (record->type == PERF_RECORD_FORK) {
        uint32_t parent = census->latest[record->parent_or_counter];
        add_task(census, record->pid, record->tid, parent ? census->tasks[parent - 1].name : "?");
        return;
    }
    struct census_task *task = find_task(census, record->pid, record->tid);
    if (record->type == PERF_RECORD_COMM)
        memcpy(task->name, record->name, TASK_NAME_SIZE - 1);
    else if (record->type == PERF_RECORD_READ)
        count_add(&task->counts[record->parent_or_counter], record->count);
    task->is_cut_off |= task->is_loading && record->type == PERF_RECORD_EXIT;
    if (record->type != PERF_RECORD_READ)
        task->is_loading = record->is_exec;
}

void census_take(struct census *census, uint32_t first, const char *name,
                 struct task_record *records, size_t count)
{
    uint32_t highest = first;
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, MAX(records[i].tid, records[i].parent_or_counter));
    census->latest = ARENA_NEW(census->arena, uint32_t, (size_t)highest + 1);
    add_task(census, first, first, name);
    if (count > 0)
        qsort(records, count, sizeof *records, by_time);
    for (size_t i = 0; i < count; i++)
        apply_record(census, &records[i]);
}
