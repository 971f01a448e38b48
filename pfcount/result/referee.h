/* Decides what a job's cases are held against, and has them judged. */
#pragma once

#include "pfcount/result/case_map.h"
#include "pfcount/result/judge.h"

struct referee {
    struct result *baseline;      /* May be NULL. */
    const struct case_map *cases; /* The baseline's, if they are matched by name; or NULL. */
};

/* `has_names` is of the result to come, which is of a suite if `suite` is not NULL. */
struct referee referee_make(struct result *baseline, bool has_names, const char *suite);

/* Refuses what could never be judged, before any command starts. */
bool referee_check(const struct referee *referee, struct result *pending, const struct job *job,
                   struct error *error);

/* Fills the comparisons, and a verdict for each of the result's cases, in their order. */
struct judgement referee_judge(const struct referee *referee, struct result *result,
                               const struct job *job, struct error *error);
