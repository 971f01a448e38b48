/* Text that is gathered in memory, to be written whole. */
#pragma once

#include <stdio.h>

struct piece {
    FILE *stream;
    char *bytes; /* Complete after piece_end, and not NULL even if it is empty. */
    size_t size, room;
};

FILE *piece_begin(struct piece *piece);
void piece_end(struct piece *piece);
void piece_release(struct piece *piece);
