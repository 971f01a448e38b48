/*
 * Splits JSON into values. Jansson's own tree holds no integer from 2^63 up, and building it is
 * most of the cost of a large comparison, so it is given only the strings that need decoding.
 */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

enum node_kind {
    NODE_NULL,
    NODE_FALSE,
    NODE_TRUE,
    NODE_NUMBER,
    NODE_TEXT,
    NODE_LIST,
    NODE_OBJECT,
};

/* The members of a list or an object follow it. */
struct node {
    enum node_kind kind;
    const char *key; /* In an object. */
    size_t key_length;
    const char *text; /* A string decoded, a number as written, or where a list begins. */
    size_t size;      /* In nodes, with its members and theirs. */
    size_t count;     /* Of its members. */
};

struct scanner {
    const char *at, *end;
    const char *problem; /* What is wrong at `at`, once a value was refused. */
    bool skips_lists;    /* They are checked, but their members are not kept. */
    unsigned depth, skipping;
    struct arena arena;
    struct node *nodes;
    size_t count;
    char *texts, *texts_end;
};

void scanner_open(struct scanner *scanner, const char *text, const char *end);
void scanner_close(struct scanner *scanner);

/* The next value, which lasts until the one after it; or NULL. */
const struct node *scanner_value(struct scanner *scanner);
/* Takes the sign, after any white space, if it comes next. */
bool scanner_take(struct scanner *scanner, char sign);
bool scanner_is_done(struct scanner *scanner);

/* These take NULL, and any kind of node. */
const struct node *node_get(const struct node *object, const char *key);
bool node_is(const struct node *node, enum node_kind kind);
size_t node_count(const struct node *node);

/* The first member if `member` is NULL. */
const struct node *node_next(const struct node *holder, const struct node *member);
