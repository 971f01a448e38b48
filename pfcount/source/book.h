/*
 * pfcount's end of the file in which the markers of pfcount.h keep their counts. The command writes
 * it, so nothing that is read from it is used unchecked.
 */
#pragma once

#define PFCOUNT_DISABLE
#include "markers/pfcount.h"
#include "pfcount/source/source.h"

#define NO_REGION_REASON "no region was entered"

/* A zeroed book is closed. */
struct book {
    struct pfcount_cover *cover;
    struct pfcount_order *orders; /* For the caller to fill in. */
    size_t order_count;
    int fd;
};

/* Its descriptor is handed down to the command. `flags` are the cover's. */
bool book_open(struct book *book, size_t order_count, uint32_t flags, struct error *error);
void book_close(struct book *book);

/* `environment`, and the variable that leads to the book. */
char **book_environment(const struct book *book, struct arena *arena, char *const *environment);

/* One region, in all tasks or in one. */
struct region_sum {
    struct point point;
    uint64_t calls;
    struct count *counts; /* For each order. */
    const char *flaw, *doubt;
};

struct region_sums {
    struct region_sum *items;
    size_t count;
};

/* With no region, that is noted. */
struct region_sums book_read(const struct book *book, struct arena *arena,
                             const struct source *source);
