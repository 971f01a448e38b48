/* Whose counts are whose, and when a task is counted. Valgrind runs one thread at a time. */
#pragma once

#include "simulator/calls.h"

/* These two are read by the translations. All ones while the running task is counted, or 0. */
extern ULong counting_mask;
/* A jump with the stack pointer at this or above may leave the function. */
extern Addr leaving_sp;

/* `resumed` is from link_open, and `program` is the path that exec was given. */
void tasks_open(struct board_task *resumed, const HChar *program);
struct board_task *tasks_current(void);

void tasks_create(ThreadId parent, ThreadId child);
void tasks_begin(ThreadId thread);
void tasks_switch(ThreadId thread);
/* In the child of a fork. */
void tasks_fork(ThreadId thread);
void tasks_rename(const HChar *name);

/* Called by the translations. `row` is the function's, from row_of. */
void tasks_reach_function(UWord window, uint64_t *row, Addr sp, Addr link_register);
void tasks_reach_start(uint64_t *row);
void tasks_reach_stop(void);
void tasks_jump(Addr sp, Addr target, UWord is_call);
