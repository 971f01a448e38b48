#include "pfcount/source/launch/crew.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/source/launch/state.h"

struct worker {
    pid_t pid; /* 0 while the place is free. */
    int paper;
    size_t piece;
};

struct crew {
    struct launcher *launcher;
    const struct crew_work *work;
    struct worker *workers;
    size_t size, busy, next_piece;
    bool is_stopping;
};

static _Noreturn void become_worker(const struct crew *crew, const struct worker *worker)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (size_t i = 0; i < crew->size; i++)
        if (crew->workers[i].pid > 0)
            close(crew->workers[i].paper);
    FILE *out = memory_checked(fdopen(worker->paper, "w"));
    crew->work->perform(crew->work->context, worker->piece,
                        input_part_from_parent(&crew->launcher->input), out);
    _exit(fclose(out) != 0);
}

static bool begin_piece(struct crew *crew, struct error *error)
{
    struct worker *worker = crew->workers;
    while (worker->pid > 0)
        worker++;
    worker->piece = crew->next_piece;
    worker->paper = memfd_create("pfcount-result", MFD_CLOEXEC);
    pid_t pid = worker->paper < 0 ? -1 : fork();
    if (pid == 0)
        become_worker(crew, worker);
    if (pid < 0) {
        error_set(error, "cannot start a process for --jobs: %s", strerror(errno));
        file_close(&worker->paper);
        return error_remedy(error, "give a smaller number");
    }
    worker->pid = pid;
    crew->next_piece++;
    crew->busy++;
    return true;
}

static void end_piece(struct crew *crew, struct worker *worker, int status)
{
    off_t size = status == 0 ? lseek(worker->paper, 0, SEEK_END) : 0;
    char *text =
        size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, worker->paper, 0) : MAP_FAILED;
    crew->is_stopping |= !crew->work->take(crew->work->context, worker->piece,
                                           text == MAP_FAILED ? NULL : text, (size_t)size);
    if (text != MAP_FAILED)
        munmap(text, (size_t)size);
    file_close(&worker->paper);
    worker->pid = 0;
    crew->busy--;
}

static void wait_for_signal(struct crew *crew)
{
    struct launcher *launcher = crew->launcher;
    siginfo_t signal;
    int number = sigwaitinfo(&launcher->awaited, &signal);
    bool is_heeded = launcher_heeds(launcher, number);
    if (is_heeded && signal_asks_to_stop(number))
        launcher->interrupted_by = number;
    for (struct worker *worker = crew->workers; worker < crew->workers + crew->size; worker++) {
        int status = 0;
        if (worker->pid > 0 && is_heeded && !signal_is_from_keyboard(&signal))
            kill(worker->pid, number);
        if (worker->pid > 0 && waitpid(worker->pid, &status, WNOHANG) > 0)
            end_piece(crew, worker, status);
    }
}

bool crew_run(struct launcher *launcher, unsigned size, const struct crew_work *work,
              struct error *error)
{
    struct crew crew = {launcher, work, ARENA_NEW(launcher->arena, struct worker, size),
                        .size = size};
    bool could_begin = true;
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    for (;;) {
        bool has_more = could_begin && !crew.is_stopping && !launcher->interrupted_by &&
                        crew.next_piece < work->count;
        if (has_more && crew.busy < size)
            could_begin = begin_piece(&crew, error);
        else if (crew.busy > 0)
            wait_for_signal(&crew);
        else
            return could_begin;
    }
}
