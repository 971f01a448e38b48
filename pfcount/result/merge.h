/* The saved results of many ranks or machines, made into one. */
#pragma once

#include "pfcount/result/result.h"

struct merger;

/* `result` is empty, and shares its atlas with the parts. */
struct merger *merger_new(struct result *result);

/* Copies `part`, whose memory may then be released. `label` names its file. */
bool merger_add(struct merger *merger, const char *label, const struct result *part,
                struct error *error);

/* Gives the result every part's rows, each with its rank or else its label. */
bool merger_finish(struct merger *merger, bool skip_missing, struct error *error);
