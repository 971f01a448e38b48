#include "pfcount/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"

#define REDRAW_TIME (50 * NS_PER_MS)
#define ERASE_TO_END "\033[K"

static void draw(uint64_t done, uint64_t total, const char *unit, uint64_t elapsed)
{
    static const char full[] = "##############################";
    const int width = (int)sizeof full - 1;
    double fraction = (double)done / (double)total;
    uint64_t left = (uint64_t)((double)elapsed / fraction - (double)elapsed) / NS_PER_SECOND;
    fprintf(stderr,
            "\r[%-*.*s] %" PRIu64 "/%" PRIu64 " %s, %" PRIu64 ":%02" PRIu64 " left" ERASE_TO_END
            "\r",
            width, (int)(fraction * width), full, done, total, unit, left / 60, left % 60);
}

void progress_show(struct progress *progress, uint64_t done, uint64_t total, const char *unit)
{
    uint64_t now = clock_now();
    if (!progress->started) {
        progress->started = progress->last_drawn = now;
        progress->is_hidden = !isatty(STDERR_FILENO);
    }
    if (progress->is_hidden || done == 0 || now - progress->last_drawn < REDRAW_TIME)
        return;
    if (total == 0)
        fprintf(stderr, "\r%" PRIu64 " %s" ERASE_TO_END "\r", done, unit);
    else
        draw(MIN(done, total), total, unit, now - progress->started);
    progress->last_drawn = now;
    progress->is_on_screen = true;
}

void progress_clear(struct progress *progress)
{
    if (progress->is_on_screen)
        fputs(ERASE_TO_END, stderr);
    progress->is_on_screen = false;
}
