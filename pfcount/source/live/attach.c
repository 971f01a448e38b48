/*
 * A thread born during the attach may or may not have inherited its parent's counters, and opening
 * more on it could count it twice. So an attach is good only if no thread appeared meanwhile.
 */
#include "pfcount/source/live/attach.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/host_file.h"
#include "pfcount/source/live/exits.h"

#define RETRY_TIME (500 * NS_PER_MS)
#define SETTLE_TIME (200 * NS_PER_MS)
/* More CPU time than one clone takes. */
#define CLONE_TIME (2 * NS_PER_MS)

struct thread {
    pid_t pid, tid;
    uint64_t cpu_time;
};

struct threads {
    struct thread *items;
    size_t count;
};

static bool add_process(struct attachment *attachment, const struct counters *counters, pid_t task,
                        struct error *error)
{
    const char *status = process_read(counters->arena, "/proc/%d/status", task);
    const char *group = status ? strstr(status, "\nTgid:") : NULL;
    if (!status && errno != ENOENT && errno != ESRCH)
        return error_set(error, "cannot read /proc/%d/status: %s", task, strerror(errno));
    if (!group)
        return error_set(error, "there is no process %d", task);
    pid_t pid = (pid_t)strtol(group + strlen("\nTgid:"), NULL, 10);
    for (size_t i = 0; i < attachment->count; i++)
        if (attachment->pids[i] == pid)
            return true;
    int fd = (int)syscall(SYS_pidfd_open, pid, 0);
    if (fd < 0)
        return error_set(error, "cannot watch process %d: %s", pid, strerror(errno));
    attachment->pids[attachment->count] = pid;
    attachment->exits[attachment->count++] = (struct pollfd){.fd = fd, .events = POLLIN};
    return true;
}

static int by_tid(const void *a, const void *b)
{
    return ((const struct thread *)a)->tid - ((const struct thread *)b)->tid;
}

static bool was_named(const struct request *request, pid_t tid)
{
    for (size_t i = 0; i < request->pid_count; i++)
        if (request->pids[i] == tid)
            return true;
    return false;
}

static bool list_threads(struct arena *arena, const struct attachment *attachment,
                         const struct request *request, struct threads *threads,
                         struct error *error)
{
    *threads = (struct threads){0};
    for (size_t i = 0; i < attachment->count; i++) {
        struct strings tids;
        const char *folder = arena_printf(arena, "/proc/%d/task", attachment->pids[i]);
        if (!folder_list(arena, folder, &tids) && errno != ENOENT)
            return error_set(error, "cannot read %s: %s", folder, strerror(errno));
        for (size_t j = 0; j < tids.count; j++) {
            struct thread thread = {attachment->pids[i], (pid_t)strtol(tids.items[j], NULL, 10), 0};
            if (!request->no_inherit || was_named(request, thread.tid))
                *ARENA_PUSH(arena, threads->items, threads->count) = thread;
        }
    }
    if (threads->count > 0)
        qsort(threads->items, threads->count, sizeof *threads->items, by_tid);
    return true;
}

static bool open_threads(struct counters *counters, struct threads threads, struct error *error)
{
    for (const struct thread *thread = threads.items; thread < threads.items + threads.count;
         thread++) {
        struct target target = {.task = thread->tid, .cpu = -1};
        if (counters->source->request->per_task) {
            const char *name = process_read(counters->arena, "/proc/%d/comm", thread->tid);
            target.place = task_place(counters->arena, name ? name : "?", thread->pid, thread->tid);
        }
        if (!counters_open(counters, target, error) && counters->open_errno != ESRCH)
            return false;
    }
    return counters->targets.count > 0 || error_set(error, "the process has already ended");
}

static bool may_be_cloning(struct thread *thread)
{
    struct arena scratch = {0};
    const char *stat = process_read(&scratch, "/proc/%d/task/%d/stat", thread->pid, thread->tid);
    const char *state = stat ? strrchr(stat, ')') : NULL;
    bool may_be = state && (state[2] == 'R' || state[2] == 'D');
    const char *times =
        may_be ? process_read(&scratch, "/proc/%d/task/%d/schedstat", thread->pid, thread->tid)
               : NULL;
    uint64_t cpu_time = times ? strtoull(times, NULL, 10) + 1 : 0;
    if (!thread->cpu_time)
        thread->cpu_time = cpu_time;
    arena_release(&scratch);
    return may_be && cpu_time < thread->cpu_time + CLONE_TIME;
}

/* A clone that began before the open has no counters, and shows in /proc only when it is done. */
static void let_clones_finish(struct arena *arena, struct threads threads)
{
    struct thread *unsure = ARENA_NEW(arena, struct thread, threads.count);
    for (size_t i = 0; i < threads.count; i++)
        unsure[i] = threads.items[i];
    uint64_t deadline = clock_now() + SETTLE_TIME;
    for (size_t count = threads.count; clock_now() < deadline; usleep(1000)) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (may_be_cloning(&unsure[i]))
                unsure[kept++] = unsure[i];
        if ((count = kept) == 0)
            return;
    }
}

static bool has_newcomer(struct threads before, struct threads after)
{
    for (size_t i = 0; i < after.count; i++)
        if (!before.items ||
            !bsearch(&after.items[i], before.items, before.count, sizeof *before.items, by_tid))
            return true;
    return false;
}

static bool try_attach(struct arena *arena, struct attachment *attachment,
                       struct counters *counters, struct error *error)
{
    const struct request *request = counters->source->request;
    struct threads before;
    struct threads after;
    counters_close(counters);
    if (!list_threads(arena, attachment, request, &before, error) ||
        !open_threads(counters, before, error))
        return false;
    let_clones_finish(arena, before);
    if (!list_threads(arena, attachment, request, &after, error))
        return false;
    attachment->missed_threads = has_newcomer(before, after);
    return true;
}

bool attach(struct attachment *attachment, struct counters *counters, struct error *error)
{
    const struct request *request = counters->source->request;
    attachment->exits = ARENA_NEW(counters->arena, struct pollfd, request->pid_count);
    attachment->pids = ARENA_NEW(counters->arena, pid_t, request->pid_count);
    /* Reading /proc needs descriptors too, after the counters have taken theirs. */
    launcher_raise_file_limit(counters->source->launcher);
    for (size_t i = 0; i < request->pid_count; i++)
        if (!add_process(attachment, counters, request->pids[i], error))
            return false;
    uint64_t deadline = clock_now() + RETRY_TIME;
    bool attached = false;
    do {
        struct arena scratch = {0};
        attached = try_attach(&scratch, attachment, counters, error);
        arena_release(&scratch);
    } while (attached && attachment->missed_threads && clock_now() < deadline);
    return attached;
}

bool attachment_has_ended(struct attachment *attachment)
{
    bool all_ended = true;
    poll(attachment->exits, attachment->count, 0);
    for (size_t i = 0; i < attachment->count; i++) {
        if (attachment->exits[i].revents)
            file_close(&attachment->exits[i].fd);
        all_ended &= attachment->exits[i].fd < 0;
    }
    return all_ended;
}

void attachment_close(struct attachment *attachment)
{
    for (size_t i = 0; i < attachment->count; i++)
        file_close(&attachment->exits[i].fd);
}
