/* Finds where JSON values end, so that Jansson can be given one at a time. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "base/arena.h"

struct span {
    const char *at, *end;
};

void span_skip_space(struct span *span);
/* Takes the sign, after any white space, if it comes next. */
bool span_take(struct span *span, char sign);
/* Takes the next value, checking only that its brackets and quotes close. It is empty if not. */
struct span span_take_value(struct span *span);

/* The first value of the span, whose `at` then follows it. Long integers become strings. */
json_t *span_parse(struct span *span, json_error_t *fault);
