/* A saved result's JSON. Its lists are read an item at a time, since a tree of all is huge. */
#pragma once

#include "base/error.h"
#include "pfcount/saved/scanner.h"

struct document {
    struct scanner scanner;
    const struct node *root; /* Each list in it is empty. */
};

/* On failure the error says what the text seems to be instead. Close it either way. */
bool document_open(struct document *document, const char *text, size_t size, struct error *error);
void document_close(struct document *document);

/* Each item is valid only during its call. It may return false to stop, with the error set. */
typedef bool item_reader(void *context, const struct node *item);

/* Goes through one of the root's lists. One that is absent or null is empty. */
bool document_each(const struct document *document, const char *key, item_reader *read,
                   void *context, struct error *error);
