#include "pfcount/metric/operations.h"

#include <math.h>
#include <stdbool.h>

const struct operator_form operator_forms[] = {
    [OP_HAS_EVENT] = {"has_event", BINDS_AS_OPERAND},
    [OP_SOURCE_COUNT] = {"source_count", BINDS_AS_OPERAND},
    [OP_CPU_IS] = {"strcmp_cpuid_str", BINDS_AS_OPERAND},
    [OP_NEGATE] = {"-", BINDS_AS_SIGN},
    [OP_ABS] = {"abs", BINDS_AS_OPERAND},
    [OP_MIN] = {"min", BINDS_AS_OPERAND},
    [OP_MAX] = {"max", BINDS_AS_OPERAND},
    [OP_RATIO] = {"d_ratio", BINDS_AS_OPERAND},
    [OP_OR] = {"|", BINDS_AS_OR},
    [OP_XOR] = {"^", BINDS_AS_XOR},
    [OP_AND] = {"&", BINDS_AS_AND},
    [OP_AT_MOST] = {"<=", BINDS_AS_COMPARISON},
    [OP_AT_LEAST] = {">=", BINDS_AS_COMPARISON},
    [OP_EQUAL] = {"==", BINDS_AS_COMPARISON},
    [OP_UNEQUAL] = {"!=", BINDS_AS_COMPARISON},
    [OP_LESS] = {"<", BINDS_AS_COMPARISON},
    [OP_GREATER] = {">", BINDS_AS_COMPARISON},
    [OP_ADD] = {"+", BINDS_AS_SUM},
    [OP_SUBTRACT] = {"-", BINDS_AS_SUM},
    [OP_MULTIPLY] = {"*", BINDS_AS_PRODUCT},
    [OP_DIVIDE] = {"/", BINDS_AS_PRODUCT},
    [OP_MODULO] = {"%", BINDS_AS_PRODUCT},
    [OP_CHOOSE] = {"if", BINDS_AS_CHOICE},
};

size_t operand_count(enum operation operation)
{
    return operation < OP_NEGATE ? 0 : operation < OP_MIN ? 1 : operation < OP_CHOOSE ? 2 : 3;
}

static bool holds(enum operation operation, long double left, long double right)
{
    switch (operation) {
    case OP_OR:
        return left != 0 || right != 0;
    case OP_XOR:
        return (left != 0) != (right != 0);
    case OP_AND:
        return left != 0 && right != 0;
    case OP_AT_MOST:
        return left <= right;
    case OP_AT_LEAST:
        return left >= right;
    case OP_EQUAL:
        return left == right;
    case OP_UNEQUAL:
        return left != right;
    case OP_LESS:
        return left < right;
    default:
        return left > right;
    }
}

static long double combine(enum operation operation, long double left, long double right)
{
    switch (operation) {
    case OP_MIN:
        return fminl(left, right);
    case OP_MAX:
        return fmaxl(left, right);
    case OP_RATIO:
        return right != 0 ? left / right : 0;
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE:
        return right != 0 ? left / right : NAN;
    case OP_MODULO:
        return truncl(right) != 0 ? fmodl(truncl(left), truncl(right)) : NAN;
    default:
        return holds(operation, left, right);
    }
}

static long double combine_with_missing(enum operation operation, long double other)
{
    if (operation == OP_AND && other == 0)
        return 0;
    return operation == OP_OR && !isnan(other) && other != 0 ? 1 : NAN;
}

long double operation_apply(enum operation operation, const long double *operands)
{
    if (operand_count(operation) == 1)
        return operation == OP_ABS ? fabsl(operands[0]) : -operands[0];
    if (operation == OP_CHOOSE)
        return isnan(operands[1]) ? NAN : operands[operands[1] != 0 ? 0 : 2];
    if (isnan(operands[0]) || isnan(operands[1]))
        return combine_with_missing(operation, operands[isnan(operands[0]) ? 1 : 0]);
    long double value = combine(operation, operands[0], operands[1]);
    return isfinite(value) ? value : NAN;
}
