/* Sends a result to the outputs. */
#pragma once

#include "pfcount/conclusion.h"
#include "pfcount/output/output.h"
#include "pfcount/report/report.h"

struct outlet {
    struct output output;
    struct report report;
};

struct publisher {
    struct outlet *outlets; /* The main one, and then each --export. */
    size_t count;
    const struct trimming *trimming;
    struct running *running; /* For prometheus; NULL until an interval needs it. */
    size_t notes_said;
    bool has_begun;
    bool has_trimmed_intervals;
};

/* On failure nothing is left open. */
bool publisher_open(struct publisher *publisher, const struct job *job, const struct result *result,
                    struct error *error);
/* Returns false if any result was not written. */
bool publisher_close(struct publisher *publisher);
bool publisher_has_failed(const struct publisher *publisher);

void publish_interval(struct publisher *publisher, const struct rows *rows);

/* Prints the result's notes and the result itself, closes the outputs, and gives the exit status.
 */
int publish_result(struct publisher *publisher, const struct result *result,
                   const struct conclusion *conclusion);

/* Prints what is not a result. `print` returns a status, and fills the error unless it is 0. */
typedef int text_printer(struct arena *arena, const struct job *job, FILE *out,
                         struct error *error);
int publish_text(struct arena *arena, const struct job *job, text_printer *print);
