#include "pfcount/source/live/exits.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/topology.h"
#include "pfcount/perf/diagnosis.h"
#include "pfcount/perf/host.h"
#include "pfcount/source/live/census.h"
#include "pfcount/source/live/cpus.h"

enum {
    /* Threads that end together can keep pfcount from running until all have. */
    MOST_RING_BYTES = 2 << 20,
    MOST_BYTES = 64 << 20,
    /* What a user may lock by default for each CPU, beside RLIMIT_MEMLOCK. */
    BYTES_PER_CPU = 512 << 10,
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
        char name[TASK_NAME_SIZE];
    } comm;
    uint64_t words[RING_LARGEST_RECORD / sizeof(uint64_t)];
};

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

bool exits_are_reported(void)
{
    struct perf_event_attr attr = perf_attr(&dummy_event, dummy_event.encodings);
    int not_inherited = perf_open_raising(&attr, 0, -1, -1);
    attr.inherit = attr.inherit_stat = 1;
    int inherited = perf_open_raising(&attr, 0, sched_getcpu(), -1);
    bool are_reported = inherited >= 0 && child_leaves_record(inherited);
    file_close(&inherited);
    file_close(&not_inherited);
    return are_reported;
}

static bool add_ring(struct exits *exits, int fd, size_t pages, struct error *error)
{
    if (!ring_map(&exits->rings[exits->ring_count], fd, pages, error))
        return error_context(error, "cannot follow tasks");
    exits->fds[exits->ring_count++] = (struct pollfd){.fd = fd, .events = POLLIN};
    return true;
}

static int open_dummy(struct exits *exits, struct perf_event_attr attr, int cpu,
                      struct error *error)
{
    pid_t command = exits->meters->target.task;
    int fd = perf_open_raising(&attr, command, cpu, -1);
    if (fd < 0) {
        diagnose_open(&dummy_event, command, errno, error);
        error_context(error, "cannot follow tasks");
    } else {
        *ARENA_PUSH(exits->ledger->arena, exits->own_fds, exits->own_fd_count) = fd;
    }
    return fd;
}

static size_t pages_for_each(size_t ring_count, size_t cpu_count)
{
    struct rlimit lockable = {0};
    getrlimit(RLIMIT_MEMLOCK, &lockable);
    size_t page = (size_t)getpagesize();
    size_t room = BYTES_PER_CPU * cpu_count +
                  (host_facts_read().privileged ? MOST_BYTES : MIN(lockable.rlim_cur, MOST_BYTES));
    size_t pages = MOST_RING_BYTES / page;
    while (pages > 1 && (pages + 1) * page * ring_count > room)
        pages /= 2;
    return pages;
}

/* The kernel serialises only one counter's records, so each counter needs a ring of its own. */
static bool add_rings(struct exits *exits, struct error *error)
{
    size_t ring_count = exits->counter_count + exits->meter_count;
    size_t pages = pages_for_each(ring_count, exits->meter_count);
    struct meter *end = exits->meters + exits->meter_count;
    exits->rings = ARENA_NEW(exits->ledger->arena, struct ring, ring_count);
    exits->fds = ARENA_NEW(exits->ledger->arena, struct pollfd, ring_count);
    for (const struct meter *meter = exits->meters; meter < end; meter++)
        for (size_t i = 0; i < meter->count; i++)
            if (!add_ring(exits, meter->counters[i].fd, pages, error))
                return false;
    struct perf_event_attr births = perf_attr(&dummy_event, dummy_event.encodings);
    births.inherit = exits->meters->target.inherits;
    births.comm = births.mmap = births.task = births.sample_id_all = 1;
    births.sample_type = PERF_SAMPLE_TIME;
    for (const struct meter *meter = exits->meters; meter < end; meter++) {
        int fd = open_dummy(exits, births, meter->target.cpu, error);
        if (fd < 0 || !add_ring(exits, fd, pages, error))
            return false;
    }
    return true;
}

bool exits_open(struct exits *exits, struct target command, struct error *error)
{
    struct cpu_list cpus;
    if (!online_cpus(exits->ledger->arena, &cpus, error))
        return false;
    exits->meters = ARENA_NEW(exits->ledger->arena, struct meter, cpus.count);
    command.reports_exits = true;
    for (size_t i = 0; i < cpus.count; i++) {
        command.cpu = cpus.cpus[i];
        if (!meter_open(&exits->meters[i], exits->ledger, command, NULL, error))
            return false;
        exits->counter_count += exits->meters[exits->meter_count++].count;
    }
    /*
     * An event that is not inherited stops the kernel from swapping the first task's counters with
     * a child's, which corrupts the totals.
     */
    return open_dummy(exits, perf_attr(&dummy_event, dummy_event.encodings), -1, error) >= 0 &&
           add_rings(exits, error);
}

static void keep_record(struct exits *exits, size_t ring, const union raw_record *raw)
{
    struct task_record record = {.type = (uint16_t)raw->header.type, .pid = raw->read.pid};
    bool names_parent = record.type == PERF_RECORD_FORK || record.type == PERF_RECORD_EXIT;
    record.tid = names_parent ? raw->fork.tid : raw->read.tid;
    if (record.type == PERF_RECORD_FORK) {
        record.parent_or_counter = raw->fork.parent_tid;
    } else if (record.type == PERF_RECORD_COMM) {
        strncpy(record.name, raw->comm.name, TASK_NAME_SIZE);
        record.is_exec = raw->header.misc & PERF_RECORD_MISC_COMM_EXEC;
    } else if (record.type == PERF_RECORD_READ) {
        record.parent_or_counter = (uint32_t)ring;
        record.count = raw->read.count;
    } else if (record.type != PERF_RECORD_MMAP && record.type != PERF_RECORD_EXIT) {
        return;
    }
    record.time = raw->words[raw->header.size / sizeof(uint64_t) - 1];
    *ARENA_PUSH(exits->ledger->arena, exits->records, exits->record_count) = record;
}

void exits_drain(struct exits *exits)
{
    /* A ring whose tasks have all ended would wake the loop for ever. */
    poll(exits->fds, exits->ring_count, 0);
    for (size_t i = 0; i < exits->ring_count; i++) {
        if (exits->fds[i].revents & POLLHUP)
            exits->fds[i].fd = -1;
        union raw_record raw;
        while (ring_next(&exits->rings[i], &raw, sizeof raw))
            keep_record(exits, i, &raw);
    }
}

/* The first task sends no record: it is the total less the others. */
static void deduce_first_task(const struct exits *exits, const struct census *census)
{
    size_t counter = 0;
    for (const struct meter *meter = exits->meters; meter < exits->meters + exits->meter_count;
         meter++) {
        for (size_t i = 0; i < meter->count; i++, counter++) {
            struct count others = {0};
            for (size_t task = 1; task < census->count; task++)
                count_add(&others, census->tasks[task].counts[counter]);
            census->tasks[0].counts[counter] = count_since(others, meter->counters[i].total);
        }
    }
}

static void open_account(struct exits *exits, const struct census_task *task)
{
    struct point point = {0};
    point.at[AXIS_TASK] =
        source_task(exits->source, task->name, (pid_t)task->pid, (pid_t)task->tid);
    struct account *account = ledger_add_task(exits->ledger, point);
    const struct count *counts = task->counts;
    if (task->is_cut_off)
        account->flaw = privileged_exec_found(exits->source->notes, task->name);
    for (size_t i = 0; i < exits->meter_count; counts += exits->meters[i++].count)
        meter_share(&exits->meters[i], counts, account);
}

bool exits_settle(struct exits *exits, const char *command_name, struct error *error)
{
    /* Before the totals are read, so that the tasks' records never exceed them. */
    exits_drain(exits);
    for (size_t i = 0; i < exits->meter_count; i++)
        if (!meter_read(&exits->meters[i], error))
            return false;
    struct census census = {.arena = exits->ledger->arena, .counter_count = exits->counter_count};
    census_take(&census, (uint32_t)exits->meters->target.task, command_name, exits->records,
                exits->record_count);
    deduce_first_task(exits, &census);
    for (size_t i = 0; i < census.count; i++)
        open_account(exits, &census.tasks[i]);
    for (size_t i = 0; i < exits->ring_count; i++)
        if (exits->rings[i].overflowed)
            exits->ledger->total->flaw =
                "tasks ended too fast to be told apart, and the first holds their counts";
    return true;
}

void exits_close(struct exits *exits)
{
    for (size_t i = 0; i < exits->ring_count; i++)
        ring_unmap(&exits->rings[i]);
    for (size_t i = 0; i < exits->own_fd_count; i++)
        close(exits->own_fds[i]);
    for (size_t i = 0; i < exits->meter_count; i++)
        meter_close(&exits->meters[i]);
}
