/* Reads the fields of a saved result's objects, with their types checked. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/pairs.h"
#include "pfcount/saved/scanner.h"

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

/* It lasts only as long as the object. */
const char *reader_glance(struct reader *reader, const struct node *object, const char *key);
const char *reader_text(struct reader *reader, const struct node *object, const char *key);
/* Fails if it is absent, and then gives "". */
const char *reader_needed_text(struct reader *reader, const struct node *object, const char *key);
/* The position of the field's text among `count` names; `fallback` if it is absent. */
unsigned reader_choice(struct reader *reader, const struct node *object, const char *key,
                       const char *const *names, unsigned count, unsigned fallback);
#define READER_CHOICE(reader, object, key, names, fallback)                                        \
    reader_choice(reader, object, key, names, COUNT_OF(names), fallback)
long double reader_number(struct reader *reader, const struct node *object, const char *key);
/* A whole number from 0 to `most`. */
int64_t reader_whole(struct reader *reader, const struct node *object, const char *key,
                     int64_t most, int64_t fallback);
bool reader_flag(const struct node *object, const char *key);
/* Letters such as "uk". */
unsigned reader_levels(struct reader *reader, const struct node *object);
/* An object of texts. */
struct pairs reader_pairs(struct reader *reader, const struct node *object, const char *key);
/* An array, or NULL. */
const struct node *reader_list(struct reader *reader, const struct node *object, const char *key);

/* For the items of the list `key`. */
const char *reader_item_text(struct reader *reader, const struct node *item, const char *key);
long double reader_item_number(struct reader *reader, const struct node *item, const char *key);
