#include "pfcount/report/html/page.h"

#include <sys/param.h>

#include "pfcount/report/escape.h"

enum {
    MOST_LINES_SHOWN = 5000
};

static const char style[] =
    ":root{color-scheme:light dark;--ink:#1f2328;--paper:#fff;--faint:#59636e;--rule:#d1d9e0;"
    "--good:#116329;--bad:#b3261e;--doubt:#7d4e00;--main:#0b5cad;--second:#8a3ffc}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--ink:#e6edf3;--paper:#0d1117;"
    "--faint:#9da7b3;--rule:#3d444d;--good:#56d364;--bad:#ff8b82;--doubt:#e3b341;--main:#6cb6ff;"
    "--second:#d2a8ff}}\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
    "max-width:62rem;margin:0 auto;padding:1rem}\n"
    "h1{font-size:1.5rem;margin:.5rem 0}h2{font-size:1.1rem;margin:1.8rem 0 .5rem}\n"
    "h1,h2,p,li,figcaption,.label{overflow-wrap:anywhere}h2{break-after:avoid}\n"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;font-size:.9rem}\n"
    "th,td{padding:.25rem .8rem .25rem 0;text-align:left;vertical-align:top;"
    "border-bottom:1px solid var(--rule)}th{color:var(--faint);font-weight:500}\n"
    ".number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}\n"
    "td>*{display:block;width:max-content;max-width:24rem;overflow-wrap:anywhere}\n"
    ".faint{color:var(--faint)}.good{color:var(--good)}.bad{color:var(--bad)}"
    ".doubtful{color:var(--doubt)}.strong,.good,.bad{font-weight:600}\n"
    "figure{margin:1.2rem 0;break-inside:avoid}figcaption{font-weight:600;margin-bottom:.4rem}\n"
    "svg{overflow:visible;fill:currentColor;stroke:currentColor}"
    "svg "
    "text{stroke:var(--paper);stroke-width:3;paint-order:stroke;fill:var(--faint);font-size:12px;"
    "font-weight:400}\n"
    ".rule{stroke:var(--rule)}.zero{stroke:var(--faint)}.hollow{fill:var(--paper)}"
    ".dots{opacity:.45;stroke:none}.limit{color:var(--ink);stroke-dasharray:3 2}\n"
    ".strips{display:grid;grid-template-columns:fit-content(30%) 1fr fit-content(34%);"
    "column-gap:1.6rem;align-items:center;font-size:.9rem}\n"
    ".strips>svg{width:100%;display:block}.strips>svg.plain,.strips>svg.strong{color:var(--main)}\n"
    ".axis{grid-column:2}.plot{margin:.8rem 1.5rem 0 4.2rem}.plot>svg{width:100%;display:block}\n"
    ".key{color:var(--faint);font-size:.85rem;margin:.3rem "
    "0}.key>span{display:inline-block;margin-right:1rem}\n"
    "polyline{fill:none;stroke-width:1.5;vector-effect:non-scaling-stroke}\n"
    ".line0{color:var(--main)}.line1{color:var(--doubt)}.line2{color:var(--second)}"
    ".line3{color:var(--good)}.line4{color:var(--ink)}.line5{color:var(--bad)}\n"
    "@media (max-width:40rem){.strips{grid-template-columns:1fr auto;column-gap:.6rem;"
    "grid-auto-flow:dense}.strips>svg{grid-column:1/3;width:88%;margin:0 6% .4rem}"
    ".strips>.text{text-align:right}}\n"
    "@media print{.scroll{overflow:visible}table{font-size:8pt}tr{break-inside:avoid}"
    "td>*{width:auto}body{max-width:none}}\n";

const char *page_tone(enum tone tone)
{
    static const char *const classes[] = {
        [TONE_PLAIN] = "plain", [TONE_FAINT] = "faint",       [TONE_STRONG] = "strong",
        [TONE_GOOD] = "good",   [TONE_DOUBTFUL] = "doubtful", [TONE_BAD] = "bad"};
    return classes[tone];
}

void page_element(FILE *out, const char *tag, const char *attributes, const char *text)
{
    fprintf(out, "<%s%s%s>", tag, attributes[0] ? " " : "", attributes);
    escape_markup(out, text);
    fprintf(out, "</%s>\n", tag);
}

void page_begin(FILE *out, const char *title)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          out);
    page_element(out, "title", "", title);
    fprintf(out, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", style);
    page_element(out, "h1", "", title);
}

void page_end(FILE *out)
{
    fputs("</main>\n</body>\n</html>\n", out);
}

void page_list(FILE *out, const char *title, const char *const *items, size_t count)
{
    if (count == 0)
        return;
    if (title)
        page_element(out, "h2", "", title);
    fputs("<ul>\n", out);
    for (size_t i = 0; i < count; i++)
        page_element(out, "li", "", items[i]);
    fputs("</ul>\n", out);
}

void page_omission(FILE *out, size_t count, const char *what)
{
    if (count > 0)
        fprintf(out, "<p class=\"key\">Not shown: %zu more %s. JSON has them all.</p>\n", count,
                what);
}

static void print_cell(FILE *out, enum cell_kind kind, enum tone tone, const char *text)
{
    fprintf(out, "<td class=\"%s%s\">", page_tone(tone), kind == CELL_NUMBER ? " number" : "");
    if (kind == CELL_NUMBER)
        escape_markup(out, text);
    else if (text)
        page_element(out, kind == CELL_NAME ? "code" : "span", "", text);
    fputs("</td>", out);
}

static void print_grid(FILE *out, const struct grid *grid)
{
    bool is_used[MOST_COLUMNS] = {0};
    fputs("<h2>", out);
    escape_markup(out, grid->title);
    fputs(grid->subject ? ": " : "", out);
    escape_markup(out, grid->subject);
    fputs("</h2>\n<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>", out);
    for (size_t i = 0; i < grid->column_count; i++)
        if ((is_used[i] = grid_uses_column(grid, i)))
            page_element(out, "th", grid->columns[i].kind == CELL_NUMBER ? "class=\"number\"" : "",
                         grid->columns[i].title);
    fputs("</tr></thead>\n", out);
    size_t shown = MIN(grid->line_count, MOST_LINES_SHOWN);
    for (size_t line = 0; line < shown; line++) {
        fputs("<tr>", out);
        for (size_t i = 0; i < grid->column_count; i++)
            if (is_used[i])
                print_cell(out, grid->columns[i].kind, grid->lines[line].tones[i],
                           grid->lines[line].cells[i]);
        fputs("</tr>\n", out);
    }
    fputs("</table></div>\n", out);
    page_omission(out, grid->line_count - shown, "lines");
}

void page_grids(FILE *out, struct grids grids)
{
    for (size_t i = 0; i < grids.count; i++)
        if (grids.items[i].line_count > 0)
            print_grid(out, &grids.items[i]);
}
