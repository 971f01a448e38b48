#include "pfcount/source/valgrind/lines.h"

#include "base/file.h"

bool lines_read(const char *path, line_taker *take, void *context, struct error *error)
{
    struct arena scratch = {0};
    struct line_reader reader;
    size_t length = 0;
    bool is_open = line_reader_open(&reader, &scratch, path, error);
    for (char *line; is_open && (line = line_reader_next(&reader, &length, error));)
        take(context, line);
    line_reader_close(&reader);
    arena_release(&scratch);
    return is_open && !reader.failed;
}
