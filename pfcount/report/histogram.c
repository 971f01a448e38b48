#include "pfcount/report/histogram.h"

#include <sys/param.h>

#include "base/text.h"

const char *histogram_block(size_t height)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    return blocks[height];
}

const char *histogram_text(struct arena *arena, const struct row *row)
{
    size_t bins[HISTOGRAM_WIDTH] = {0};
    size_t tallest = 1;
    for (size_t i = 0; i < row->run_count; i++) {
        long double position = (row->runs[i] - row->min) / (row->max - row->min);
        if (position >= 0 && position <= 1) {
            size_t *bin = &bins[MIN((size_t)(position * HISTOGRAM_WIDTH), HISTOGRAM_WIDTH - 1)];
            ++*bin;
            tallest = MAX(tallest, *bin);
        }
    }
    const char *bars[HISTOGRAM_WIDTH];
    /* Rounded up, so that a lone outlier shows. */
    for (size_t i = 0; i < HISTOGRAM_WIDTH; i++)
        bars[i] = histogram_block(howmany(bins[i] * HIGHEST_BLOCK, tallest));
    return text_join(arena, bars, HISTOGRAM_WIDTH, "");
}
