/* From readings to rows: scaling, sums, metrics, and statistics over the runs. */
#pragma once

#include "pfcount/result/result.h"

struct tally;

/* Uses the result's arena, metrics, commands and notes. `aggregate` sums the places. */
struct tally *tally_new(struct result *result, const struct quantities *quantities, bool aggregate);

/* Copies what it needs. Every run of a command has the same places, in the same order. */
void tally_add_run(struct tally *tally, size_t command, const struct batch *batch,
                   const struct outcome *outcome);

/* The rows of one interval, in the batch's arena. The tally does not grow. */
struct rows tally_interval(struct tally *tally, const struct batch *batch, double seconds);

/* Fills the result's rows and each command's outcome, and warns of outliers. */
void tally_finish(struct tally *tally);
