/* The command line, as it was typed. Only this folder sees it; the rest of pfcount gets the job. */
#pragma once

#include "pfcount/job/job.h"
#include "pfcount/request/options.h"

struct request {
    bool given[OPTION_IDS];
    struct job draft; /* Holds each argument that needs no other option to be understood. */
    struct strings metric_lists;
    const char *pmu;
    const char *early_levels; /* A --priv-levels that came before the first -e. */
};

bool request_parse(struct arena *arena, int argc, char **argv, struct request *request,
                   struct error *error);
