#include "pfcount/source/feed.h"

enum {
    PROGRESS_BYTES = 4 << 20
};

bool feed_open(struct feed *feed, const struct source *source, struct error *error)
{
    *feed = (struct feed){.listener = &source->listener};
    return line_reader_open(&feed->reader, source->arena, source->request->input, error);
}

char *feed_next(struct feed *feed, size_t *length, struct error *error)
{
    const struct source_listener *listener = feed->listener;
    if (feed->reader.bytes_read - feed->reported >= PROGRESS_BYTES && listener->progress) {
        feed->reported = feed->reader.bytes_read;
        listener->progress(listener->context, feed->reported, feed->reader.file_size);
    }
    return line_reader_next(&feed->reader, length, error);
}

void feed_close(struct feed *feed)
{
    line_reader_close(&feed->reader);
}
