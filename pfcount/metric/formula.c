#include "pfcount/metric/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/limits.h"
#include "base/numbering.h"
#include "base/text.h"

struct formula_parser {
    struct arena *arena;
    const char *text;
    const char *at;
    unsigned depth;
    struct formula *formula;
    struct numbering names;
    struct error *error;
};

static const struct function {
    const char *name;
    enum operation operation;
} functions[] = {{"abs", OP_ABS}, {"min", OP_MIN}, {"max", OP_MAX}};

static bool parse_sum(struct formula_parser *parser);

static bool fail_here(const struct formula_parser *parser, const char *problem)
{
    if (*parser->at == '\0')
        error_set(parser->error, "%s at the end of '%.200s'", problem, parser->text);
    else
        error_set(parser->error, "%s at '%.24s', column %td of '%.200s'", problem, parser->at,
                  parser->at - parser->text + 1, parser->text);
    return error_remedy(parser->error, "a formula has events, numbers, + - * /, brackets, min, max "
                                       "and abs; put an unusual event in braces, as {msr/tsc/}");
}

static char peek(struct formula_parser *parser)
{
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    return *parser->at;
}

static bool take(struct formula_parser *parser, char wanted)
{
    if (peek(parser) != wanted)
        return false;
    parser->at++;
    return true;
}

static struct formula_step *emit(struct formula_parser *parser, enum operation operation)
{
    struct formula *formula = parser->formula;
    struct formula_step *step = ARENA_PUSH(parser->arena, formula->steps, formula->step_count);
    step->operation = operation;
    step->depth = parser->depth - 1;
    formula->depth = MAX(formula->depth, step->depth);
    return step;
}

static bool begins_name(char letter)
{
    return isalpha((unsigned char)letter) || letter == '_';
}

/* A hyphen before a letter joins, as in branch-misses; any other subtracts. */
static bool continues_name(const char *at)
{
    if (*at == '-')
        return begins_name(at[1]);
    return isalnum((unsigned char)*at) || (*at != '\0' && strchr("_.:=", *at));
}

size_t formula_name_length(const char *text)
{
    size_t length = 0;
    if (begins_name(text[0]))
        while (continues_name(text + length))
            length++;
    return length;
}

static unsigned name_index(struct formula_parser *parser, const char *written, size_t margin)
{
    struct formula *formula = parser->formula;
    size_t index = numbering_add(&parser->names, key_of_text(written));
    if (index == formula->name_count) {
        char *text = arena_strndup(parser->arena, written + margin, strlen(written) - 2 * margin);
        *ARENA_PUSH(parser->arena, formula->names, formula->name_count) =
            (struct formula_name){text_trim(text), margin > 0};
    }
    return (unsigned)index;
}

/* Takes `length` bytes, of which `margin` at each end are braces. */
static bool take_name(struct formula_parser *parser, size_t length, size_t margin)
{
    if (length - 2 * margin > MAX_EVENT_NAME)
        return fail_here(parser, "the name is too long");
    const char *written = arena_strndup(parser->names.arena, parser->at, length);
    unsigned name = name_index(parser, written, margin);
    if (parser->formula->names[name].text[0] == '\0')
        return fail_here(parser, "the braces are empty");
    struct formula_step *step = emit(parser, OP_NAME);
    step->name = name;
    step->offset = (unsigned)(parser->at - parser->text);
    step->length = (unsigned)length;
    parser->at += length;
    return true;
}

static bool parse_quoted_name(struct formula_parser *parser)
{
    size_t inside = strcspn(parser->at + 1, "{}");
    if (parser->at[1 + inside] != '}')
        return fail_here(parser, "the brace is not closed");
    return take_name(parser, inside + 2, 1);
}

static bool parse_number(struct formula_parser *parser)
{
    char *end = NULL;
    long double number = strtold(parser->at, &end);
    if (end == parser->at || !isfinite(number) || *end == '.' || begins_name(*end))
        return fail_here(parser, "the number is malformed");
    emit(parser, OP_NUMBER)->number = number;
    parser->at = end;
    return true;
}

static bool close_bracket(struct formula_parser *parser)
{
    return take(parser, ')') || fail_here(parser, "expected an operator or ')'");
}

static bool parse_arguments(struct formula_parser *parser, enum operation operation)
{
    if (!parse_sum(parser))
        return false;
    if (operation == OP_ABS) {
        emit(parser, operation);
        return close_bracket(parser);
    }
    if (peek(parser) != ',')
        return fail_here(parser, "expected ',' and a second value");
    while (take(parser, ',')) {
        if (!parse_sum(parser))
            return false;
        emit(parser, operation);
    }
    return close_bracket(parser);
}

static bool parse_name_or_call(struct formula_parser *parser, size_t length)
{
    const char *after = parser->at + length + strspn(parser->at + length, " \t");
    if (*after != '(')
        return take_name(parser, length, 0);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (length == strlen(functions[i].name) && text_begins(parser->at, functions[i].name)) {
            parser->at = after + 1;
            return parse_arguments(parser, functions[i].operation);
        }
    }
    return fail_here(parser, "there is no such function");
}

static bool parse_operand(struct formula_parser *parser)
{
    char first = peek(parser);
    size_t name_length = formula_name_length(parser->at);
    if (name_length > 0)
        return parse_name_or_call(parser, name_length);
    if (first == '{')
        return parse_quoted_name(parser);
    if (isdigit((unsigned char)first) || first == '.')
        return parse_number(parser);
    if (take(parser, '('))
        return parse_sum(parser) && close_bracket(parser);
    return fail_here(parser, "expected an event, a number or '('");
}

static bool parse_signed(struct formula_parser *parser)
{
    bool negated = take(parser, '-');
    if (!parse_operand(parser))
        return false;
    if (negated)
        emit(parser, OP_NEGATE);
    return true;
}

static bool parse_product(struct formula_parser *parser)
{
    bool ok = parse_signed(parser);
    while (ok && (peek(parser) == '*' || peek(parser) == '/')) {
        enum operation operation = *parser->at++ == '*' ? OP_MULTIPLY : OP_DIVIDE;
        ok = parse_signed(parser);
        emit(parser, operation);
    }
    return ok;
}

static bool parse_sum(struct formula_parser *parser)
{
    if (parser->depth++ > MAX_FORMULA_DEPTH) {
        fail_here(parser, "the brackets nest too deeply");
        return error_remedy(parser->error, "the limit is %d levels", MAX_FORMULA_DEPTH);
    }
    bool ok = parse_product(parser);
    while (ok && (peek(parser) == '+' || peek(parser) == '-')) {
        enum operation operation = *parser->at++ == '+' ? OP_ADD : OP_SUBTRACT;
        ok = parse_product(parser);
        emit(parser, operation);
    }
    parser->depth--;
    return ok;
}

const struct formula *formula_parse(struct arena *arena, const char *text, struct error *error)
{
    if (strlen(text) > MAX_FORMULA_BYTES) {
        error_set(error, "the formula is longer than the limit of %d bytes", MAX_FORMULA_BYTES);
        return NULL;
    }
    struct formula_parser parser = {.arena = arena, .text = text, .at = text, .error = error};
    struct arena scratch = {0};
    parser.names.arena = &scratch;
    parser.formula = ARENA_NEW(arena, struct formula, 1);
    bool ok =
        parse_sum(&parser) && (peek(&parser) == '\0' || fail_here(&parser, "expected an operator"));
    arena_release(&scratch);
    return ok ? parser.formula : NULL;
}

static long double combine(enum operation operation, long double left, long double right)
{
    switch (operation) {
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE:
        return right != 0 ? left / right : NAN;
    case OP_MIN:
        return left < right ? left : right;
    default:
        return left > right ? left : right;
    }
}

long double formula_evaluate(const struct formula *formula, const size_t *slots,
                             const long double *values)
{
    /* Each level of brackets holds back at most an argument, a sum and a product. */
    long double stack[3 * (MAX_FORMULA_DEPTH + 2)] = {0};
    long double *top = stack;
    for (size_t i = 0; i < formula->step_count; i++) {
        const struct formula_step *step = &formula->steps[i];
        if (step->operation == OP_NUMBER || step->operation == OP_NAME) {
            *++top = step->operation == OP_NAME ? values[slots[step->name]] : step->number;
        } else if (step->operation == OP_NEGATE || step->operation == OP_ABS) {
            *top = step->operation == OP_ABS ? fabsl(*top) : -*top;
        } else {
            top--;
            *top = combine(step->operation, top[0], top[1]);
        }
        if (!isfinite(*top))
            return NAN;
    }
    return *top + 0; /* Turns -0 into 0. */
}
