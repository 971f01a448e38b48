/* --sort, --top and --hide-zero. They change what is printed, after all has been judged. */
#pragma once

#include "pfcount/result/result.h"

struct trimmed {
    struct rows kept, left_out;
    size_t zeros, below_top; /* Rows, by why they were left out. */
};

bool trimming_is_on(const struct trimming *trimming);
/* Whether the event of --sort is among these. */
bool trimming_check(const struct trimming *trimming, const struct measures *measures,
                    struct error *error);
/* Places are ranked within each case and interval; or else the cases, or else the events. */
struct trimmed trim_rows(struct arena *arena, const struct result *result,
                         const struct trimming *trimming, const struct rows *rows);
/* A copy of the result, to be printed, whose notes say what it leaves out. */
struct result *trim_result(const struct result *result, const struct trimming *trimming);
