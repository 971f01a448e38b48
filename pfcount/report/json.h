/* Writes all of pfcount's JSON. Jansson would refuse stray bytes, and integers from 2^63 up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/pairs.h"

enum json_layout {
    JSON_FLAT, /* On one line. */
    JSON_TALL, /* A line for each member. */
};

enum {
    JSON_MOST_DEPTH = 8
};

/* Set `out` and leave the rest 0. `out` may change between calls. */
struct json_writer {
    FILE *out;
    bool spells_stray_bytes; /* As \xNN, for a person to read, rather than as U+FFFD. */
    unsigned depth;
    struct {
        char closer;
        bool is_tall, has_members;
    } open[JSON_MOST_DEPTH];
};

/* `key` is NULL for the outermost value, and in a list. It may be any text. */
void json_begin_object(struct json_writer *json, const char *key, enum json_layout layout);
void json_begin_list(struct json_writer *json, const char *key, enum json_layout layout);
/* A line break follows the outermost value. */
void json_end(struct json_writer *json);

/* NULL, and a number that is not finite, are null. */
void json_put_text(struct json_writer *json, const char *key, const char *text);
void json_put_number(struct json_writer *json, const char *key, long double value);
void json_put_flag(struct json_writer *json, const char *key, bool flag);
void json_put_null(struct json_writer *json, const char *key);
/* As a string, since a JSON reader may keep only 53 bits of a number. */
void json_put_hex(struct json_writer *json, const char *key, uint64_t value);
void json_put_texts(struct json_writer *json, const char *key, const char *const *items,
                    size_t count, enum json_layout layout);
void json_put_pairs(struct json_writer *json, const char *key, struct pairs pairs);
