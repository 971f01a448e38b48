/* Statistics over the runs of one row. Runs without a value are passed over. */
#pragma once

#include "pfcount/result/result.h"
#include "pfcount/result/welch.h"

/* Fills value, stddev, min, median and max from the row's runs. */
void runs_summarise(struct row *row);

size_t runs_with_value(const struct row *row);
struct sample runs_sample(const struct row *row);

/* The standard error of a summarised row's mean, as a share of it; 0 where there is none. */
long double runs_noise(const struct row *row);

/* Adds a note if some runs of a summarised row lie far from the rest. */
void runs_warn_of_outliers(const struct row *row, const struct result *result);
