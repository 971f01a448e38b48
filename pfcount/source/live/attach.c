/*
 * A thread born during the attach may or may not have inherited its parent's counters, and opening
 * more on it could count it twice. So an attach is good only if, at some moment after it, every
 * thread is one that was listed before. A listing alone cannot show that: it ends early when the
 * thread that it has come to does.
 */
#include "pfcount/source/live/attach.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/file_limit.h"
#include "base/host_file.h"

#define RETRY_TIME (500 * NS_PER_MS)
#define SETTLE_TIME (200 * NS_PER_MS)
/* More CPU time than one clone takes. */
#define CLONE_TIME (2 * NS_PER_MS)

struct thread {
    pid_t pid, tid;
    const struct image *image;
    uint64_t cpu_time;
};

struct threads {
    struct thread *items;
    size_t count;
};

static bool add_process(struct attachment *attachment, pid_t task, struct error *error)
{
    const char *status = process_read(attachment->ledger->arena, "/proc/%d/status", task);
    pid_t pid = (pid_t)status_field(status, "\nTgid:", 10);
    if (!status && errno != ENOENT && errno != ESRCH)
        return error_set(error, "cannot read /proc/%d/status: %s", task, strerror(errno));
    if (pid == 0)
        return error_set(error, "there is no process %d", task);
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

static bool was_named(struct pids named, pid_t tid)
{
    for (size_t i = 0; i < named.count; i++)
        if (named.items[i] == tid)
            return true;
    return false;
}

static bool list_threads(struct attachment *attachment, struct threads *threads,
                         struct error *error)
{
    const struct job *job = attachment->source->job;
    struct arena *arena = &attachment->arena;
    for (size_t i = 0; i < attachment->count; i++) {
        struct strings tids;
        const char *folder = arena_printf(arena, "/proc/%d/task", attachment->pids[i]);
        if (!folder_list(arena, folder, &tids) && errno != ENOENT)
            return error_set(error, "cannot read %s: %s", folder, strerror(errno));
        for (size_t j = 0; j < tids.count; j++) {
            struct thread thread = {attachment->pids[i], (pid_t)strtol(tids.items[j], NULL, 10),
                                    attachment->images[i], 0};
            if (!job->scope.first_task_only || was_named(job->pids, thread.tid))
                *ARENA_PUSH(arena, threads->items, threads->count) = thread;
        }
    }
    if (threads->count > 0)
        qsort(threads->items, threads->count, sizeof *threads->items, by_tid);
    return true;
}

static struct account *account_for(struct attachment *attachment, const struct thread *thread)
{
    if (!attachment->source->job->by_task)
        return attachment->ledger->total;
    const char *name = process_read(&attachment->arena, "/proc/%d/comm", thread->tid);
    struct point point = {0};
    point.at[AXIS_TASK] = source_task(attachment->source, name, thread->pid, thread->tid);
    return ledger_add_task(attachment->ledger, point);
}

struct aiming {
    const struct landmarks *landmarks;
    const struct image *image;
};

static bool locate_symbol(const void *context, const struct event *event, struct encoding *encoding)
{
    const struct aiming *aiming = context;
    return image_aim(aiming->image, aiming->landmarks, event, encoding);
}

/* A symbol's address is lost at an exec, which starts this clock. */
static bool open_exec_clock(struct attachment *attachment, struct target target,
                            struct error *error)
{
    struct perf_event_attr attr = perf_attr(&dummy_event, dummy_event.encodings);
    attr.inherit = target.inherits;
    attr.disabled = attr.enable_on_exec = 1;
    bool is_needed = landmarks_have_events(attachment->landmarks);
    int fd = is_needed ? perf_open_raising(&attr, target.task, -1, -1) : -1;
    attachment->exec_clocks[attachment->meter_count++] = fd;
    return !is_needed || fd >= 0 || errno == ESRCH ||
           error_set(error, "cannot watch thread %d for an exec: %s", target.task, strerror(errno));
}

static bool open_threads(struct attachment *attachment, struct threads threads, struct error *error)
{
    attachment->meters = ARENA_NEW(&attachment->arena, struct meter, threads.count);
    attachment->exec_clocks = ARENA_NEW(&attachment->arena, int, threads.count);
    for (size_t i = 0; i < threads.count; i++) {
        const struct thread *thread = &threads.items[i];
        struct meter *meter = &attachment->meters[attachment->meter_count];
        struct target target = {.task = thread->tid,
                                .cpu = -1,
                                .inherits = !attachment->source->job->scope.first_task_only,
                                .locate = locate_symbol,
                                .context = &(struct aiming){attachment->landmarks, thread->image}};
        if (meter_open(meter, attachment->ledger, target, NULL, error)) {
            meter_move(meter, account_for(attachment, thread));
            if (!open_exec_clock(attachment, target, error))
                return false;
        } else if (meter->open_errno != ESRCH) {
            return false;
        }
    }
    return true;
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

/* The listed threads that still exist were there when the kernel gave the number of all. */
static bool are_all_threads(struct attachment *attachment, struct threads listed)
{
    long unknown = 0;
    for (size_t i = 0; i < attachment->count; i++) {
        const char *status =
            process_read(&attachment->arena, "/proc/%d/status", attachment->pids[i]);
        if (!status && errno != ENOENT && errno != ESRCH)
            return false;
        unknown += (long)status_field(status, "\nThreads:", 10);
    }
    for (size_t i = 0; i < listed.count; i++)
        unknown -= tgkill(listed.items[i].pid, listed.items[i].tid, 0) == 0 || errno == EPERM;
    return unknown == 0;
}

static void detach(struct attachment *attachment)
{
    while (attachment->meter_count > 0) {
        meter_close(&attachment->meters[--attachment->meter_count]);
        file_close(&attachment->exec_clocks[attachment->meter_count]);
    }
    arena_release(&attachment->arena);
}

/* A followed thread reports those that it makes, so this is whole once two listings add none. */
static bool follow_threads(struct attachment *attachment, struct error *error)
{
    struct follower *follower = attachment->follower;
    for (int quiet = 0; quiet < 2; quiet++) {
        struct threads threads = {0};
        size_t known = follower->task_count;
        if (!list_threads(attachment, &threads, error))
            return false;
        for (size_t i = 0; i < threads.count; i++)
            if (!follower_attach(follower, threads.items[i].pid, threads.items[i].tid,
                                 threads.items[i].image, error))
                return false;
        quiet = follower->task_count > known ? -1 : quiet;
        arena_release(&attachment->arena);
    }
    return follower->task_count > 0 || error_set(error, "the process has already ended");
}

static bool load_images(struct attachment *attachment, struct error *error)
{
    const struct source *source = attachment->source;
    struct landmarks *landmarks = attachment->landmarks;
    for (size_t i = 0; i < attachment->count; i++) {
        pid_t pid = attachment->pids[i];
        struct image *image = attachment->images[i] = image_new(landmarks, NULL);
        image->is_left_out =
            scope_picks_programs(&source->job->scope) &&
            !programs_choose(source->programs, image_program_name(attachment->ledger->arena, pid));
        if (landmarks_any(landmarks) && !image->is_left_out &&
            !image_attach(image, landmarks, pid, error))
            return error_context(error, "process %d", pid);
    }
    for (size_t i = 0; !scope_picks_programs(&source->job->scope) && i < landmarks->count; i++) {
        const struct landmark *landmark = &landmarks->items[i];
        if (landmark->is_watched && !landmark->found)
            return landmark->problem ? error_set(error, "%s", landmark->problem)
                                     : symbol_explain_absence(&landmark->query,
                                                              "what the process has loaded", error);
    }
    return true;
}

static bool try_attach(struct attachment *attachment, bool *is_whole, struct error *error)
{
    struct threads threads = {0};
    bool first_task_only = attachment->source->job->scope.first_task_only;
    detach(attachment);
    attachment->ledger->accounts.count = 0;
    if (!list_threads(attachment, &threads, error) || !open_threads(attachment, threads, error))
        return false;
    if (attachment->meter_count == 0 && (first_task_only || attachment_has_ended(attachment)))
        return error_set(error, "the %s has already ended", first_task_only ? "thread" : "process");
    if (!first_task_only)
        let_clones_finish(&attachment->arena, threads);
    *is_whole =
        first_task_only || (attachment->meter_count > 0 && are_all_threads(attachment, threads));
    return true;
}

bool attach(struct attachment *attachment, struct error *error)
{
    struct pids named = attachment->source->job->pids;
    attachment->exits = ARENA_NEW(attachment->ledger->arena, struct pollfd, named.count);
    attachment->pids = ARENA_NEW(attachment->ledger->arena, pid_t, named.count);
    attachment->images = ARENA_NEW(attachment->ledger->arena, struct image *, named.count);
    /* Reading /proc needs descriptors too, after the counters have taken theirs. */
    file_limit_raise();
    for (size_t i = 0; i < named.count; i++)
        if (!add_process(attachment, named.items[i], error))
            return false;
    if (!load_images(attachment, error))
        return false;
    if (attachment->follower)
        return follow_threads(attachment, error);
    attachment->watches = ARENA_NEW(attachment->ledger->arena, struct exec_watch, named.count);
    for (size_t i = 0; i < attachment->count; i++)
        if (!exec_watch_open(&attachment->watches[i], attachment->pids[i]) && errno != ESRCH &&
            errno != EACCES)
            notes_add(attachment->source->notes,
                      "a setuid exec in process %d would stop its counters unseen: %s",
                      attachment->pids[i], strerror(errno));
    uint64_t deadline = clock_now() + RETRY_TIME;
    bool is_whole = false;
    do {
        if (!try_attach(attachment, &is_whole, error))
            return false;
    } while (!is_whole && clock_now() < deadline);
    if (!is_whole)
        attachment->ledger->total->flaw = "threads were born during the attach";
    return true;
}

static bool has_named_thread(const struct attachment *attachment)
{
    struct pids named = attachment->source->job->pids;
    for (size_t i = 0; i < attachment->count; i++)
        for (size_t j = 0; j < named.count; j++)
            if (tgkill(attachment->pids[i], named.items[j], 0) == 0 || errno == EPERM)
                return true;
    return false;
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
    return all_ended || (attachment->source->job->names_threads && !has_named_thread(attachment));
}

static bool has_seen_exec(const struct attachment *attachment)
{
    struct count clock = {0};
    for (size_t i = 0; i < attachment->meter_count && clock.enabled == 0; i++)
        if (attachment->exec_clocks[i] >= 0)
            perf_read(attachment->exec_clocks[i], &clock);
    return clock.enabled > 0;
}

void attachment_check(struct attachment *attachment)
{
    struct landmarks *landmarks = attachment->landmarks;
    bool has_run_others = has_seen_exec(attachment);
    for (size_t i = FIRST_EVENT_LANDMARK; has_run_others && i < landmarks->first_function; i++)
        landmarks->items[i].flaw = "a task ran a program in which it was not watched";
    for (size_t i = 0; landmarks_any(landmarks) && i < attachment->count; i++)
        image_check_attached(attachment->images[i], landmarks, attachment->pids[i]);
    for (size_t i = 0; attachment->watches && i < attachment->count; i++) {
        const char *flaw = exec_watch_finding(&attachment->watches[i], attachment->source->notes);
        if (flaw)
            attachment->ledger->total->flaw = flaw;
    }
}

void attachment_close(struct attachment *attachment)
{
    detach(attachment);
    for (size_t i = 0; attachment->watches && i < attachment->count; i++)
        exec_watch_close(&attachment->watches[i]);
    for (size_t i = 0; i < attachment->count; i++) {
        file_close(&attachment->exits[i].fd);
        image_free(attachment->images[i]);
    }
}
