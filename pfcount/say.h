/* Diagnostics on stderr, and pfcount's own exit statuses. */
#pragma once

#include "base/error.h"
#include "base/notes.h"

enum {
    STATUS_PAST_LIMIT = 124,
    STATUS_FAILED = 125,
};

/* Returns STATUS_FAILED. */
int say_error(const struct error *error);
void say_notes(const struct notes *notes);
