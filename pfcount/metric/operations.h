/* What the steps of a formula do. NAN stands for a value that is missing. */
#pragma once

#include <stddef.h>

/* In the order of their numbers of operands. */
enum operation {
    OP_NUMBER,
    OP_NAME,
    /* Only the vendors' formulas have these four, and vendor_formula.c settles them. */
    OP_CONSTANT,
    OP_HAS_EVENT,
    OP_SOURCE_COUNT,
    OP_CPU_IS,

    OP_NEGATE,
    OP_ABS,

    OP_MIN,
    OP_MAX,
    OP_RATIO, /* 0 for a division by zero. */
    OP_OR,
    OP_XOR,
    OP_AND,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_GREATER,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,

    OP_CHOOSE, /* A if C else B, with its operands in that order. */
};

/* From the loosest to the tightest. */
enum binding {
    BINDS_AS_CHOICE,
    BINDS_AS_OR,
    BINDS_AS_XOR,
    BINDS_AS_AND,
    BINDS_AS_COMPARISON,
    BINDS_AS_SUM,
    BINDS_AS_PRODUCT,
    BINDS_AS_SIGN,
    BINDS_AS_OPERAND, /* As a function does. */
};

struct operator_form {
    char sign[20]; /* Or a function's name. */
    enum binding binding;
};

extern const struct operator_form operator_forms[OP_CHOOSE + 1];

size_t operand_count(enum operation operation);

/* A choice, `&` and `|` have a value wherever the missing operand could not change it. */
long double operation_apply(enum operation operation, const long double *operands);
