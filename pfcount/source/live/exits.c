#include "pfcount/source/live/exits.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/perf/diagnosis.h"

enum {
    NAME_SIZE = 16,
    MOST_PAGES = 64,
    /* What a user may lock by default: so much for each CPU, and half of the rest. */
    PAGES_PER_CPU = 128,
    SHARED_PAGES = 1024,
};

/* The kernel's records, each of which ends with its time. */
union raw_record {
    struct perf_event_header header;
    struct {
        struct perf_event_header header;
        uint32_t pid, tid;
        struct count count;
    } read;
    struct {
        struct perf_event_header header;
        uint32_t pid, parent_pid, tid, parent_tid;
    } fork;
    struct {
        struct perf_event_header header;
        uint32_t pid, tid;
        char name[NAME_SIZE];
    } comm;
    uint64_t words[16];
};

struct task_record {
    uint64_t time;
    uint32_t type;
    uint32_t pid, tid;
    uint32_t parent_or_counter;
    union {
        struct count count;
        char name[NAME_SIZE];
    };
};

struct task {
    uint32_t pid, tid;
    char name[NAME_SIZE];
    struct count *counts;
};

struct census {
    struct arena *arena;
    size_t counter_count;
    struct task *tasks;
    size_t count;
    uint32_t *latest; /* For each tid, which the kernel reuses: its task's index plus one. */
};

const char *task_place(struct arena *arena, const char *name, pid_t pid, pid_t tid)
{
    return arena_printf(arena, "%s[%d/%d]", name, pid, tid);
}

static bool child_leaves_record(int fd)
{
    struct ring ring;
    struct error unused;
    pid_t child = ring_map(&ring, fd, 1, &unused) ? fork() : -1;
    if (child == 0)
        _exit(0);
    union raw_record record;
    bool has_record =
        child > 0 && waitpid(child, NULL, 0) == child && ring_next(&ring, &record, sizeof record);
    ring_unmap(&ring);
    return has_record;
}

bool tasks_are_reported(void)
{
    struct perf_event_attr attr = perf_attr(&dummy_event, dummy_event.encodings);
    int not_inherited = perf_open(&attr, 0, -1, -1);
    attr.inherit = attr.inherit_stat = 1;
    int inherited = perf_open(&attr, 0, sched_getcpu(), -1);
    bool are_reported = inherited >= 0 && child_leaves_record(inherited);
    file_close(&inherited);
    file_close(&not_inherited);
    return are_reported;
}

static bool add_ring(struct tasks *tasks, int fd, size_t pages, struct error *error)
{
    if (!ring_map(&tasks->rings[tasks->ring_count], fd, pages, error))
        return error_context(error, "cannot follow tasks");
    tasks->fds[tasks->ring_count++] = (struct pollfd){.fd = fd, .events = POLLIN};
    return true;
}

static int open_dummy(struct tasks *tasks, struct perf_event_attr attr, int cpu,
                      struct error *error)
{
    const struct counters *counters = tasks->counters;
    pid_t command = counters->targets.items[0].task;
    int fd = perf_open_raising(counters->source->launcher, &attr, command, cpu, -1);
    if (fd < 0) {
        diagnose_open(&dummy_event, command, errno, error);
        error_context(error, "cannot follow tasks");
    } else {
        *ARENA_PUSH(counters->arena, tasks->own_fds, tasks->own_fd_count) = fd;
    }
    return fd;
}

static size_t pages_for_each(size_t ring_count, size_t cpu_count)
{
    size_t pages = MOST_PAGES;
    while (pages > 1 && (pages + 1) * ring_count > PAGES_PER_CPU * cpu_count + SHARED_PAGES)
        pages /= 2;
    return pages;
}

/* The kernel serialises only one counter's records, so each counter needs a ring of its own. */
static bool add_rings(struct tasks *tasks, const struct cpu_list *cpus, struct error *error)
{
    const struct counters *counters = tasks->counters;
    size_t ring_count = counters->count + cpus->count;
    size_t pages = pages_for_each(ring_count, cpus->count);
    tasks->rings = ARENA_NEW(counters->arena, struct ring, ring_count);
    tasks->fds = ARENA_NEW(counters->arena, struct pollfd, ring_count);
    for (size_t i = 0; i < counters->count; i++)
        if (!add_ring(tasks, counters->items[i].fd, pages, error))
            return false;
    struct perf_event_attr births = perf_attr(&dummy_event, dummy_event.encodings);
    births.inherit = !counters->source->request->no_inherit;
    births.comm = births.task = births.sample_id_all = 1;
    births.sample_type = PERF_SAMPLE_TIME;
    for (size_t i = 0; i < cpus->count; i++) {
        int fd = open_dummy(tasks, births, cpus->cpus[i], error);
        if (fd < 0 || !add_ring(tasks, fd, pages, error))
            return false;
    }
    return true;
}

bool tasks_open(struct tasks *tasks, struct counters *counters, pid_t command, struct error *error)
{
    struct cpu_list cpus;
    if (!online_cpus(counters->arena, &cpus, error))
        return false;
    for (size_t i = 0; i < cpus.count; i++) {
        struct target target = {.task = command, .cpu = cpus.cpus[i], .starts_at_exec = true};
        if (!counters_open(counters, target, error))
            return false;
    }
    *tasks = (struct tasks){
        .counters = counters, .target_count = cpus.count, .counter_count = counters->count};
    /*
     * An event that is not inherited stops the kernel from swapping the first task's counters with
     * a child's, which corrupts the totals.
     */
    return open_dummy(tasks, perf_attr(&dummy_event, dummy_event.encodings), -1, error) >= 0 &&
           add_rings(tasks, &cpus, error);
}

static void keep_record(struct tasks *tasks, size_t ring, const union raw_record *raw)
{
    struct task_record record = {.type = raw->header.type, .pid = raw->read.pid};
    record.tid = record.type == PERF_RECORD_FORK ? raw->fork.tid : raw->read.tid;
    if (record.type == PERF_RECORD_FORK) {
        record.parent_or_counter = raw->fork.parent_tid;
    } else if (record.type == PERF_RECORD_COMM) {
        strncpy(record.name, raw->comm.name, NAME_SIZE);
    } else if (record.type == PERF_RECORD_READ) {
        record.parent_or_counter = (uint32_t)ring;
        record.count = raw->read.count;
    } else {
        return;
    }
    record.time = raw->words[raw->header.size / sizeof(uint64_t) - 1];
    *ARENA_PUSH(tasks->counters->arena, tasks->records, tasks->record_count) = record;
}

void tasks_drain(struct tasks *tasks)
{
    /* A ring whose tasks have all ended would wake the loop for ever. */
    poll(tasks->fds, tasks->ring_count, 0);
    for (size_t i = 0; i < tasks->ring_count; i++) {
        if (tasks->fds[i].revents & POLLHUP)
            tasks->fds[i].fd = -1;
        union raw_record raw;
        while (ring_next(&tasks->rings[i], &raw, sizeof raw))
            keep_record(tasks, i, &raw);
    }
}

static int by_time(const void *a, const void *b)
{
    uint64_t first = ((const struct task_record *)a)->time;
    uint64_t second = ((const struct task_record *)b)->time;
    return (first > second) - (first < second);
}

static struct task *add_task(struct census *census, uint32_t pid, uint32_t tid, const char *name)
{
    struct task task = {pid, tid, "",
                        ARENA_NEW(census->arena, struct count, census->counter_count)};
    strncpy(task.name, name, NAME_SIZE - 1);
    *ARENA_PUSH(census->arena, census->tasks, census->count) = task;
    census->latest[tid] = (uint32_t)census->count;
    return &census->tasks[census->count - 1];
}

static struct task *find_task(struct census *census, uint32_t pid, uint32_t tid)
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
    struct task *task = find_task(census, record->pid, record->tid);
    if (record->type == PERF_RECORD_COMM)
        memcpy(task->name, record->name, NAME_SIZE - 1);
    else
        count_add(&task->counts[record->parent_or_counter], record->count);
}

static struct census take_census(struct tasks *tasks, const char *command_name)
{
    const struct counters *counters = tasks->counters;
    uint32_t first = (uint32_t)counters->targets.items[0].task;
    uint32_t highest = first;
    for (size_t i = 0; i < tasks->record_count; i++)
        highest = MAX(highest, MAX(tasks->records[i].tid, tasks->records[i].parent_or_counter));
    struct census census = {counters->arena, tasks->counter_count, NULL, 0,
                            ARENA_NEW(counters->arena, uint32_t, (size_t)highest + 1)};
    add_task(&census, first, first, command_name);
    if (tasks->record_count > 0)
        qsort(tasks->records, tasks->record_count, sizeof *tasks->records, by_time);
    for (size_t i = 0; i < tasks->record_count; i++)
        apply_record(&census, &tasks->records[i]);
    return census;
}

bool tasks_add_readings(struct tasks *tasks, const struct roster *roster, const char *command_name,
                        struct batch *batch)
{
    struct census census = take_census(tasks, command_name);
    /* The first task sends no record: it is the total less the others. */
    for (size_t counter = 0; counter < tasks->counter_count; counter++) {
        struct count others = {0};
        for (size_t i = 1; i < census.count; i++)
            count_add(&others, census.tasks[i].counts[counter]);
        census.tasks[0].counts[counter] =
            count_since(others, tasks->counters->items[counter].total);
    }
    for (const struct task *task = census.tasks; task < census.tasks + census.count; task++) {
        const char *name = task_place(census.arena, task->name, (pid_t)task->pid, (pid_t)task->tid);
        readings_add_task(tasks->counters, roster, task->counts, batch_add_place(batch, "%s", name),
                          batch);
    }
    for (size_t i = 0; i < tasks->counter_count; i++)
        if (tasks->rings[i].overflowed)
            return false;
    return true;
}

void tasks_close(struct tasks *tasks)
{
    for (size_t i = 0; i < tasks->ring_count; i++)
        ring_unmap(&tasks->rings[i]);
    for (size_t i = 0; i < tasks->own_fd_count; i++)
        close(tasks->own_fds[i]);
}
