/* Says what a text that is no saved result seems to be instead, or where it is damaged. */
#pragma once

#include "base/error.h"
#include "pfcount/saved/scanner.h"

/* The scanner has been through `text` for its first value, which may be NULL. Returns false. */
bool misfit_explain(const char *text, const struct scanner *scanner, const struct node *first,
                    struct error *error);
