#include "pfcount/saved/document.h"

#include <string.h>

#include "pfcount/saved/misfit.h"

bool document_open(struct document *document, const char *text, size_t size, struct error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *start = size >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? text + 3 : text;
    struct scanner *scanner = &document->scanner;
    scanner_open(scanner, start, text + size);
    scanner->skips_lists = true;
    document->root = scanner_value(scanner);
    return (node_is(document->root, NODE_OBJECT) && scanner_is_done(scanner) &&
            !node_get(document->root, "event")) ||
           misfit_explain(start, scanner, document->root, error);
}

void document_close(struct document *document)
{
    scanner_close(&document->scanner);
}

bool document_each(const struct document *document, const char *key, item_reader *read,
                   void *context, struct error *error)
{
    const struct node *list = node_get(document->root, key);
    if (!node_is(list, NODE_LIST))
        return !list || list->kind == NODE_NULL || error_set(error, "\"%s\" is not a list", key);
    struct scanner items;
    scanner_open(&items, list->text + 1, document->scanner.end);
    bool is_read = true;
    for (size_t index = 0; is_read && !scanner_take(&items, ']'); index++) {
        scanner_take(&items, ',');
        is_read =
            read(context, scanner_value(&items)) || error_context(error, "%s[%zu]", key, index);
    }
    scanner_close(&items);
    return is_read;
}
