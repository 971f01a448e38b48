/* What the formats for people say of a result. None of it is escaped yet. */
#pragma once

#include "pfcount/report/report.h"

/* The row's label, after an `indent` for each node above it in a top-down tree. */
const char *words_name(struct arena *arena, const struct row *row, const char *indent);

/* The row's value in the counter format asked for. */
const char *words_value(struct arena *arena, const struct report *report, const struct row *row);

/* Adds the row's unit, runs, quality and remark, as far as they are worth saying. */
void words_remarks(struct arena *arena, const struct report *report, const struct row *row,
                   struct strings *remarks);

/* pfmon's line of real, user and system time. */
const char *words_times(struct arena *arena, const struct case_result *times);

/* In UTC, as 2006-01-02T15:04:05Z; NULL if it is not known. */
const char *words_date(struct arena *arena, int64_t date);

/* Each as KEY=VALUE, quoted as a shell would need it; NULL if there are none. */
const char *words_pairs(struct arena *arena, struct pairs pairs);
/* With its unit, which may be NULL. A time gets the one that suits it. */
const char *words_amount(struct arena *arena, const struct report *report, long double value,
                         const char *unit);
/* The text, and after it the quality unless that is exact. */
const char *words_with_quality(struct arena *arena, const char *text, enum quality quality);
/* As "3 cases: 1 failed, 2 passed". */
const char *words_verdicts(struct arena *arena, const struct result *result);

/* The "label: value" lines of --with-header. */
struct strings words_header(struct arena *arena, const struct result *result);
