/* The counted functions that one thread is in. Only the outermost call of each is kept. */
#pragma once

#include "simulator/link.h"

#define NOWHERE (~(Addr)0)

struct open_call {
    struct board_call *record;
    Addr return_sp, return_address; /* The first is NOWHERE in an adopted task. */
};

/* Set `task`, and leave the rest 0. */
struct call_stack {
    struct board_task *task;
    struct open_call *calls;
    UInt depth;
    struct board_call **records; /* For each window. */
    UInt room;                   /* Of both. */
};

/* For a task that has made an exec. */
void calls_resume(struct call_stack *stack);
/* For a new task, which takes the place of what `stack` held. */
void calls_inherit(struct call_stack *stack, const struct call_stack *parent,
                   struct board_task *task);

void calls_enter(struct call_stack *stack, UInt window, Addr sp, Addr link_register);
/* Ends the calls that this jump leaves. */
void calls_jump(struct call_stack *stack, ThreadId thread, Addr sp, Addr target, Bool is_call);

/* A jump with the stack pointer at this or above may leave one. */
Addr calls_leaving_sp(const struct call_stack *stack);

/* A task's count so far. */
static inline uint64_t task_count(const struct board_task *task, UInt column)
{
    return task->is_running ? slate->counts[column] - task->offsets[column] : task->sums[column];
}
