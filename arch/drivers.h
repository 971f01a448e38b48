/* What Linux's drivers would show in sysfs, for a CPU that is not this host's. */
#pragma once

#include "arch/generations.h"

/* Some of the files in one folder of a PMU. */
struct driver_files {
    enum maker maker;
    const char *device; /* A pattern of fnmatch(3), with its extensions. */
    const char *folder;
    const char *files;  /* Words of the form NAME=CONTENTS. */
    const char *tables; /* A pattern for the tables of the CPUs that have them; NULL for all. */
    const char *proof;  /* An event that those tables have for this PMU; or NULL. */
};

/* The first row that has a file gives its contents. The last row is zeroed. */
extern const struct driver_files driver_files[];

/* The counters of a core whose table does not number them; 0 if they are not known. */
unsigned driver_counters(enum maker maker);
