/* Arithmetic, comparisons and choices over events. */
#pragma once

#include "base/error.h"
#include "pfcount/metric/operations.h"

enum {
    /* As typed, or written out with the metrics that it uses. */
    MAX_FORMULA_BYTES = 1 << 18
};

struct formula_step {
    long double number;
    enum operation operation;
    /* Of a name: its index among the names, and where the text has it, with any braces. */
    unsigned name;
    unsigned offset, length;
    unsigned depth; /* The brackets around it. */
};

struct formula_name {
    const char *text;
    bool is_braced; /* So it is an event, whatever metrics there are. */
};

struct formula {
    struct formula_step *steps; /* In postfix order, which keeps the names in the text's order. */
    size_t step_count;
    struct formula_name *names; /* Each once. */
    size_t name_count;
    unsigned depth; /* Of its deepest brackets. */
};

const struct formula *formula_parse(struct arena *arena, const char *text, struct error *error);

/* As Linux's tables write them: a-b subtracts, and PMU@TERMS@ and #NAME are names. */
const struct formula *formula_parse_vendors(struct arena *arena, const char *text,
                                            struct error *error);

/* Name N has values[slots[N]]. NAN if one that matters is, or on a division by zero. */
long double formula_evaluate(const struct formula *formula, const size_t *slots,
                             const long double *values);

/* The length of the name, without braces, that `text` begins with; 0 if there is none. */
size_t formula_name_length(const char *text);
