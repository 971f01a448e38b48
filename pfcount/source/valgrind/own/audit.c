#include "pfcount/source/valgrind/own/audit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "pfcount/source/valgrind/log.h"

struct auditor {
    const struct desk *desk;
    const struct source *source;
    struct bill *bill;
    unsigned costs, column_count;
    int read_errno;
};

static const struct {
    enum mishap mishap;
    const char *flaw, *note;
} mishaps[] = {
    {MISHAP_UNKNOWN_INSTRUCTION, UNKNOWN_INSTRUCTION_REASON, NULL},
    {MISHAP_FOREIGN_PROGRAM, "a 32-bit or foreign program ran uncounted",
     "the simulation cannot follow a program of another architecture, so that ran natively"},
    {MISHAP_PRIVILEGED_PROGRAM, "a setuid or other privileged program ran uncounted",
     "Valgrind cannot run a program that is setuid or has capabilities, so that ran natively"},
    {MISHAP_EXEC_UNFINISHED, "Valgrind could not start a program that the command ran", NULL},
    {MISHAP_LOST_RETURN, "a call did not return",
     "a call left the function by another stack or a longjmp, so the counts may include other "
     "work and miss later calls"},
    {MISHAP_FILE_LIMIT, NULL,
     "a process could not set its limit on open files, which Valgrind keeps at 65,536 or at that "
     "of its start; raise it with ulimit -n before pfcount"},
};

static const char *flaw_of(const struct auditor *auditor, uint32_t met)
{
    const char *flaw = NULL;
    if (met & MISHAP_UNKNOWN_INSTRUCTION)
        note_unknown_instruction(auditor->source->notes);
    for (size_t i = 0; i < COUNT_OF(mishaps); i++) {
        if (met & mishaps[i].mishap && mishaps[i].note)
            notes_add(auditor->source->notes, "%s", mishaps[i].note);
        if (met & mishaps[i].mishap && !flaw)
            flaw = mishaps[i].flaw;
    }
    return flaw;
}

/* Reading a hole through a mapping would give it memory. */
static void read_board(struct auditor *auditor, uint64_t offset, uint64_t *words, size_t count)
{
    if (pread(auditor->desk->board, words, count * sizeof *words, (off_t)offset) < 0)
        auditor->read_errno = errno;
}

static void add_columns(const struct auditor *auditor, struct spending *sum,
                        const uint64_t *columns)
{
    for (unsigned cost = 0; cost < COST_COUNT; cost++)
        if (auditor->costs >> cost & 1)
            sum->costs[cost] += *columns++;
}

static void add_task(struct auditor *auditor, const struct board_task *task, struct spending *sum)
{
    uint64_t columns[COST_COUNT] = {0};
    if (task->is_running)
        read_board(auditor,
                   board_slate_offset(auditor->desk->slate_size, task->process % BOARD_MOST_TASKS),
                   columns, auditor->column_count);
    for (unsigned i = 0; i < auditor->column_count; i++)
        columns[i] = task->is_running ? columns[i] - task->offsets[i] : task->sums[i];
    add_columns(auditor, sum, columns);
    const char *flaw = flaw_of(auditor, task->mishaps);
    sum->flaw = sum->flaw ? sum->flaw : flaw;
}

static void add_tasks(struct auditor *auditor)
{
    const struct board_commons *commons = auditor->desk->commons;
    struct bill *bill = auditor->bill;
    size_t count = MIN(commons->task_count, BOARD_MOST_TASKS);
    bool by_task = auditor->source->job->by_task;
    bill->items = NULL;
    if (!by_task || count == 0)
        *ARENA_PUSH(bill->arena, bill->items, bill->count) = (struct spending){0};
    for (size_t i = 0; i < count; i++) {
        struct board_task task = commons->tasks[i];
        task.name[BOARD_NAME_SIZE - 1] = '\0';
        if (by_task)
            ARENA_PUSH(bill->arena, bill->items, bill->count)->point.at[AXIS_TASK] =
                source_task(auditor->source, task.name, (pid_t)task.pid, (pid_t)task.tid);
        add_task(auditor, &task, &bill->items[bill->count - 1]);
        bill->saw_threads |= task.is_thread != 0;
    }
}

/* A process has touched only a few pages of its slate. */
static void add_slate(struct auditor *auditor, uint32_t process, uint64_t *sums, size_t count)
{
    uint64_t start = board_slate_offset(auditor->desk->slate_size, process) +
                     offsetof(struct board_slate, functions);
    uint64_t words[512];
    for (size_t done = 0; done < count; done += COUNT_OF(words)) {
        off_t data = lseek(auditor->desk->board, (off_t)(start + done * sizeof *words), SEEK_DATA);
        if (data < 0 && errno != ENXIO)
            auditor->read_errno = errno;
        if (data < 0 || (done = ((uint64_t)data - start) / sizeof *words) >= count)
            return;
        size_t length = MIN(COUNT_OF(words), count - done);
        read_board(auditor, (uint64_t)data, words, length);
        for (size_t i = 0; i < length; i++)
            sums[done + i] += words[i];
    }
}

static const char *name_of(const struct auditor *auditor, const struct desk_function *function)
{
    uint32_t place = function->range ? function->range->demangled_name : 0;
    if (place == 0 || place >= BOARD_LIBRARY_BYTES)
        return function->name ? function->name : UNNAMED_CODE;
    return arena_strndup(auditor->bill->arena, auditor->desk->commons->library + place,
                         BOARD_LIBRARY_BYTES - place);
}

static int by_falling_costs(const void *left, const void *right)
{
    const struct spending *a = left;
    const struct spending *b = right;
    for (unsigned cost = 0; cost < COST_COUNT; cost++)
        if (a->costs[cost] != b->costs[cost])
            return a->costs[cost] > b->costs[cost] ? -1 : 1;
    return a->point.at[AXIS_FUNCTION] < b->point.at[AXIS_FUNCTION] ? -1 : 1;
}

static bool is_any(const uint64_t *words, size_t count)
{
    while (count > 0 && words[count - 1] == 0)
        count--;
    return count > 0;
}

/* The total, which is the bill's one item so far, is their sum. */
static void add_functions(struct auditor *auditor)
{
    const struct desk *desk = auditor->desk;
    struct bill *bill = auditor->bill;
    size_t count = desk->function_count * auditor->column_count;
    uint64_t *sums = ARENA_NEW(bill->arena, uint64_t, count);
    for (uint32_t process = 0; process < bill->processes; process++)
        add_slate(auditor, process, sums, count);
    for (size_t i = 0; i < desk->function_count; i++, sums += auditor->column_count) {
        if (!is_any(sums, auditor->column_count))
            continue;
        struct spending *item = ARENA_PUSH(bill->arena, bill->items, bill->count);
        item->point.at[AXIS_FUNCTION] =
            atlas_add_function(auditor->source->atlas, name_of(auditor, &desk->functions[i]),
                               desk->functions[i].object);
        item->flaw = bill->items[0].flaw;
        add_columns(auditor, item, sums);
        add_columns(auditor, &bill->items[0], sums);
    }
    qsort(bill->items + 1, bill->count - 1, sizeof *bill->items, by_falling_costs);
}

static bool check_landmarks(const struct auditor *auditor, const struct outcome *outcome,
                            struct error *error)
{
    const struct landmarks *landmarks = &((struct simulation *)auditor->source->state)->landmarks;
    bool is_whole =
        !auditor->bill->flaw && !outcome_ends_runs(outcome) && auditor->bill->processes > 0;
    for (size_t i = 0; i < landmarks->count; i++) {
        const struct landmark *landmark = &landmarks->items[i];
        if (!landmark->query.typed)
            continue;
        if (!landmark->found && !landmark->event && is_whole)
            return landmark_explain_miss(landmark, error);
        if (!landmark->found && landmark->event) {
            landmark_explain_miss(landmark, error);
            notes_add(auditor->source->notes, "%s", error_text(auditor->bill->arena, error));
            auditor->bill->unknown_costs |= 1U << (COST_FIRST_HIT + i - FIRST_EVENT_LANDMARK);
        } else if (!landmark->event && !(auditor->desk->commons->marks_reached >> i & 1)) {
            notes_add(auditor->source->notes, "%s was never %s", landmark->query.typed,
                      auditor->source->job->scope.triggers.function ? "called" : "reached");
        }
    }
    return true;
}

bool audit_board(const struct desk *desk, const struct outcome *outcome, struct bill *bill,
                 struct error *error)
{
    const struct simulation *simulation = desk->source->state;
    struct auditor auditor = {
        desk, desk->source, bill, simulation->costs, cost_column(simulation->costs, COST_COUNT), 0};
    bill->processes = MIN(desk->commons->process_count, BOARD_MOST_TASKS);
    bill->lacks_counts = bill->processes == 0;
    if (!bill->flaw)
        bill->flaw = desk->commons->is_full ? "there were over a million tasks" : desk->flaw;
    add_tasks(&auditor);
    if (simulation->by_function)
        add_functions(&auditor);
    if (auditor.read_errno)
        return error_set(error, "cannot read the simulation's counts: %s",
                         strerror(auditor.read_errno));
    return check_landmarks(&auditor, outcome, error);
}
