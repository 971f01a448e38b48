#include "pfcount/source/feed.h"

#include <string.h>

enum {
    PROGRESS_BYTES = 4 << 20
};

bool feed_open(struct feed *feed, const struct source *source, struct error *error)
{
    *feed = (struct feed){.listener = &source->listener};
    return line_reader_open(&feed->reader, source->arena, source->job->input.path, error);
}

static void report_progress(struct feed *feed)
{
    const struct source_listener *listener = feed->listener;
    if (feed->reader.bytes_read - feed->reported >= PROGRESS_BYTES && listener->progress) {
        feed->reported = feed->reader.bytes_read;
        listener->progress(listener->context, feed->reported, feed->reader.file_size);
    }
}

char *feed_next(struct feed *feed, size_t *length, struct error *error)
{
    char *line = feed->rest;
    if (!line) {
        report_progress(feed);
        line = line_reader_next(&feed->reader, length, error);
        if (!line)
            return NULL;
        feed->end = line + *length;
    }
    char *stop = memchr(line, '\r', (size_t)(feed->end - line));
    feed->rest = stop ? stop + 1 : NULL;
    *length = (size_t)((stop ? stop : feed->end) - line);
    line[*length] = '\0';
    return line;
}

void feed_close(struct feed *feed)
{
    line_reader_close(&feed->reader);
}
