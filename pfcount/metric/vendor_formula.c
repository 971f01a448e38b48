#include "pfcount/metric/vendor_formula.h"

#include <math.h>
#include <stdlib.h>

#include "libevents/vendor/identifier.h"

/* A part of the formula. */
struct phrase {
    long double value; /* NAN unless it is known now. */
    const char *text;
    enum binding binding;
    struct reservations reservations;
};

static struct phrase known(struct arena *arena, long double value, struct reservations reservations)
{
    return (struct phrase){value, arena_printf(arena, "%.15Lg", isnan(value) ? 0 : value),
                           value < 0 ? BINDS_AS_SIGN : BINDS_AS_OPERAND, reservations};
}

static bool is_this_cpu(const struct formula_site *site, const char *pattern,
                        struct reservations *reservations)
{
    const char *identifier = (site->kind ? site->kind : site->chip->kinds)->identifier;
    if (site->chip->is_guessed)
        reservations->doubt = arena_printf(site->arena, "takes the CPU to be %s", identifier);
    if (site->chip->maker == MAKER_ARM)
        return arm_is_at_least(strtoull(identifier, NULL, 16), strtoull(pattern, NULL, 16));
    return matches_whole(pattern, identifier);
}

static struct phrase leaf(const struct formula_site *site, enum operation operation,
                          const char *name)
{
    struct reservations reservations = {0};
    long double value = NAN;
    if (operation == OP_NAME)
        return (struct phrase){NAN, arena_printf(site->arena, "{%s}", name), BINDS_AS_OPERAND, {0}};
    if (operation == OP_CONSTANT)
        value = setting_constant(site->arena, site->setting, site->kind, name, &reservations);
    else if (operation == OP_CPU_IS)
        value = is_this_cpu(site, name, &reservations);
    else if (operation == OP_HAS_EVENT)
        value = vendor_event_sources(site, name) > 0;
    else
        value = (long double)vendor_event_sources(site, name);
    if (operation == OP_SOURCE_COUNT && (site->chip->foreign || site->setting->is_replayed))
        reservations.doubt = arena_printf(site->arena, "takes the boxes to be %Lg", value);
    return known(site->arena, value, reservations);
}

static const char *bracketed(struct arena *arena, const struct phrase *phrase, enum binding least)
{
    return phrase->binding < least ? arena_printf(arena, "(%s)", phrase->text) : phrase->text;
}

static const char *written(struct arena *arena, enum operation operation,
                           const struct phrase *operands)
{
    const struct operator_form *form = &operator_forms[operation];
    if (operation == OP_NEGATE)
        return arena_printf(arena, "-%s", bracketed(arena, operands, BINDS_AS_OPERAND));
    if (operation == OP_ABS)
        return arena_printf(arena, "abs(%s)", operands->text);
    if (operation == OP_CHOOSE)
        return arena_printf(arena, "%s if %s else %s", bracketed(arena, &operands[0], BINDS_AS_OR),
                            bracketed(arena, &operands[1], BINDS_AS_OR), operands[2].text);
    if (form->binding == BINDS_AS_OPERAND)
        return arena_printf(arena, "%s(%s, %s)", form->sign, operands[0].text, operands[1].text);
    return arena_printf(arena, "%s %s %s", bracketed(arena, &operands[0], form->binding),
                        form->sign, bracketed(arena, &operands[1], form->binding + 1));
}

/* A branch that is not taken may name events that the machine lacks, so it must go now. */
static struct phrase combine(struct arena *arena, enum operation operation,
                             const struct phrase *operands)
{
    if (operation == OP_CHOOSE && !isnan(operands[1].value)) {
        struct phrase taken = operands[operands[1].value != 0 ? 0 : 2];
        reservations_add(&taken.reservations, operands[1].reservations);
        return taken;
    }
    struct reservations reservations = {0};
    long double values[3] = {0};
    for (size_t i = 0; i < operand_count(operation); i++) {
        values[i] = operands[i].value;
        reservations_add(&reservations, operands[i].reservations);
    }
    /* Only logic is worked out, so that the arithmetic is saved as the vendor wrote it. */
    enum binding binding = operator_forms[operation].binding;
    long double value = operation_apply(operation, values);
    if (!isnan(value) && binding <= BINDS_AS_COMPARISON)
        return known(arena, value, reservations);
    return (struct phrase){value, written(arena, operation, operands), binding, reservations};
}

const char *vendor_formula_settle(const struct formula_site *site, const struct formula *formula,
                                  struct reservations *reservations)
{
    struct arena scratch = {0};
    struct phrase *stack = ARENA_NEW(&scratch, struct phrase, formula->step_count);
    struct phrase *top = stack;
    for (size_t i = 0; i < formula->step_count; i++, top++) {
        const struct formula_step *step = &formula->steps[i];
        top -= operand_count(step->operation);
        if (step->operation == OP_NUMBER)
            *top = known(&scratch, step->number, (struct reservations){0});
        else if (operand_count(step->operation) == 0)
            *top = leaf(site, step->operation, formula->names[step->name].text);
        else
            *top = combine(&scratch, step->operation, top);
    }
    const char *text = arena_strdup(site->arena, stack->text);
    *reservations = stack->reservations;
    arena_release(&scratch);
    return text;
}
