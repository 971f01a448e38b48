/* Synthetic PMUs, for what no guest can show. test/fake/sysroot.sh describes a machine's. */
#pragma once

#include "pfcount/perf/perf.h"

enum {
    MOST_FDS = 1024
};

struct fake_pmu {
    uint32_t type;
    char driver[16];
    int counters, taken; /* The general ones, and those that the watchdog holds. */
    int first_cpu, last_cpu;
    unsigned percent; /* Of a task's time, which it spends on the first of these CPUs. */
    unsigned speed;
};

struct fake {
    struct perf_event_attr attr;
    const struct fake_pmu *pmu; /* NULL for a clock. */
    pid_t task;
    int cpu;
    int leader;
    bool is_open, is_on;
    uint64_t last_advance; /* By the real clock. */
    struct count count;
};

extern struct fake fakes[MOST_FDS];

bool is_fake(int fd);
bool is_counting(int fd);

/* NULL if the event is the real kernel's. */
const struct fake_pmu *pmu_of(const struct perf_event_attr *attr, int cpu);
bool is_driver(const struct fake_pmu *pmu, const char *driver);
bool is_box(const struct fake_pmu *pmu);
int machine_paranoid(void);
unsigned percent_on_cpu(int cpu);
/* Events in a second of running. */
uint64_t rate_of(const struct fake *fake);
uint64_t opcode_of(const struct fake *fake);

/* 0, or the errno with which the driver refuses it. */
int driver_refusal(const struct fake *fake);
/* The share of its time for which it has a counter. */
double driver_share(const struct fake *fake);
