#include "simulator/tasks.h"

enum task_phase {
    PHASE_WAITING,
    PHASE_COUNTING,
    PHASE_DONE,
};

/* How far a return raises the stack pointer from where it was at the function's entry. */
#ifdef VGA_amd64
#define RETURN_STEP 8
#else
#define RETURN_STEP 0
#endif
#define NOWHERE (~(Addr)0)

struct simulated_thread {
    struct board_task *task;
    Addr return_sp, return_address; /* Of the outermost call. */
};

ULong counting_mask;
Addr leaving_sp = NOWHERE;

static struct simulated_thread *threads;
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
    if (task->phase != PHASE_COUNTING)
        return;
    for (UInt i = 0; i < column_count; i++)
        task->offsets[i] = slate->counts[i] - task->sums[i];
    __atomic_store_n(&task->is_running, 1, __ATOMIC_RELEASE);
    counting_mask = ~0ULL;
    if (commons->window == WINDOW_FUNCTION)
        leaving_sp = threads[running].return_sp;
}

static void enter_phase(enum task_phase phase)
{
    pause_task();
    tasks_current()->phase = phase;
    resume_task();
}

void tasks_rename(const HChar *name)
{
    VG_(strncpy)(tasks_current()->name, name, BOARD_NAME_SIZE - 1);
}

void tasks_open(struct board_task *resumed)
{
    threads = VG_(calloc)("threads", VG_N_THREADS, sizeof *threads);
    struct board_task *task = threads[running].task = resumed ? resumed : link_new_task();
    task->mishaps &= ~(UInt)MISHAP_EXEC_UNFINISHED;
    if (commons->window == WINDOW_FUNCTION || (commons->window == WINDOW_FROM_START && !resumed))
        enter_phase(PHASE_WAITING);
    else
        enter_phase(resumed ? task->phase : PHASE_COUNTING);
}

static struct board_task *offspring_of(const struct board_task *parent)
{
    struct board_task *task = link_new_task();
    VG_(memcpy)(task->name, parent->name, sizeof task->name);
    Bool waits_anew = parent->phase == PHASE_DONE && commons->window == WINDOW_FROM_START;
    task->phase = waits_anew ? PHASE_WAITING : parent->phase;
    return task;
}

void tasks_create(ThreadId parent, ThreadId child)
{
    if (parent == VG_INVALID_THREADID)
        return;
    /* The number of a thread that has just ended may be given out again. */
    tasks_switch(parent);
    struct board_task *task = threads[child].task = offspring_of(threads[parent].task);
    task->is_thread = 1;
    if (commons->window == WINDOW_FUNCTION)
        task->phase = PHASE_WAITING;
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
    threads[thread].task = offspring_of(threads[thread].task);
    pause_task();
    resume_task();
}

void tasks_reach_start(uint64_t *row, Addr sp, Addr link_register)
{
    commons->marks_reached |= 1U << MARK_START;
    if (tasks_current()->phase != PHASE_WAITING)
        return;
    threads[running].return_sp = sp + RETURN_STEP;
    threads[running].return_address = RETURN_STEP > 0 ? *(const Addr *)sp : link_register;
    enter_phase(PHASE_COUNTING);
    row[columns[COST_CALLS]]++;
}

void tasks_reach_stop(void)
{
    commons->marks_reached |= 1U << MARK_STOP;
    if (tasks_current()->phase == PHASE_COUNTING)
        enter_phase(commons->repeats_window ? PHASE_WAITING : PHASE_DONE);
}

static Bool is_on_signal_stack(Addr sp)
{
    return sp - VG_(thread_get_altstack_min)(running) < VG_(thread_get_altstack_size)(running);
}

static Bool is_on_own_stack(Addr sp)
{
    return VG_(thread_get_stack_max)(running) - sp < VG_(thread_get_stack_size)(running);
}

/*
 * Where a return leaves the stack pointer as it was, a jump at that level may be a tail call or a
 * longjmp. A call at that level, or a return from the caller, shows too late that it was the
 * second.
 */
void tasks_jump(Addr sp, Addr target, UWord is_call)
{
    const struct simulated_thread *thread = &threads[running];
    Bool is_level = sp == thread->return_sp;
    Bool returns = is_level && target == thread->return_address && !is_call;
    if ((RETURN_STEP == 0 && is_level && !returns && !is_call) ||
        (is_on_signal_stack(sp) && !is_on_signal_stack(thread->return_sp)))
        return;
    Bool unwinds = RETURN_STEP > 0 && is_on_own_stack(sp) && is_on_own_stack(thread->return_sp);
    if (!returns && !unwinds)
        thread->task->mishaps |= MISHAP_LOST_RETURN;
    enter_phase(PHASE_WAITING);
}
