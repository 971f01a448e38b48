#include "pfcount/source/valgrind/own/tool.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/file.h"
#include "base/host_file.h"
#include "pfcount/source/valgrind/conditions.h"
#include "pfcount/source/valgrind/log.h"
#include "pfcount/source/valgrind/own/audit.h"
#include "pfcount/source/valgrind/own/desk.h"

#define TOOL_NAME "pfcount-valgrind-" BOARD_VERSION

/* An installation may have been moved, so what lies beside this program comes first. */
static const char *locate(struct arena *arena)
{
    static const char *const nearby[] = {"../libexec/pfcount", "../simulator"};
    const char *chosen = secure_getenv("PFCOUNT_VALGRIND_TOOL");
    if (chosen)
        return chosen;
    const char *folder = own_folder(arena);
    for (size_t i = 0; folder && i < COUNT_OF(nearby); i++) {
        const char *path = arena_printf(arena, "%s/%s/" TOOL_NAME, folder, nearby[i]);
        if (access(path, X_OK) == 0)
            return path;
    }
    return SIMULATOR_FOLDER "/" TOOL_NAME;
}

static bool is_32_bit(const char *program)
{
    unsigned char identity[EI_NIDENT] = {0};
    int fd = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_read = fd >= 0 && read(fd, identity, sizeof identity) == sizeof identity;
    file_close(&fd);
    return is_read && memcmp(identity, ELFMAG, SELFMAG) == 0 && identity[EI_CLASS] == ELFCLASS32;
}

static bool check_programs(const struct source *source, struct error *error)
{
    for (size_t i = 0; i < source->job->cases.count; i++) {
        struct outcome outcome;
        const char *name = source->job->cases.items[i].argv[0];
        const char *program = program_find(source->arena, name, &outcome, error);
        if (program && is_32_bit(program))
            return error_set(error, "pfcount's Valgrind tool cannot run %s, a 32-bit program",
                             name);
    }
    return true;
}

const char *tool_find(const struct source *source, struct error *error)
{
    const char *path = locate(source->arena);
    struct rlimit file_size = {0};
    struct rlimit space = {0};
    if (access(path, X_OK) != 0) {
        error_set(error, "pfcount's Valgrind tool is not at %s", path);
        error_remedy(error, "it is built with pfcount, where Valgrind is installed");
        return NULL;
    }
    if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur != RLIM_INFINITY) {
        error_set(error,
                  "pfcount's Valgrind tool needs a sparse file that is larger than ulimit -f");
        return NULL;
    }
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur < 4 * sizeof(struct board_commons)) {
        error_set(error, "pfcount's Valgrind tool needs more address space than ulimit -v allows");
        return NULL;
    }
    return check_programs(source, error) ? path : NULL;
}

struct tool_run {
    struct desk desk;
    struct book book;
    int log;
    int copy; /* Of the tool, or -1. */
};

/* A program that reads /proc/self/maps, as Rust's do, would see where the tool is installed. */
static bool copy_tool(const char *path, int *copy, struct error *error)
{
    int original = open(path, O_RDONLY | O_CLOEXEC);
    *copy = original < 0 ? -1 : memfd_create(TOOL_NAME, MFD_CLOEXEC);
    ssize_t copied = *copy < 0 ? -1 : 1;
    while (copied > 0)
        copied = sendfile(*copy, original, NULL, INT_MAX / 2);
    if (copied < 0)
        error_set(error, "cannot copy %s into memory: %s", path, strerror(errno));
    file_close(&original);
    return copied == 0;
}

static const char *const *command_line(struct arena *arena, const struct simulation *simulation,
                                       const struct tool_run *run, const char *program,
                                       const char *const *command)
{
    static const char *const always[] = {"--tool=pfcount", "--trace-children=yes",
                                         "--default-suppressions=no", "--fair-sched=yes",
                                         "--sanity-level=0"};
    struct strings words = conditions_options(
        arena,
        run->copy < 0 ? simulation->program : arena_printf(arena, "/proc/self/fd/%d", run->copy));
    for (size_t i = 0; i < COUNT_OF(always); i++)
        strings_add(arena, &words, always[i]);
    strings_add(arena, &words, RESUME_OPTION "0");
    strings_printf(arena, &words, BOARD_OPTION "%d", run->desk.board.fd);
    strings_printf(arena, &words, DESK_OPTION "%d", run->desk.their_end);
    strings_printf(arena, &words, LOG_OPTION "%d", run->log);
    strings_printf(arena, &words, ARGV0_OPTION "%s", command[0]);
    strings_add(arena, &words, "--");
    strings_add(arena, &words, program);
    while (*command++)
        strings_add(arena, &words, *command);
    return words.items;
}

static uint64_t serve(void *context, uint64_t elapsed)
{
    struct desk *desk = context;
    struct phases *phases = ((struct simulation *)desk->source->state)->phases;
    (void)elapsed;
    desk_serve(desk);
    if (phases)
        phases_serve(phases, false);
    return WAKE_NEVER;
}

static void read_phases(void *context, struct phases *phases)
{
    const struct desk *desk = context;
    struct arena scratch = {0};
    struct bill bill = {.arena = &scratch};
    struct batch totals = {.arena = &scratch};
    audit_so_far(desk, &bill);
    bill_read(&bill, desk->source->state, &totals);
    phases_add_totals(phases, &totals);
    arena_release(&scratch);
}

/* Misses depend on what came before, so the markers' own cannot be taken off. */
static bool open_book(const struct source *source, struct book *book, struct error *error)
{
    const unsigned steady = COST(IR) | COST(DR) | COST(DW) | COST(BC) | COST(BI);
    unsigned costs = ((const struct simulation *)source->state)->costs;
    if (!book_open(book, cost_column(costs, COST_COUNT),
                   PFCOUNT_IS_SIMULATED | (source->job->by_task ? PFCOUNT_IS_BY_TASK : 0), error))
        return false;
    for (unsigned cost = 0; cost < COST_COUNT; cost++)
        if ((costs & steady) >> cost & 1)
            book->orders[cost_column(costs, cost)].flags = PFCOUNT_IS_STEADY;
    return true;
}

static bool open_log(int *log, struct error *error)
{
    *log = memfd_create("valgrind-log", 0);
    return (*log >= 0 && fcntl(*log, F_SETFL, O_APPEND) == 0) ||
           error_set(error, "cannot make a file for Valgrind's messages: %s", strerror(errno));
}

static bool start_and_wait(struct source *source, const struct command *command,
                           struct tool_run *run, struct outcome *outcome, struct error *error)
{
    const struct simulation *simulation = source->state;
    struct arena *arena = run->desk.arena;
    const char *program = program_find(arena, command->argv[0], outcome, error);
    if (!program || !desk_open(&run->desk, error) || !open_log(&run->log, error) ||
        (source->job->scope.has_markers && !open_book(source, &run->book, error)) ||
        (source->simulator.is_reproducible && !copy_tool(simulation->program, &run->copy, error)))
        return false;
    struct wait_hooks hooks = {.context = &run->desk,
                               .fds = &run->desk.questions,
                               .fd_count = 1,
                               .channel = source->control ? &source->control->commands : NULL,
                               .wake = serve};
    char **environment = run->book.cover
                             ? book_environment(&run->book, arena, simulation->environment)
                             : simulation->environment;
    struct child child;
    return conditions_start(source, command_line(arena, simulation, run, program, command->argv),
                            environment, &child, error) &&
           child_wait(&child, &hooks, outcome, error);
}

bool tool_run(struct source *source, const struct command *command, struct bill *bill,
              struct outcome *outcome, struct error *error)
{
    struct simulation *simulation = source->state;
    struct tool_run run = {desk_new(source, bill->arena), .log = -1, .copy = -1};
    if (source->control)
        simulation->phases = phases_new(bill->arena, source, read_phases, &run.desk);
    bool has_run = start_and_wait(source, command, &run, outcome, error);
    if (has_run && simulation->phases)
        phases_serve(simulation->phases, true);
    if (has_run) {
        struct valgrind_log log = {.arena = bill->arena};
        log_read(&log, arena_printf(bill->arena, "/proc/self/fd/%d", run.log));
        log_explain(&log, source->notes);
        bill->flaw = log.failure;
        has_run = audit_board(&run.desk, &run.book, outcome, bill, error);
    }
    desk_close(&run.desk);
    book_close(&run.book);
    file_close(&run.log);
    file_close(&run.copy);
    return has_run;
}
