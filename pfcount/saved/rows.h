/* Reads a saved result's rows, with their measures and points. */
#pragma once

#include "pfcount/result/result.h"
#include "pfcount/saved/document.h"
#include "pfcount/saved/fields.h"

/* The result has its source, scope and cases. */
bool saved_read_rows(const struct document *document, struct result *result, struct error *error);

size_t saved_read_case(struct reader *reader, const struct result *result,
                       const struct node *object);
