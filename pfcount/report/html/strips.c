#include "pfcount/report/html/strips.h"

#include <sys/param.h>

#include "pfcount/report/html/page.h"
#include "pfcount/report/html/ruler.h"

enum {
    MOST_STRIPS = 100,
    MOST_DOTS = 200,
    STRIP_HEIGHT = 26,
    MIDDLE = STRIP_HEIGHT / 2,
};

struct strip *strips_add(struct arena *arena, struct strips *strips, const char *label,
                         long double value)
{
    struct strip *strip = ARENA_PUSH(arena, strips->items, strips->count);
    *strip = (struct strip){value, NAN, NAN, NAN, .label = label};
    return strip;
}

static void draw_upright(FILE *out, const char *class, double x, int reach)
{
    fprintf(out, "<line class=\"%s\" x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%d\" y2=\"%d\"/>", class, x,
            x, MIDDLE - reach, MIDDLE + reach);
}

static void draw_dots(FILE *out, const struct ruler *ruler, const struct strip *strip)
{
    size_t stride = howmany(strip->dot_count, MOST_DOTS);
    fputs("<g class=\"dots\">", out);
    for (size_t i = 0, drawn = 0; i < strip->dot_count; i += stride, drawn++)
        if (isfinite(strip->dots[i]))
            fprintf(out, "<circle cx=\"%.2f%%\" cy=\"%d\" r=\"2.5\"/>",
                    ruler_percent(ruler, strip->dots[i]), MIDDLE - 6 + (int)(drawn * 5 % 13));
    fputs("</g>", out);
}

static void draw_marks(FILE *out, const struct ruler *ruler, const struct strips *strips,
                       const struct strip *strip)
{
    double x = ruler_percent(ruler, strip->value);
    double zero = ruler_percent(ruler, 0);
    if (strips->has_bars && !isnan(strip->value))
        fprintf(out,
                "<rect x=\"%.2f%%\" width=\"%.2f%%\" y=\"%d\" height=\"14\" fill-opacity=\".45\"/>",
                fmin(x, zero), fabs(x - zero), MIDDLE - 7);
    if (strip->dot_count > 0)
        draw_dots(out, ruler, strip);
    if (strip->low < strip->high) {
        double low = ruler_percent(ruler, strip->low);
        double high = ruler_percent(ruler, strip->high);
        fprintf(out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%d\" y2=\"%d\"/>", low, high, MIDDLE,
                MIDDLE);
        draw_upright(out, "end", low, 5);
        draw_upright(out, "end", high, 5);
    }
    if (!isnan(strip->limit))
        draw_upright(out, "limit", ruler_percent(ruler, strip->limit), MIDDLE);
    if (!strips->has_bars && !isnan(strip->value))
        fprintf(out, "<circle%s cx=\"%.2f%%\" cy=\"%d\" r=\"4\"/>",
                strip->dot_count > 0 ? " class=\"hollow\" stroke-width=\"2\"" : "", x, MIDDLE);
}

static void draw_strip(FILE *out, struct arena *arena, const struct ruler *ruler,
                       const struct strips *strips, const struct strip *strip)
{
    page_element(out, "div", "class=\"label\"", strip->label);
    fprintf(out, "<svg class=\"%s\" height=\"%d\" aria-hidden=\"true\">", page_tone(strip->tone),
            STRIP_HEIGHT);
    for (size_t i = 0; i <= ruler->steps; i++)
        draw_upright(out, ruler_tick(ruler, i) == 0 ? "zero" : "rule",
                     ruler_percent(ruler, ruler_tick(ruler, i)), MIDDLE);
    draw_marks(out, ruler, strips, strip);
    fputs("</svg>\n", out);
    page_element(out, "div", arena_printf(arena, "class=\"text %s\"", page_tone(strip->tone)),
                 strip->text);
}

static struct bounds bounds_of(const struct strips *strips, size_t shown)
{
    struct bounds bounds = NO_BOUNDS;
    if (strips->has_zero || strips->has_bars)
        bounds_include(&bounds, 0);
    for (const struct strip *strip = strips->items; strip < strips->items + shown; strip++) {
        const long double values[] = {strip->value, strip->low, strip->high, strip->limit};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            bounds_include(&bounds, values[i]);
    }
    return bounds;
}

void strips_draw(FILE *out, struct arena *arena, const struct strips *strips)
{
    size_t shown = MIN(strips->count, MOST_STRIPS);
    if (shown == 0)
        return;
    struct ruler ruler =
        ruler_fit(arena, bounds_of(strips, shown), strips->what, strips->unit, false);
    fputs("<figure>\n", out);
    page_element(out, "figcaption", "", strips->title);
    fputs("<div class=\"strips\">\n", out);
    for (size_t i = 0; i < shown; i++)
        draw_strip(out, arena, &ruler, strips, &strips->items[i]);
    fputs("<svg class=\"axis\" height=\"36\" text-anchor=\"middle\">\n", out);
    for (size_t i = 0; i <= ruler.steps; i++)
        page_element(out, "text",
                     arena_printf(arena, "x=\"%.2f%%\" y=\"14\"",
                                  ruler_percent(&ruler, ruler_tick(&ruler, i))),
                     ruler_label(arena, &ruler, i));
    page_element(out, "text", "x=\"50%\" y=\"31\"", ruler.title);
    fputs("</svg>\n</div>\n", out);
    if (strips->key)
        page_element(out, "p", "class=\"key\"", strips->key);
    page_omission(out, strips->count - shown, "strips");
    fputs("</figure>\n", out);
}
