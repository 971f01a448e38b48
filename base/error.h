/* Lower layers return false and fill one of these; only the top prints it. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* Both parts are lower-case phrases without a final full stop. `remedy` may be empty. */
struct error {
    char cause[1024];
    char remedy[2048];
};

/* Each returns false, for `return error_set(...)`. error_set clears the remedy. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool error_remedy(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts "CONTEXT: " before the cause. */
bool error_context(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* "CAUSE; REMEDY", for a note. */
const char *error_text(struct arena *arena, const struct error *error);
