/* What Valgrind's own messages tell of a run. */
#pragma once

#include <stdbool.h>

#include "base/notes.h"

/* Set `arena` and leave the rest 0. */
struct valgrind_log {
    struct arena *arena;
    const char *message; /* The first thing that Valgrind complained of, or NULL. */
    const char *failure; /* Why a process ended that would natively have gone on; or NULL. */
    /* Threads, and a fault that is handled, show only with --trace-signals. */
    bool saw_fault, saw_threads;
};

#define UNKNOWN_INSTRUCTION_REASON "Valgrind lacks an instruction, such as those of AVX-512"

void log_read(struct valgrind_log *log, const char *path);
void log_explain(const struct valgrind_log *log, struct notes *notes);

void note_unknown_instruction(struct notes *notes);
