/* A saved result's JSON: loading it, and reading its fields with their types checked. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* One JSON value, for the caller to release; or NULL, and what the text seems to be instead. */
json_t *document_load(const char *text, size_t size, struct error *error);

/*
 * A field that is absent or null reads as NULL, NAN, false or empty. One of the wrong type does
 * too, but sets `failed` and the error, which keeps the first fault.
 */
struct reader {
    struct arena *arena;
    struct error *error;
    bool failed;
};

void reader_fail(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

const char *reader_text(struct reader *reader, const json_t *object, const char *key);
/* Fails if it is absent, and then gives "". */
const char *reader_needed_text(struct reader *reader, const json_t *object, const char *key);
long double reader_number(struct reader *reader, const json_t *object, const char *key);
/* A whole number from 0 to `most`. */
int64_t reader_whole(struct reader *reader, const json_t *object, const char *key, int64_t most,
                     int64_t fallback);
bool reader_flag(const json_t *object, const char *key);
/* An array, or NULL. */
const json_t *reader_list(struct reader *reader, const json_t *object, const char *key);

/* For the items of the list `key`. */
const char *reader_item_text(struct reader *reader, const json_t *item, const char *key);
long double reader_item_number(struct reader *reader, const json_t *item, const char *key);
