#include "pfcount/output/piece.h"

#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

/* open_memstream zeroes a new buffer each time that it grows, and so takes thrice the memory. */
static ssize_t gather(void *cookie, const char *bytes, size_t size)
{
    struct piece *piece = cookie;
    if (piece->size + size > piece->room) {
        piece->room = piece->size + piece->size / 2 + size;
        piece->bytes = memory_checked(realloc(piece->bytes, piece->room));
    }
    memcpy(piece->bytes + piece->size, bytes, size);
    piece->size += size;
    return (ssize_t)size;
}

FILE *piece_begin(struct piece *piece)
{
    *piece = (struct piece){.bytes = memory_checked(malloc(1)), .room = 1};
    piece->stream =
        memory_checked(fopencookie(piece, "w", (cookie_io_functions_t){.write = gather}));
    __fsetlocking(piece->stream, FSETLOCKING_BYCALLER);
    return piece->stream;
}

void piece_end(struct piece *piece)
{
    if (piece->stream)
        fclose(piece->stream);
    piece->stream = NULL;
}

void piece_release(struct piece *piece)
{
    piece_end(piece);
    free(piece->bytes);
    *piece = (struct piece){0};
}
