#include "pfcount/source/valgrind/own/audit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "pfcount/source/valgrind/log.h"

struct auditor {
    const struct desk *desk;
    const struct board_commons *commons;
    const struct source *source;
    struct bill *bill;
    unsigned costs, column_count;
    int read_errno;
    bool is_spoilt;    /* It holds something that the tool never writes. */
    size_t name_bytes; /* What is left of the library for demangled names to be in. */
    const struct landmarks *landmarks;
    struct numbering points; /* Of the bill's items. */
    bool names_calls;
    bool *was_called; /* For each landmark. */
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

static void add_columns(const struct auditor *auditor, struct spending *sum,
                        const uint64_t *columns)
{
    for (unsigned cost = 0; cost < COST_COUNT; cost++)
        if (auditor->costs >> cost & 1)
            sum->costs[cost] += *columns++;
}

static void mark_by_landmark(const struct landmark *landmark, uint32_t met, struct spending *sum)
{
    sum->doubt = sum->doubt ? sum->doubt : landmark->doubt;
    if (landmark->makes_contexts && met & MISHAP_UNWOUND)
        sum->flaw = "a call may have been left for a coroutine";
}

static struct spending *item_for(struct auditor *auditor, struct point point)
{
    struct bill *bill = auditor->bill;
    size_t number = numbering_add(&auditor->points, KEY_OF(point));
    if (number == bill->count)
        ARENA_PUSH(bill->arena, bill->items, bill->count)->point = point;
    return &bill->items[number];
}

/* With one function, the task's own counts are the function's. */
static void add_call(struct auditor *auditor, const struct board_call *call, struct point point,
                     const uint64_t *task_columns, uint32_t met)
{
    uint32_t number = call->window;
    if (number >= auditor->desk->window_names.count) {
        auditor->is_spoilt = true;
        return;
    }
    const struct desk_window *window = &auditor->desk->windows[number];
    auditor->was_called[window->landmark - auditor->landmarks->items] = true;
    if (call->has_escapes)
        note_escaped_tasks(auditor->source->notes, window->name);
    if (auditor->names_calls)
        point.at[AXIS_CALL] = atlas_add(auditor->source->atlas, window->name);
    struct spending *sum = item_for(auditor, point);
    mark_by_landmark(window->landmark, met, sum);
    if (!auditor->names_calls)
        return;
    uint64_t columns[COST_COUNT] = {0};
    for (unsigned i = 0; i < auditor->column_count; i++)
        columns[i] = call->is_open ? task_columns[i] - call->columns[auditor->column_count + i]
                                   : call->columns[i];
    columns[cost_column(auditor->costs, COST_CALLS)] = call->calls;
    add_columns(auditor, sum, columns);
    sum->flaw = met & MISHAP_LOST_RETURN ? flaw_of(auditor, MISHAP_LOST_RETURN) : sum->flaw;
}

/* Each is below the one before it, so a list that was written over still ends. */
static void add_calls(struct auditor *auditor, size_t number, const struct board_task *task,
                      struct point point, const uint64_t *columns)
{
    size_t size = sizeof(struct board_call) + sizeof *columns * 2 * auditor->column_count;
    size_t limit = BOARD_LIBRARY_BYTES;
    size_t place = task->last_call;
    while (place && place + size <= limit && place % sizeof *columns == 0) {
        const struct board_call *call = (const void *)(auditor->commons->library + place);
        if (call->task != number)
            break;
        add_call(auditor, call, point, columns, task->mishaps);
        limit = place;
        place = call->earlier;
    }
    auditor->is_spoilt |= place != 0;
}

static bool is_sound(const struct board_task *task)
{
    return (pid_t)task->pid > 0 && (pid_t)task->tid >= 0 && task->process < BOARD_MOST_TASKS;
}

static void add_task(struct auditor *auditor, size_t number)
{
    const struct job *job = auditor->source->job;
    struct board_task task = auditor->commons->tasks[number];
    struct point point = {0};
    uint64_t columns[COST_COUNT] = {0};
    if (!is_sound(&task)) {
        auditor->is_spoilt = true;
        return;
    }
    task.name[BOARD_NAME_SIZE - 1] = '\0';
    auditor->bill->saw_threads |= task.is_thread != 0;
    const char *flaw = flaw_of(auditor, task.mishaps);
    bool has_item = !auditor->names_calls && !job->scope.has_markers &&
                    (task.was_counted || !scope_picks_programs(&job->scope) || job->control);
    if (job->by_task)
        point.at[AXIS_TASK] =
            source_task(auditor->source, task.name, (pid_t)task.pid, (pid_t)task.tid);
    if (task.is_running && !board_file_read_counts(&auditor->desk->board, task.process, columns,
                                                   auditor->column_count))
        auditor->read_errno = errno;
    for (unsigned i = 0; i < auditor->column_count; i++)
        columns[i] = task.is_running ? columns[i] - task.offsets[i] : task.sums[i];
    if (has_item) {
        struct spending *sum = item_for(auditor, point);
        add_columns(auditor, sum, columns);
        sum->flaw = sum->flaw ? sum->flaw : flaw;
        sum->doubt = sum->doubt ? sum->doubt : auditor->landmarks->items[LANDMARK_START].doubt;
    } else if (!auditor->bill->flaw) {
        auditor->bill->flaw = flaw_of(auditor, task.mishaps & ~(uint32_t)MISHAP_LOST_RETURN);
    }
    add_calls(auditor, number, &task, point, columns);
}

/* A process that is killed as it takes a number leaves that task empty. */
static void add_tasks(struct auditor *auditor)
{
    size_t count = MIN(auditor->commons->task_count, BOARD_MOST_TASKS);
    for (size_t i = 0; i < count;) {
        if (auditor->commons->tasks[i].pid != 0)
            add_task(auditor, i++);
        else
            i = board_file_next_task(&auditor->desk->board, i + 1);
    }
}

static void add_regions(struct auditor *auditor, const struct book *book)
{
    struct region_sums sums = book_read(book, auditor->bill->arena, auditor->source);
    for (size_t i = 0; i < sums.count; i++) {
        uint64_t columns[COST_COUNT] = {0};
        for (unsigned column = 0; column < auditor->column_count; column++)
            columns[column] = sums.items[i].counts[column].raw;
        columns[cost_column(auditor->costs, COST_CALLS)] = sums.items[i].calls;
        struct spending *item = item_for(auditor, sums.items[i].point);
        add_columns(auditor, item, columns);
        item->flaw = sums.items[i].flaw;
        item->doubt = sums.items[i].doubt;
    }
    if (sums.count == 0)
        auditor->bill->absence = NO_REGION_REASON;
}

/* Each has bytes of its own, so together they cannot be larger than the library. */
static const char *name_of(struct auditor *auditor, const struct desk_function *function)
{
    uint32_t place = function->range ? function->range->demangled_name : 0;
    if (place == 0)
        return function->name ? function->name : UNNAMED_CODE;
    size_t start = MIN(place, BOARD_LIBRARY_BYTES);
    size_t room = MIN(BOARD_LIBRARY_BYTES - start, auditor->name_bytes);
    size_t length = strnlen(auditor->commons->library + start, room);
    auditor->name_bytes -= MIN(length + 1, room);
    if (length < room)
        return arena_strndup(auditor->bill->arena, auditor->commons->library + start, length);
    auditor->is_spoilt = true;
    return function->name;
}

static int by_falling_costs(const void *left, const void *right)
{
    const struct spending *a = left;
    const struct spending *b = right;
    for (unsigned cost = 0; cost < COST_COUNT; cost++)
        if (a->costs[cost] != b->costs[cost])
            return a->costs[cost] > b->costs[cost] ? -1 : 1;
    int order = ORDER_OF(a->point.at[AXIS_FUNCTION], b->point.at[AXIS_FUNCTION]);
    return order ? order : ORDER_OF(a->point.at[AXIS_CALL], b->point.at[AXIS_CALL]);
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
    if (!board_file_sum_functions(&desk->board, (uint32_t)bill->processes, sums, count))
        auditor->read_errno = errno;
    auditor->name_bytes = MIN(auditor->commons->library_used, BOARD_LIBRARY_BYTES);
    for (size_t i = 0; i < desk->function_count; i++, sums += auditor->column_count) {
        if (!is_any(sums, auditor->column_count))
            continue;
        struct spending *item = ARENA_PUSH(bill->arena, bill->items, bill->count);
        item->point.at[AXIS_FUNCTION] =
            atlas_add_function(auditor->source->atlas, name_of(auditor, &desk->functions[i]),
                               desk->functions[i].object);
        item->flaw = bill->items[0].flaw;
        item->doubt = bill->items[0].doubt;
        add_columns(auditor, item, sums);
        add_columns(auditor, &bill->items[0], sums);
    }
    qsort(bill->items + 1, bill->count - 1, sizeof *bill->items, by_falling_costs);
}

static bool check_landmarks(const struct auditor *auditor, const struct outcome *outcome,
                            struct error *error)
{
    const struct landmarks *landmarks = auditor->landmarks;
    bool is_whole = !auditor->bill->absence && !auditor->bill->flaw && outcome->exit_status == 0 &&
                    !outcome->interrupted_by && auditor->bill->processes > 0;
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
        } else if (!landmark->event &&
                   !(i < FIRST_EVENT_LANDMARK ? auditor->commons->marks_reached >> i & 1
                                              : auditor->was_called[i])) {
            notes_add(auditor->source->notes, "%s was never %s", landmark->query.typed,
                      i >= landmarks->first_function ? "called" : "reached");
        }
    }
    return true;
}

static struct auditor auditor_of(const struct desk *desk, struct bill *bill)
{
    const struct simulation *simulation = desk->source->state;
    return (struct auditor){
        desk,
        desk->board.commons,
        desk->source,
        bill,
        simulation->costs,
        cost_column(simulation->costs, COST_COUNT),
        .landmarks = &simulation->landmarks,
        .points.arena = bill->arena,
        .names_calls = triggers_name_rows(&desk->source->job->scope.triggers),
        .was_called = ARENA_NEW(bill->arena, bool, simulation->landmarks.count),
    };
}

void audit_so_far(const struct desk *desk, struct bill *bill)
{
    struct auditor auditor = auditor_of(desk, bill);
    add_tasks(&auditor);
}

/* First, so that they come in the order given. */
static void add_named_calls(struct auditor *auditor)
{
    const struct desk *desk = auditor->desk;
    for (size_t i = 0; auditor->names_calls && !auditor->source->job->by_task &&
                       i < desk->window_names.count && !desk->windows[i].landmark->is_pattern;
         i++)
        item_for(auditor, (struct point){.at[AXIS_CALL] = atlas_add(auditor->source->atlas,
                                                                    desk->windows[i].name)});
}

/* A function that was named has its rows even if it was never called. A pattern's go by size. */
static void complete_calls(struct auditor *auditor)
{
    const struct landmarks *landmarks = auditor->landmarks;
    struct bill *bill = auditor->bill;
    bool has_pattern = false;
    for (size_t i = landmarks->first_function; i < landmarks->count; i++) {
        struct point point = {0};
        has_pattern |= landmarks->items[i].is_pattern;
        point.at[AXIS_CALL] = atlas_add(auditor->source->atlas, landmarks->items[i].query.typed);
        if (!auditor->was_called[i])
            item_for(auditor, point);
    }
    if (has_pattern && !auditor->source->job->by_task)
        qsort(bill->items, bill->count, sizeof *bill->items, by_falling_costs);
}

static const char *flaw_of_board(const struct auditor *auditor)
{
    const struct board_commons *commons = auditor->commons;
    if (commons->is_full || commons->task_count > BOARD_MOST_TASKS ||
        commons->process_count > BOARD_MOST_TASKS)
        return "there were too many tasks or calls";
    return auditor->desk->flaw;
}

bool audit_board(const struct desk *desk, const struct book *book, const struct outcome *outcome,
                 struct bill *bill, struct error *error)
{
    const struct simulation *simulation = desk->source->state;
    struct auditor auditor = auditor_of(desk, bill);
    bill->processes = MIN(auditor.commons->process_count, BOARD_MOST_TASKS);
    bill->lacks_counts = bill->processes == 0;
    if (!bill->flaw)
        bill->flaw = flaw_of_board(&auditor);
    if (!programs_end_run(desk->source->programs, desk->source->notes))
        bill->absence = NO_PROGRAM_REASON;
    add_named_calls(&auditor);
    add_tasks(&auditor);
    if (auditor.names_calls)
        complete_calls(&auditor);
    if (book->cover)
        add_regions(&auditor, book);
    if (bill->count == 0)
        item_for(&auditor, (struct point){0});
    if (simulation->by_function)
        add_functions(&auditor);
    /* The tasks past the limit share one record, and spoil it themselves. */
    if ((auditor.is_spoilt && !auditor.commons->is_full) ||
        memcmp(desk->orders, (const void *)auditor.commons, sizeof desk->orders) != 0)
        bill->flaw = "the command wrote over the simulation's memory";
    if (auditor.read_errno)
        return error_set(error, "cannot read the simulation's counts: %s",
                         strerror(auditor.read_errno));
    return check_landmarks(&auditor, outcome, error);
}
