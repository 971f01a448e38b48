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
    bool is_vendors;
    struct formula *formula;
    struct numbering names;
    struct error *error;
};

static bool parse_choice(struct formula_parser *parser);

static bool fail_here(const struct formula_parser *parser, const char *problem)
{
    if (*parser->at == '\0')
        error_set(parser->error, "%s at the end of '%.200s'", problem, parser->text);
    else
        error_set(parser->error, "%s at '%.24s', column %td of '%.200s'", problem, parser->at,
                  parser->at - parser->text + 1, parser->text);
    if (parser->is_vendors)
        return error_remedy(parser->error, "the table may be newer than this pfcount");
    return error_remedy(
        parser->error, "a formula has events, numbers, + - * /, comparisons, A if C else B, "
                       "brackets, min, max and abs; put an unusual event in braces, as {msr/tsc/}");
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
    if (at[0] == '=' && at[1] == '=')
        return false;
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

static size_t vendors_name_length(const char *text)
{
    const char *at = text;
    for (;; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '@' && strchr(at + 1, '@'))
            at = strchr(at + 1, '@');
        else if (!isalnum((unsigned char)*at) && (!*at || !strchr("_.:?", *at)))
            return (size_t)(at - text);
    }
}

/* A vendor's name may begin with a digit, if it is longer than the number there. */
static size_t name_length_here(const struct formula_parser *parser)
{
    if (!parser->is_vendors)
        return formula_name_length(parser->at);
    size_t length = vendors_name_length(parser->at);
    char *number_end = NULL;
    strtold(parser->at, &number_end);
    return begins_name(*parser->at) || parser->at + length > number_end ? length : 0;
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
static bool take_name(struct formula_parser *parser, enum operation operation, size_t length,
                      size_t margin)
{
    if (length - 2 * margin > MAX_EVENT_NAME)
        return fail_here(parser, "the name is too long");
    const char *written = arena_strndup(parser->names.arena, parser->at, length);
    unsigned name = name_index(parser, written, margin);
    if (parser->formula->names[name].text[0] == '\0')
        return fail_here(parser, "the braces are empty");
    struct formula_step *step = emit(parser, operation);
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
    return take_name(parser, OP_NAME, inside + 2, 1);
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

static bool parse_name_after(struct formula_parser *parser, enum operation operation)
{
    peek(parser);
    size_t length = vendors_name_length(parser->at);
    return length > 0 ? take_name(parser, operation, length, 0)
                      : fail_here(parser, "expected a name");
}

static bool parse_arguments(struct formula_parser *parser, enum operation operation)
{
    if (operand_count(operation) == 0)
        return parse_name_after(parser, operation) && close_bracket(parser);
    if (!parse_choice(parser))
        return false;
    if (operation == OP_ABS) {
        emit(parser, operation);
        return close_bracket(parser);
    }
    if (peek(parser) != ',')
        return fail_here(parser, "expected ',' and a second value");
    for (bool may_go_on = true; may_go_on && take(parser, ','); may_go_on = operation != OP_RATIO) {
        if (!parse_choice(parser))
            return false;
        emit(parser, operation);
    }
    return close_bracket(parser);
}

static bool parse_name_or_call(struct formula_parser *parser, size_t length)
{
    const char *after = parser->at + length + strspn(parser->at + length, " \t");
    if (*after != '(')
        return take_name(parser, OP_NAME, length, 0);
    for (enum operation each = parser->is_vendors ? OP_HAS_EVENT : OP_ABS; each <= OP_RATIO;
         each++) {
        const char *name = operator_forms[each].sign;
        if (length == strlen(name) && text_begins(parser->at, name)) {
            parser->at = after + 1;
            return parse_arguments(parser, each);
        }
    }
    return fail_here(parser, "there is no such function");
}

static bool parse_operand(struct formula_parser *parser)
{
    char first = peek(parser);
    size_t name_length = name_length_here(parser);
    if (name_length > 0)
        return parse_name_or_call(parser, name_length);
    if (first == '{' && !parser->is_vendors)
        return parse_quoted_name(parser);
    if (parser->is_vendors && take(parser, '#'))
        return parse_name_after(parser, OP_CONSTANT);
    if (isdigit((unsigned char)first) || first == '.')
        return parse_number(parser);
    if (take(parser, '('))
        return parse_choice(parser) && close_bracket(parser);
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

/* && and || are taken for & and |, which mean the same. */
static bool take_operator(struct formula_parser *parser, enum binding binding,
                          enum operation *found)
{
    char first = peek(parser);
    for (*found = OP_OR; *found < OP_CHOOSE; ++*found) {
        const struct operator_form *form = &operator_forms[*found];
        if (form->binding != binding || !text_begins(parser->at, form->sign))
            continue;
        parser->at += strlen(form->sign);
        parser->at += (*found == OP_AND || *found == OP_OR) && *parser->at == first;
        return true;
    }
    return false;
}

static bool parse_chain(struct formula_parser *parser, enum binding binding)
{
    if (binding == BINDS_AS_SIGN)
        return parse_signed(parser);
    bool ok = parse_chain(parser, binding + 1);
    for (enum operation operation; ok && take_operator(parser, binding, &operation);) {
        ok = parse_chain(parser, binding + 1);
        emit(parser, operation);
    }
    return ok;
}

static bool take_keyword(struct formula_parser *parser, const char *word)
{
    peek(parser);
    if (!text_begins(parser->at, word) || begins_name(parser->at[strlen(word)]))
        return false;
    parser->at += strlen(word);
    return true;
}

static bool parse_choice(struct formula_parser *parser)
{
    if (parser->depth++ > MAX_FORMULA_DEPTH) {
        fail_here(parser, "the brackets nest too deeply");
        return error_remedy(parser->error, "the limit is %d levels", MAX_FORMULA_DEPTH);
    }
    bool ok = parse_chain(parser, BINDS_AS_OR);
    if (ok && take_keyword(parser, "if")) {
        ok = parse_chain(parser, BINDS_AS_OR) &&
             (take_keyword(parser, "else") || fail_here(parser, "expected else")) &&
             parse_choice(parser);
        emit(parser, OP_CHOOSE);
    }
    parser->depth--;
    return ok;
}

static const struct formula *parse(struct formula_parser parser)
{
    if (strlen(parser.text) > MAX_FORMULA_BYTES) {
        error_set(parser.error, "the formula is longer than the limit of %d bytes",
                  MAX_FORMULA_BYTES);
        return NULL;
    }
    struct arena scratch = {0};
    parser.at = parser.text;
    parser.names.arena = &scratch;
    parser.formula = ARENA_NEW(parser.arena, struct formula, 1);
    bool ok = parse_choice(&parser) &&
              (peek(&parser) == '\0' || fail_here(&parser, "expected an operator"));
    arena_release(&scratch);
    return ok ? parser.formula : NULL;
}

const struct formula *formula_parse(struct arena *arena, const char *text, struct error *error)
{
    return parse((struct formula_parser){arena, text, .error = error});
}

const struct formula *formula_parse_vendors(struct arena *arena, const char *text,
                                            struct error *error)
{
    return parse((struct formula_parser){arena, text, .is_vendors = true, .error = error});
}

long double formula_evaluate(const struct formula *formula, const size_t *slots,
                             const long double *values)
{
    /* Each level of brackets holds back an argument, a choice's value, and one for each binding. */
    static long double stack[(BINDS_AS_OPERAND + 2) * (MAX_FORMULA_DEPTH + 2)];
    long double *top = stack;
    for (size_t i = 0; i < formula->step_count; i++) {
        const struct formula_step *step = &formula->steps[i];
        top -= operand_count(step->operation);
        if (step->operation == OP_NAME)
            *top = isfinite(values[slots[step->name]]) ? values[slots[step->name]] : NAN;
        else
            *top =
                step->operation == OP_NUMBER ? step->number : operation_apply(step->operation, top);
        top++;
    }
    return stack[0] + 0; /* Turns -0 into 0. */
}
