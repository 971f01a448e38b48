/* The system-call seam for perf_event. Tests replace these calls at link time. */
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include "libevents/event.h"
#include "pfcount/source/launch/launcher.h"
#include "pfcount/source/reading.h"

/* perf_event_open(2), close-on-exec. */
int perf_open(struct perf_event_attr *attr, pid_t task, int cpu, int group_fd);

/* perf_open that raises the soft file limit if it must. `launcher` may be NULL. */
int perf_open_raising(struct launcher *launcher, struct perf_event_attr *attr, pid_t task, int cpu,
                      int group_fd);

/* Counts nothing, but keeps time and can own a ring. */
extern const struct event dummy_event;

/* An enabled, uninherited counter whose reads give a struct count. */
struct perf_event_attr perf_attr(const struct event *event, const struct encoding *encoding);

/* Returns false with errno set. */
bool perf_read(int fd, struct count *count);

/* The growth from one reading of a counter to a later one. */
struct count count_since(struct count earlier, struct count later);
void count_add(struct count *sum, struct count more);
/* Joins one task's counts on hybrid PMUs, of which only one can be running at a time. */
void count_pool(struct count *pooled, struct count more);
