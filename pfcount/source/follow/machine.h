/* What differs between CPUs: how a call is seen to end, and how a task gets past a trap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* The registers at the moment when a trap fired. */
struct hit {
    uint64_t pc, sp;
    uint64_t link; /* Where the CPU has a link register. */
};

/* Where a trap fires: before the code at an address runs, or when the data there is touched. */
struct spot {
    uint64_t address;
    uint64_t data_length; /* 0 for code. */
};

/* A call under way. */
struct frame {
    uint64_t entry, size; /* Of the function. */
    uint64_t sp;          /* At entry. */
    uint64_t return_address;
};

enum call_fate {
    CALL_GOES_ON,
    CALL_RETURNED,
    CALL_ABANDONED, /* By longjmp or an exception, at some time before this hit. */
};

enum {
    MAX_RETURN_SPOTS = 2
};

/* The sample_regs_user of a trap; 0 on a CPU that is not supported. */
uint64_t machine_sampled_registers(void);
struct hit machine_hit(const uint64_t *registers);

/* For a stopped task at a function's first instruction. */
uint64_t machine_return_address(pid_t task, const struct hit *hit);
size_t machine_return_spots(const struct frame *frame, struct spot *spots);
/* What a hit on one of those spots means. */
enum call_fate machine_call_fate(pid_t task, const struct frame *frame, const struct hit *hit);

struct stop_point {
    uint64_t pc, sp;
    bool mid_step; /* The kernel is stepping the task over a trap, which PTRACE_CONT would undo. */
};

struct stop_point machine_stop_point(pid_t task);
uint64_t machine_thread_pointer(pid_t task);
