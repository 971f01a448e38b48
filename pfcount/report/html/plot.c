#include "pfcount/report/html/plot.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/strings.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/html/page.h"
#include "pfcount/report/html/ruler.h"

enum {
    MOST_PLOT_LINES = 6,
    MOST_MARKERS = 60,
    MOST_MARK_LABELS = 3,
    COLUMNS_OF_POINTS = 400,
    PLOT_HEIGHT = 180,
};

static const struct {
    const char *dashes, *marker;
} looks[MOST_PLOT_LINES] = {
    {"none", "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"},
    {"7 3", "M-3-3h6v6h-6z"},
    {"2 3", "M0-4l4 7h-8z"},
    {"9 3 2 3", "M0-4l4 4-4 4-4-4z"},
    {"13 4", "M0 4l4-7h-8z"},
    {"2 6", "M-4-4l8 8v-8l-8 8z"},
};

struct canvas {
    FILE *out;
    struct arena *arena;
    struct ruler x, y;
};

void plot_add_point(struct arena *arena, struct plot *plot, size_t line, struct plot_point point,
                    enum quality quality)
{
    point.is_doubtful |= quality != QUALITY_EXACT && quality != QUALITY_SIMULATED;
    plot->qualities |= 1U << quality;
    if (!isfinite(point.x) || !isfinite(point.y))
        return;
    plot->lines[line].sum += point.y;
    *ARENA_PUSH(arena, plot->lines[line].points, plot->lines[line].count) = point;
}

static double x_of(const struct canvas *canvas, long double x)
{
    return ruler_percent(&canvas->x, x);
}

static double y_of(const struct canvas *canvas, long double y)
{
    return PLOT_HEIGHT * (1 - ruler_percent(&canvas->y, y) / 100);
}

static void draw_axes(const struct canvas *canvas)
{
    struct arena *arena = canvas->arena;
    for (size_t i = 0; i <= canvas->y.steps; i++) {
        double y = y_of(canvas, ruler_tick(&canvas->y, i));
        fprintf(canvas->out, "<line class=\"rule\" x2=\"100%%\" y1=\"%.1f\" y2=\"%.1f\"/>", y, y);
        page_element(canvas->out, "text",
                     arena_printf(arena, "x=\"-8\" y=\"%.1f\" text-anchor=\"end\"", y + 4),
                     ruler_label(arena, &canvas->y, i));
    }
    for (size_t i = 0; i <= canvas->x.steps; i++)
        page_element(canvas->out, "text",
                     arena_printf(arena, "x=\"%.2f%%\" y=\"%d\" text-anchor=\"middle\"",
                                  x_of(canvas, ruler_tick(&canvas->x, i)), PLOT_HEIGHT + 18),
                     ruler_label(arena, &canvas->x, i));
    page_element(
        canvas->out, "text",
        arena_printf(arena, "x=\"50%%\" y=\"%d\" text-anchor=\"middle\"", PLOT_HEIGHT + 35),
        canvas->x.title);
}

/* Of many points, each column of the picture keeps its lowest and its highest. */
static void draw_path(const struct canvas *canvas, const struct plot_line *line, size_t look)
{
    size_t stride = howmany(line->count, COLUMNS_OF_POINTS);
    fprintf(canvas->out,
            "<svg height=\"%d\" viewBox=\"0 0 100 %d\" preserveAspectRatio=\"none\">"
            "<polyline stroke-dasharray=\"%s\" points=\"",
            PLOT_HEIGHT, PLOT_HEIGHT, looks[look].dashes);
    for (size_t first = 0; first < line->count; first += stride) {
        const struct plot_point *low = &line->points[first];
        const struct plot_point *high = low;
        for (size_t i = first; i < MIN(first + stride, line->count); i++) {
            low = line->points[i].y < low->y ? &line->points[i] : low;
            high = line->points[i].y > high->y ? &line->points[i] : high;
        }
        const struct plot_point *ends[] = {MIN(low, high), MAX(low, high)};
        for (size_t i = 0; i < 1U + (low != high); i++)
            fprintf(canvas->out, "%.2f,%.1f ", x_of(canvas, ends[i]->x), y_of(canvas, ends[i]->y));
    }
    fputs("\"/></svg>\n", canvas->out);
}

static void draw_line(const struct canvas *canvas, const struct plot_line *line, size_t look)
{
    fprintf(canvas->out, "<g class=\"line%zu\">", look);
    draw_path(canvas, line, look);
    double last_x = -INFINITY;
    for (size_t i = 0; i < line->count; i++) {
        const struct plot_point *point = &line->points[i];
        double x = x_of(canvas, point->x);
        if (line->count > MOST_MARKERS &&
            (!point->is_doubtful || x - last_x < 100.0 / MOST_MARKERS))
            continue;
        last_x = x;
        if (point->margin > 0)
            fprintf(canvas->out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%.1f\" y2=\"%.1f\"/>", x,
                    x, y_of(canvas, point->y - point->margin),
                    y_of(canvas, point->y + point->margin));
        fprintf(canvas->out, "<svg x=\"%.2f%%\" y=\"%.1f\"><path%s d=\"%s\"/></svg>", x,
                y_of(canvas, point->y), point->is_doubtful ? " class=\"hollow\"" : "",
                looks[look].marker);
    }
    fputs("</g>\n", canvas->out);
}

static void draw_plot_marks(const struct canvas *canvas, const struct plot *plot)
{
    for (size_t i = 0; i < MIN(plot->mark_count, MOST_MARKERS); i++) {
        double x = x_of(canvas, plot->marks[i].x);
        fprintf(canvas->out, "<line class=\"limit\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%d\"/>", x, x,
                PLOT_HEIGHT);
        if (i < MOST_MARK_LABELS)
            page_element(canvas->out, "text",
                         arena_printf(canvas->arena, "x=\"%.2f%%\" y=\"%zu\" %s", x, 14 + 14 * i,
                                      x > 50 ? "dx=\"-5\" text-anchor=\"end\"" : "dx=\"5\""),
                         plot->marks[i].label);
    }
}

static void print_key(FILE *out, struct arena *arena, const struct plot *plot, size_t shown)
{
    struct strings marks = {0};
    fputs("<p class=\"key\">", out);
    for (size_t i = 0; i < shown && plot->lines[i].label; i++) {
        fprintf(out,
                "<span><svg class=\"line%zu\" width=\"36\" height=\"10\" aria-hidden=\"true\">"
                "<line x2=\"36\" y1=\"5\" y2=\"5\" stroke-dasharray=\"%s\"/>"
                "<path transform=\"translate(18 5)\" d=\"%s\"/></svg>&nbsp;",
                i, looks[i].dashes, looks[i].marker);
        escape_markup(out, plot->lines[i].label);
        fputs("</span> ", out);
    }
    for (enum quality quality = QUALITY_SCALED; quality <= QUALITY_PARTIAL; quality++)
        if (quality != QUALITY_SIMULATED && plot->qualities >> quality & 1)
            strings_add(arena, &marks, quality_names[quality]);
    if (plot->qualities >> QUALITY_SIMULATED & 1)
        fputs("The counts are simulated. ", out);
    if (marks.count > 0)
        fprintf(out, "Hollow points are %s. ", strings_join(arena, marks, " or "));
    if (plot->qualities >> QUALITY_NOT_COUNTED)
        fputs("Some points have no value, and are left out. ", out);
    escape_markup(out, plot->key);
    fputs("</p>\n", out);
    page_omission(out, plot->line_count - shown, "lines, which are lower");
}

static int by_falling_sum(const void *left, const void *right)
{
    return ORDER_OF(((const struct plot_line *)right)->sum, ((const struct plot_line *)left)->sum);
}

void plot_draw(FILE *out, struct arena *arena, const struct plot *plot)
{
    size_t shown = MIN(plot->line_count, MOST_PLOT_LINES);
    if (shown < plot->line_count)
        qsort(plot->lines, plot->line_count, sizeof *plot->lines, by_falling_sum);
    struct bounds x = NO_BOUNDS;
    struct bounds y = plot->has_zero_y ? (struct bounds){0, 0} : NO_BOUNDS;
    for (size_t line = 0; line < shown; line++) {
        for (size_t i = 0; i < plot->lines[line].count; i++) {
            const struct plot_point *point = &plot->lines[line].points[i];
            bounds_include(&x, point->x);
            bounds_include(&y, point->y >= 0 ? fmax(point->y - point->margin, 0)
                                             : point->y - point->margin);
            bounds_include(&y, point->y + point->margin);
        }
    }
    struct canvas canvas = {out, arena,
                            ruler_fit(arena, x, plot->x_what, plot->x_unit, plot->has_whole_x),
                            ruler_fit(arena, y, plot->y_what, plot->y_unit, false)};
    fputs("<figure>\n", out);
    page_element(out, "figcaption", "", plot->title);
    page_element(out, "p", "class=\"key\"", canvas.y.title);
    fprintf(out, "<div class=\"plot\"><svg height=\"%d\" role=\"img\">", PLOT_HEIGHT + 40);
    page_element(out, "title", "", plot->title);
    draw_axes(&canvas);
    for (size_t i = 0; i < shown; i++)
        draw_line(&canvas, &plot->lines[i], i);
    draw_plot_marks(&canvas, plot);
    fputs("</svg></div>\n", out);
    print_key(out, arena, plot, shown);
    fputs("</figure>\n", out);
}
