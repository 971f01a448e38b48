/*
 * The kernel counts what a process held before its exec into its peak memory, and a child of
 * pfcount holds all that pfcount does. So where max-rss is asked for, commands are forked from a
 * stub: a copy of pfcount that was made while it was small. pfcount adopts them as orphans.
 */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "pfcount/job/job.h"

/* A zeroed stub has not started. */
struct stub {
    pid_t pid;
    int socket;
    struct stub_mail *mail; /* Shared memory. */
};

/* Both must be older than the stub. */
struct stub_order {
    const struct job *job;
    const struct command *command;
};

/* Runs in the new process, and never returns. `input_fd` may be -1. */
typedef void stub_body(void *context, struct stub_order order, int gate, int input_fd);

/* Returns false with errno set. */
bool stub_start(struct stub *stub, stub_body *body, void *context);
void stub_stop(struct stub *stub);

/* As fork, for the parent. */
pid_t stub_fork(struct stub *stub, struct stub_order order, int gate, int input_fd);

/* The new process calls the first just before its exec; the second gives that peak, in bytes. */
void stub_note_peak(const struct stub *stub);
uint64_t stub_peak(const struct stub *stub);
