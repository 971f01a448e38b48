/* From readings to rows: scaling, sums, metrics, and statistics over the runs. */
#pragma once

#include "pfcount/result/result.h"

struct tally;

/* The result has its measures and cases. The projection says which axes its rows keep. */
struct tally *tally_new(struct result *result, struct projection projection);

/* Copies what it needs. */
void tally_add_run(struct tally *tally, size_t case_index, const struct batch *batch,
                   const struct outcome *outcome);

/* The rows of the next interval, in the batch's arena. The tally does not grow. */
struct rows tally_interval(struct tally *tally, const struct batch *batch, double seconds);

/* Gives a copy of the result, with an arena and notes of its own, the rows of the runs so far. */
void tally_preview(struct tally *tally, struct result *copy);

/* Fills the result's rows and each case's times, and warns of outliers. */
void tally_finish(struct tally *tally);
