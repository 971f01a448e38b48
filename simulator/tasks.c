#include "simulator/tasks.h"

enum task_phase {
    PHASE_WAITING,
    PHASE_COUNTING,
    PHASE_DONE,
};

ULong counting_mask;
Addr leaving_sp = NOWHERE;

static struct call_stack *threads;
static ThreadId running = 1;

struct board_task *tasks_current(void)
{
    return threads[running].task;
}

static void pause_task(void)
{
    struct board_task *task = tasks_current();
    for (UInt i = 0; task->is_running && i < column_count; i++)
        task->sums[i] = slate->counts[i] - task->offsets[i];
    __atomic_store_n(&task->is_running, 0, __ATOMIC_RELEASE);
    counting_mask = 0;
    leaving_sp = NOWHERE;
}

static void resume_task(void)
{
    struct board_task *task = tasks_current();
    if (task->phase != PHASE_COUNTING || task->is_left_out)
        return;
    task->was_counted = 1;
    for (UInt i = 0; i < column_count; i++)
        task->offsets[i] = slate->counts[i] - task->sums[i];
    __atomic_store_n(&task->is_running, 1, __ATOMIC_RELEASE);
    counting_mask = ~0ULL;
    leaving_sp = calls_leaving_sp(&threads[running]);
}

static void enter_phase(enum task_phase phase)
{
    pause_task();
    tasks_current()->phase = phase;
    resume_task();
}

void tasks_rename(const HChar *name)
{
    if (!tasks_current()->is_left_out)
        VG_(strncpy)(tasks_current()->name, name, BOARD_NAME_SIZE - 1);
}

static enum task_phase phase_by_calls(ThreadId thread)
{
    return threads[thread].depth > 0 ? PHASE_COUNTING : PHASE_WAITING;
}

void tasks_open(struct board_task *resumed, const HChar *program)
{
    threads = VG_(calloc)("threads", VG_N_THREADS, sizeof *threads);
    struct board_task *task = threads[running].task = resumed ? resumed : link_new_task();
    task->mishaps &= ~(UInt)MISHAP_EXEC_UNFINISHED;
    task->is_left_out =
        commons->picks_programs && link_ask(QUESTION_PROGRAM, program) != ANSWER_YES;
    calls_resume(&threads[running]);
    if (commons->window == WINDOW_FUNCTION)
        enter_phase(phase_by_calls(running));
    else if (commons->window == WINDOW_FROM_START && !resumed)
        enter_phase(PHASE_WAITING);
    else
        enter_phase(resumed ? task->phase : PHASE_COUNTING);
}

static void add_offspring(ThreadId creator, ThreadId thread, Bool is_thread)
{
    const struct board_task *parent = threads[creator].task;
    struct board_task *task = link_new_task();
    VG_(memcpy)(task->name, parent->name, sizeof task->name);
    task->is_thread = is_thread;
    task->is_left_out = parent->is_left_out;
    calls_inherit(&threads[thread], &threads[creator], task);
    Bool waits_anew = parent->phase == PHASE_DONE && commons->window == WINDOW_FROM_START;
    task->phase = waits_anew ? PHASE_WAITING : parent->phase;
    if (commons->window == WINDOW_FUNCTION)
        task->phase = phase_by_calls(thread);
}

void tasks_create(ThreadId parent, ThreadId child)
{
    if (parent == VG_INVALID_THREADID)
        return;
    /* The number of a thread that has just ended may be given out again. */
    tasks_switch(parent);
    add_offspring(parent, child, True);
}

void tasks_begin(ThreadId thread)
{
    if (threads[thread].task->is_thread)
        threads[thread].task->tid = (UInt)VG_(gettid)();
}

void tasks_switch(ThreadId thread)
{
    if (thread == running)
        return;
    pause_task();
    running = thread;
    resume_task();
}

/* The parent's records must be left alone: they are shared. */
void tasks_fork(ThreadId thread)
{
    link_renew_slate();
    running = thread;
    add_offspring(thread, thread, False);
    pause_task();
    resume_task();
}

void tasks_reach_function(UWord window, uint64_t *row, Addr sp, Addr link_register)
{
    if (tasks_current()->is_left_out)
        return;
    calls_enter(&threads[running], (UInt)window, sp, link_register);
    leaving_sp = calls_leaving_sp(&threads[running]);
    if (tasks_current()->phase == PHASE_WAITING)
        tasks_reach_start(row);
}

void tasks_reach_start(uint64_t *row)
{
    if (tasks_current()->is_left_out)
        return;
    commons->marks_reached |= 1U << MARK_START;
    if (tasks_current()->phase != PHASE_WAITING)
        return;
    enter_phase(PHASE_COUNTING);
    row[columns[COST_CALLS]]++;
}

void tasks_reach_stop(void)
{
    if (tasks_current()->is_left_out)
        return;
    commons->marks_reached |= 1U << MARK_STOP;
    if (tasks_current()->phase == PHASE_COUNTING)
        enter_phase(commons->repeats_window ? PHASE_WAITING : PHASE_DONE);
}

void tasks_jump(Addr sp, Addr target, UWord is_call)
{
    calls_jump(&threads[running], running, sp, target, is_call != 0);
    leaving_sp = calls_leaving_sp(&threads[running]);
    if (phase_by_calls(running) == PHASE_WAITING)
        enter_phase(PHASE_WAITING);
}
