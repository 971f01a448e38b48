/* Reads saved results, and merges several. */
#pragma once

#include "pfcount/result/result.h"

/* Reads request->reports into a result whose arena and notes are set, and applies -m to it. */
bool load_reports(struct arena *arena, const struct request *request, struct result *result,
                  struct error *error);

/* Reads one saved result, in `arena` and with notes of its own. The error names the file. */
struct result *load_result(struct arena *arena, const char *path, struct error *error);
