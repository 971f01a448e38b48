/* Reads what a saved result concluded from its rows: comparisons, gaps and balances. */
#pragma once

#include "pfcount/result/result.h"
#include "pfcount/saved/document.h"

bool saved_read_findings(const struct document *document, struct result *result,
                         struct error *error);
