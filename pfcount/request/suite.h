/* A suite's text, as options. */
#pragma once

#include "pfcount/request/arguments.h"

struct suite_section {
    const char *origin;         /* Its file and line. */
    struct arguments arguments; /* The first is its name. */
};

struct suite {
    struct arguments settings;
    struct suite_section *sections;
    size_t section_count;
};

/* `text` is cut up in place, and ends with a NUL after its `size` bytes. */
bool suite_parse(struct arena *arena, const char *label, char *text, size_t size,
                 struct suite *suite, struct error *error);

/* All of `above`, after those of `below` that it does not replace. */
struct arguments suite_overlay(struct arena *arena, const struct arguments *below,
                               const struct arguments *above);
