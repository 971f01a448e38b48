/* From the commands as typed to the job's cases: names, hooks, and every choice of parameters. */
#pragma once

#include "pfcount/request/request.h"

/* Replaces the draft's cases. `room` is how many there may still be. */
bool cases_expand(struct arena *arena, struct request *request, size_t sweep, size_t room,
                  struct error *error);

/* Refuses a --param among the arguments that none of the cases uses. */
bool cases_check_use(const struct arguments *arguments, struct commands cases, struct error *error);

/* Adds the cases' names to those seen, and refuses one that is there. */
bool cases_check_names(struct numbering *seen, struct commands cases, struct error *error);
