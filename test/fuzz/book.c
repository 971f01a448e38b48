/* The input is what a command has written over the markers' memory. */
#include <stdlib.h>
#include <string.h>

#include "pfcount/source/book.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct notes notes = {.arena = &arena};
    struct job job = {.by_task = size % 2};
    struct source source = {.job = &job, .atlas = atlas_new(&arena), .notes = &notes};
    struct book book;
    struct error error;
    if (!book_open(&book, size % 3, 0, &error))
        abort();
    memcpy(book.cover, data, size);
    /* A large one is only slow. */
    book.cover->used %= 1 << 16;
    struct region_sums sums = book_read(&book, &arena, &source);
    for (size_t i = 0; i < sums.count; i++)
        if (strlen(atlas_name(source.atlas, sums.items[i].point.at[AXIS_REGION])) >=
            PFCOUNT_NAME_SIZE)
            abort();
    book_close(&book);
    arena_release(&arena);
    return 0;
}
