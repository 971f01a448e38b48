/* Sends a result to the output, and gives the exit status that it calls for. */
#pragma once

#include "pfcount/output.h"
#include "pfcount/report/report.h"

struct publisher {
    struct output output;
    struct report report;
};

bool publisher_open(struct publisher *publisher, const struct request *request,
                    const struct result *result, struct error *error);
void publish_interval(struct publisher *publisher, const struct rows *rows);

/*
 * Judges the result, prints its notes and the result itself, and closes the output. `status` is the
 * command's; a failure of its own outranks a missing value, and that a limit.
 */
int publish_result(struct publisher *publisher, const struct request *request,
                   struct result *result, const struct result *baseline, int status);

/* Prints what is not a result. `print` returns a status, and fills the error unless it is 0. */
typedef int text_printer(struct arena *arena, const struct request *request, FILE *out,
                         struct error *error);
int publish_text(struct arena *arena, const struct request *request, text_printer *print);
