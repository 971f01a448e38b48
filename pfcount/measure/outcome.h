/* How one run ended, and what it used. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SURVIVOR_REASON "a descendant outlived the command"
#define UNENDED_REASON "it was begun and never ended"
#define UNBEGUN_REASON "it was ended more often than begun"
#define PRIVILEGED_EXEC_REASON "a setuid or other privileged exec stopped the counters"

enum {
    STATUS_SIGNALLED = 128
};

struct outcome {
    int exit_status;    /* As a shell gives it: 128+N for signal N; 0 after --session-timeout. */
    int killed_by;      /* The signal that the command died of, or 0. */
    bool not_started;   /* exec failed, and exit_status is 126 or 127. */
    int interrupted_by; /* The signal that pfcount itself was sent, or 0. */
    bool timed_out;
    size_t survivors; /* Descendants still running when the command ended. */

    /* The resource usage of the command and its orphans. */
    uint64_t real_time, user_time, system_time; /* Nanoseconds. */
    uint64_t max_rss;                           /* Bytes. */
    uint64_t minor_faults, major_faults, context_switches;
    uint64_t rss_before_exec; /* Where max-rss is asked for: a peak that the kernel keeps. */
    bool has_doubtful_orphan; /* It may have come from an earlier child of pfcount's. */
};
