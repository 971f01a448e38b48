/* From the commands as typed to the job's cases: names, hooks, and every choice of parameters. */
#pragma once

#include "pfcount/request/request.h"

/* What all of a job's sweeps have come to so far. */
struct expansion {
    size_t cases, values;
    uint64_t bytes;
};

/* Replaces the draft's cases. */
bool cases_expand(struct arena *arena, struct request *request, size_t sweep,
                  struct expansion *expansion, struct error *error);

/* Refuses a --param among the arguments that none of the cases uses. */
bool cases_check_use(const struct arguments *arguments, struct commands cases, struct error *error);

/* Adds the cases' names to those seen, and refuses one that is there. */
bool cases_check_names(struct numbering *seen, struct commands cases, struct error *error);
