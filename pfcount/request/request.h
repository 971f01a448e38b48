/* The options, each understood by itself. Only this folder sees them; the rest gets the job. */
#pragma once

#include "pfcount/job/job.h"
#include "pfcount/request/arguments.h"
#include "pfcount/request/parameters.h"

struct request {
    bool given[OPTION_IDS];
    bool denied[OPTION_IDS]; /* By a suite. */
    struct job draft;        /* Holds each argument that needs no other option to be understood. */
    struct strings metric_lists;
    const char *pmu;
    const char *early_levels; /* A --priv-levels that came before the first -e. */
    bool repeats_as_needed;
    bool has_typed_limit; /* On the command line, where it cannot be meant for later. */
    struct strings names, setups, prepares, cleanups;
    struct parameters parameters;
};

bool request_make(struct arena *arena, const struct arguments *arguments, struct request *request,
                  struct error *error);
