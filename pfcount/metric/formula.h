/* Arithmetic over events: + - * /, brackets, numbers, min, max and abs. */
#pragma once

#include "base/error.h"

enum {
    MAX_FORMULA_BYTES = 8192
};

enum operation {
    OP_NUMBER,
    OP_NAME,
    OP_NEGATE,
    OP_ABS,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MIN,
    OP_MAX,
};

struct formula_step {
    long double number;
    enum operation operation;
    /* For OP_NAME: its index among the names, and where the text has it, with any braces. */
    unsigned name;
    unsigned offset, length;
};

struct formula {
    struct formula_step *steps; /* In postfix order, which keeps the names in the text's order. */
    size_t step_count;
    const char **names; /* Each once. */
    size_t name_count;
};

const struct formula *formula_parse(struct arena *arena, const char *text, struct error *error);

/* `values` follows the names. NAN if one of them is, or on a division by zero. */
long double formula_evaluate(const struct formula *formula, const long double *values);

/* The length of the name, without braces, that `text` begins with; 0 if there is none. */
size_t formula_name_length(const char *text);
