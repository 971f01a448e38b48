/* Says what a text that is no saved result seems to be instead, or where it is damaged. */
#pragma once

#include "base/error.h"

/* Returns false. */
bool misfit_explain(const char *text, size_t size, struct error *error);
