/* Shorthands for the tests of events, and a synthetic /sys and /proc. */
#pragma once

#include "libevents/event.h"
#include "test/unit/unit.h"

/* Points PFCOUNT_SYSROOT at an empty folder, which is removed at exit. Repeats do nothing. */
void sysroot_begin(void);
void sysroot_write(const char *path, const char *contents);
/* A file of a PMU, as "cpu/type". */
void sysroot_device(const char *path, const char *contents);
/* Two sockets of a Xeon E5-2600, whose boxes have the types from 20 up. */
void sysroot_snbep(int boxes);

/* `pmu` may be NULL. Each takes a whole event list. */
struct events resolved_list(const char *pmu, const char *list);
struct event resolved_on(const char *pmu, const char *name);
struct event resolved(const char *name);

/* Expects the failure, and gives its cause and remedy. */
const char *refused_on(const char *pmu, const char *name, enum resolution expected);
const char *refused(const char *name, enum resolution expected);

const char *notes_of(const struct event *event);
