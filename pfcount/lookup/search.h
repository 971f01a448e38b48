/* Finds the events and metrics that the pattern of -i, -l or -L stands for. */
#pragma once

#include "libevents/match.h"
#include "libevents/query.h"
#include "pfcount/job/job.h"
#include "pfcount/metric/metric.h"
#include "pfcount/metric/setting.h"

enum search_status {
    SEARCH_FOUND = 0,
    SEARCH_NOTHING = 1,
    SEARCH_BAD_INPUT = 125,
};

struct search {
    struct strings metric_files;
    struct metric_setting setting;
    struct query query; /* The pattern, taken as an event's name. */
    /* For an entry without a table, the choice's name is the text that resolves to it. */
    struct matches matches;
    struct metrics metrics;
    bool elsewhere; /* This host has no match, and the matches are other CPUs'. */
};

struct search search_make(struct arena *arena, const struct job *job, struct event_spec pattern,
                          struct error *error);

/* Each fills the query's error unless it finds something. */
enum search_status search_event_info(struct search *search);
enum search_status search_list(struct search *search);
