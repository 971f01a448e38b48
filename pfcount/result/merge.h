/* The saved results of many ranks or machines, made into one. */
#pragma once

#include "pfcount/result/result.h"

struct merger;

/* `result` has its arena and notes, and is otherwise empty. */
struct merger *merger_new(struct result *result);

/* Copies the totals of `part`, whose memory may then be released. `label` names its file. */
bool merger_add(struct merger *merger, const char *label, const struct result *part,
                struct error *error);

/* Gives each part its rows, or with --aggregate-results sums them. */
bool merger_finish(struct merger *merger, const struct request *request, struct error *error);
