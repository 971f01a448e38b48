/* The checks of --self-test. Each is an ordinary count, of work whose size is known. */
#pragma once

#include "pfcount/job/job.h"

enum finding {
    FINDING_RIGHT,
    FINDING_WRONG,
    FINDING_NOT_TRIED,
};

struct check {
    const char *name;
    enum finding finding;
    long double expected, measured; /* NAN where there is no one number. */
    const char *detail;
};

struct checks {
    struct check *items;
    size_t count;
};

/* Makes a job of a command line, as main() does. */
typedef bool job_settler(struct arena *arena, int argc, char **argv, struct job *job,
                         struct error *error);

struct checks checks_run(struct arena *arena, job_settler *settle);
