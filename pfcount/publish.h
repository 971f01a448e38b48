/* Sends a result to the output. */
#pragma once

#include "pfcount/conclusion.h"
#include "pfcount/output/output.h"
#include "pfcount/report/report.h"

struct publisher {
    struct output output;
    struct report report;
};

bool publisher_open(struct publisher *publisher, const struct job *job, const struct result *result,
                    struct error *error);
void publish_interval(struct publisher *publisher, const struct rows *rows);

/* Prints the result's notes and the result itself, closes the output, and gives the exit status. */
int publish_result(struct publisher *publisher, const struct result *result,
                   const struct conclusion *conclusion);

/* Prints what is not a result. `print` returns a status, and fills the error unless it is 0. */
typedef int text_printer(struct arena *arena, const struct job *job, FILE *out,
                         struct error *error);
int publish_text(struct arena *arena, const struct job *job, text_printer *print);
