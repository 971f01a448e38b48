#include "pfcount/source/input.h"

enum {
    PROGRESS_BYTES = 4 << 20
};

bool input_open(struct input *input, const struct source *source, struct error *error)
{
    *input = (struct input){.listener = &source->listener};
    return line_reader_open(&input->reader, source->arena, source->request->input, error);
}

char *input_next(struct input *input, size_t *length, struct error *error)
{
    const struct source_listener *listener = input->listener;
    if (input->reader.bytes_read - input->reported >= PROGRESS_BYTES && listener->progress) {
        input->reported = input->reader.bytes_read;
        listener->progress(listener->context, input->reported, input->reader.file_size);
    }
    return line_reader_next(&input->reader, length, error);
}

void input_close(struct input *input)
{
    line_reader_close(&input->reader);
}
