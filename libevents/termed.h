/* Makes an event of terms, for PMUs of this host or of a CPU on paper. */
#pragma once

#include "libevents/query.h"
#include "libevents/vendor/chip.h"

/* The devices are the boxes of one kind, or kinds of core. `paper` is NULL for those in sysfs. */
enum resolution termed_resolve(const struct query *query, const struct chip *paper,
                               struct strings devices, const char *text);
