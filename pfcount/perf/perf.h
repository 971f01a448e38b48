/* The system-call seam for perf_event. Tests replace these calls at link time. */
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include "libevents/event.h"
#include "pfcount/measure/reading.h"

/* perf_event_open(2), close-on-exec. */
int perf_open(struct perf_event_attr *attr, pid_t task, int cpu, int group_fd);

int perf_open_cgroup(struct perf_event_attr *attr, int cgroup_fd, int cpu, int group_fd);
/* The only caller of perf_open. It raises the soft file limit if it must. */
int perf_open_raising(struct perf_event_attr *attr, pid_t task, int cpu, int group_fd);

/* Counts nothing, but keeps time and can own a ring. */
extern const struct event dummy_event;

/* An enabled, uninherited counter whose reads give a struct count. */
struct perf_event_attr perf_attr(const struct event *event, const struct encoding *encoding);

/* Returns false with errno set. */
bool perf_read(int fd, struct count *count);
