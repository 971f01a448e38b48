/* Reads the scope of a saved result, or of one of its cases. */
#pragma once

#include "pfcount/measure/scope.h"
#include "pfcount/saved/document.h"
#include "pfcount/saved/fields.h"

struct scope saved_read_scope(struct reader *reader, const struct node *root, const char *source);
/* Completes the document's own scope, since the lists of its root are not kept. */
bool saved_read_functions(struct reader *reader, const struct document *document,
                          struct scope *scope);
