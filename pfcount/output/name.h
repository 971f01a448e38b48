/* The outfile's name, with its % escapes. */
#pragma once

#include "base/error.h"

/* The path; or NULL. Warns at once if the ranks of a job would write over each other. */
const char *outfile_name(struct arena *arena, const char *pattern, bool is_shared,
                         struct error *error);
