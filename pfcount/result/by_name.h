/* Judges each case of a result alone, against the baseline's case of the same name. */
#pragma once

#include "pfcount/result/case_map.h"
#include "pfcount/result/judge.h"

/*
 * Fills the comparisons and moves, and for each case what standings_find needs. Each goes by the
 * limits of its part of the job. Returns whether all runs on both sides allow a verdict.
 */
bool by_name_judge(struct result *result, const struct case_map *baseline, const struct job *job,
                   struct case_verdict *preliminaries);

/* Adds a verdict for each case that only the baseline has. */
void by_name_add_lost(struct result *result, const struct result *baseline, const struct job *job);
