/* The change in each event and metric, with its interval and a verdict. */
#pragma once

#include "pfcount/result/result.h"

/*
 * Replaces the result's comparisons: with `baseline`, or if that is NULL with the first command. A
 * row is compared if both sides have a value, and a hidden one only if a limit names it.
 */
void compare_result(const struct request *request, struct result *result,
                    const struct result *baseline);

/* The baseline's command that `command` is held against: the same in order, or else the first. */
size_t compare_partner(const struct result *baseline, size_t command);

/* The last --max-increase that names the event, or NULL. */
const struct increase_limit *compare_limit_named(const struct request *request, const char *event);
