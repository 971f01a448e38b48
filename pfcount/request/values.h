/* The arguments of options. Each error says what was expected; the caller names the option. */
#pragma once

#include "pfcount/job/job.h"

bool value_number(const char *text, unsigned least, unsigned most, unsigned *number,
                  struct error *error);

/* `unit` is the nanoseconds in one of the user's units. */
bool value_duration(const char *text, uint64_t unit, bool may_be_zero, uint64_t *duration,
                    struct error *error);

/* The index of `text` among `words`, which end with NULL; or -1. */
int value_choice(const char *text, const char *const *words, struct error *error);

bool value_pids(struct arena *arena, const char *text, struct pids *pids, struct error *error);
bool value_limits(struct arena *arena, const char *text, struct increase_limits *limits,
                  struct error *error);

/* Gives the events of one -e their levels, as in "u,,uk". */
bool value_levels(const char *text, size_t list, struct event_specs *events, struct error *error);

/* KEY=VALUE, whose key is a word such as the example's. */
bool value_pair(struct arena *arena, const char *text, const char *example, struct pair *pair,
                struct error *error);
/* Of the key that begins the text, or 0. */
size_t value_key_length(const char *text);
