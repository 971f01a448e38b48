#include "pfcount/saved/document.h"

#include <string.h>

#include "pfcount/saved/misfit.h"

static json_t *take_parsed(struct span *rest)
{
    json_error_t fault;
    struct span span = span_take_value(rest);
    json_t *value = span_parse(&span, &fault);
    span_skip_space(&span);
    if (span.at == span.end)
        return value;
    json_decref(value);
    return NULL;
}

static json_t *take_member_value(struct document *document, struct span *rest, const char *key)
{
    span_skip_space(rest);
    if (rest->at == rest->end || *rest->at != '[')
        return take_parsed(rest);
    json_object_set_new(document->list_offsets, key, json_integer(rest->at - document->text.at));
    struct span list = span_take_value(rest);
    return list.at < list.end ? json_array() : NULL;
}

static bool take_member(struct document *document, struct span *rest)
{
    json_t *key = take_parsed(rest);
    const char *name = json_string_value(key);
    json_t *value = name && span_take(rest, ':') ? take_member_value(document, rest, name) : NULL;
    bool is_taken = value && json_object_set_new(document->root, name, value) == 0;
    json_decref(key);
    return is_taken;
}

static bool take_root(struct document *document)
{
    struct span rest = document->text;
    if (!span_take(&rest, '{'))
        return false;
    if (!span_take(&rest, '}')) {
        do {
            if (!take_member(document, &rest))
                return false;
        } while (span_take(&rest, ','));
        if (!span_take(&rest, '}'))
            return false;
    }
    span_skip_space(&rest);
    return rest.at == rest.end && !json_object_get(document->root, "event");
}

static bool explain(const struct document *document, struct error *error)
{
    return misfit_explain(document->text.at, (size_t)(document->text.end - document->text.at),
                          error);
}

bool document_open(struct document *document, const char *text, size_t size, struct error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = size >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    *document = (struct document){{text + skipped, text + size},
                                  memory_checked(json_object()),
                                  memory_checked(json_object())};
    return take_root(document) || explain(document, error);
}

void document_close(struct document *document)
{
    json_decref(document->root);
    json_decref(document->list_offsets);
}

bool document_each(const struct document *document, const char *key, item_reader *read,
                   void *context, struct error *error)
{
    const json_t *list = json_object_get(document->root, key);
    if (!json_is_array(list))
        return !list || json_is_null(list) || error_set(error, "\"%s\" is not a list", key);
    struct span rest = document->text;
    rest.at += json_integer_value(json_object_get(document->list_offsets, key)) + 1;
    if (span_take(&rest, ']'))
        return true;
    size_t index = 0;
    do {
        json_t *item = take_parsed(&rest);
        if (!item)
            return explain(document, error);
        bool is_read = read(context, item);
        json_decref(item);
        if (!is_read)
            return error_context(error, "%s[%zu]", key, index);
        index++;
    } while (span_take(&rest, ','));
    return span_take(&rest, ']') || explain(document, error);
}
