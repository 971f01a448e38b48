/* Numbers as text. */
#pragma once

#include <stdio.h>

#include "base/arena.h"
#include "pfcount/job/output_spec.h"

/* For programs: whole numbers in full, others so that they read back as the same double. */
void number_write(FILE *out, long double value, const char *null_text);

/* For people: the whole part in full, decimals up to five significant digits, or n/a. */
const char *number_text(struct arena *arena, long double value, enum counter_format format);

/* The same for what is not itself a count, and so is never hexadecimal. */
const char *number_decimal(struct arena *arena, long double value, enum counter_format format);

/* A fraction, as "12.5%" and as "+12.5%". */
const char *number_percent(struct arena *arena, long double fraction);
const char *number_change(struct arena *arena, long double fraction);

/* Nanoseconds, as "1.25 ms". */
const char *number_duration(struct arena *arena, long double nanoseconds);
/* In three digits, as "45.6k", "324 ms" or "8.20 MiB". `unit` may be NULL. */
const char *number_readable(struct arena *arena, long double value, const char *unit);
