#include "pfcount/report/table_layout.h"

#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#include "base/strings.h"
#include "pfcount/report/escape.h"

enum {
    /* Each has the mark's place. A column of intervals starts wide enough for "12.3k". */
    LEAST_WIDTH = 6,
    LONGEST_WHOLE_WORD = 13,
    LEAST_PLACE_WIDTH = 12,
};

#define BREAKS "-_:./, "

struct table_column {
    const char *title, *unit;
    size_t needed; /* By its cells. */
    size_t width;
};

size_t table_add_column(struct table_layout *layout, const char *title)
{
    *ARENA_PUSH(layout->arena, layout->columns, layout->column_count) =
        (struct table_column){arena_strdup(layout->arena, title), .unit = ""};
    layout->has_changed = true;
    return layout->column_count - 1;
}

void table_set_unit(struct table_layout *layout, size_t column, const char *unit)
{
    struct table_column *own = &layout->columns[column];
    if (strcmp(own->unit, unit) == 0)
        return;
    own->unit = arena_strdup(layout->arena, unit);
    layout->has_changed = true;
}

/* The bytes of the first so many characters. */
static size_t bytes_of(const char *text, size_t characters)
{
    size_t bytes = 0;
    for (; text[bytes] && characters > 0; characters--)
        for (bytes++; (text[bytes] & 0xc0) == 0x80; bytes++)
            continue;
    return bytes;
}

static struct strings wrap(struct arena *arena, const char *text, size_t width, const char *breaks)
{
    struct strings parts = {0};
    while (*(text += strspn(text, " "))) {
        size_t most = bytes_of(text, MAX(width, 1));
        size_t length = most;
        while (text[most] && length > 0 && !strchr(breaks, text[length - 1]) && text[length] != ' ')
            length--;
        length = length > 0 ? length : most;
        strings_add(arena, &parts, arena_strndup(arena, text, length - (text[length - 1] == ' ')));
        text += length;
    }
    return parts;
}

static size_t longest_word(const char *title)
{
    size_t longest = 0;
    while (*title) {
        size_t length = strcspn(title, BREAKS);
        length += title[length] != '\0';
        longest = MAX(longest, length - (title[length - 1] == ' '));
        title += length;
    }
    return longest;
}

/* From whole titles, through whole words, to no more than the cells need. */
static size_t width_when(const struct table_column *column, unsigned squeeze)
{
    size_t of_title = squeeze == 0   ? escape_width(column->title)
                      : squeeze == 1 ? MIN(longest_word(column->title), LONGEST_WHOLE_WORD)
                                     : 0;
    return MAX(MAX(of_title, escape_width(column->unit)) + 1, MAX(column->needed, LEAST_WIDTH));
}

static size_t margin_of(const struct table_layout *layout)
{
    return layout->time_width + layout->place_width +
           (layout->place_width > 0 ? 1U + (layout->time_width > 0) : 0);
}

static size_t total_when(const struct table_layout *layout, unsigned squeeze)
{
    size_t total = 0;
    for (size_t i = 0; i < layout->column_count; i++)
        total += 1 + width_when(&layout->columns[i], squeeze);
    return total;
}

static void grow(size_t *width, const char *text)
{
    *width = MAX(*width, escape_width(text));
}

static void settle(struct table_layout *layout, size_t *width, size_t wanted)
{
    layout->has_changed |= *width != wanted;
    *width = wanted;
}

bool table_fit(struct table_layout *layout, struct table_lines lines)
{
    size_t time_width = layout->time_width;
    for (const struct table_line *line = lines.items; line < lines.items + lines.count; line++) {
        grow(&time_width, line->time);
        grow(&layout->longest_place, line->place);
        for (size_t i = 0; i < line->count; i++)
            grow(&layout->columns[line->cells[i].column].needed, line->cells[i].text);
    }
    settle(layout, &layout->time_width, time_width > 0 ? MAX(time_width, LEAST_WIDTH) : 0);
    size_t room = layout->room > 0 ? layout->room : SIZE_MAX;
    size_t left = room - MIN(room, layout->time_width + 2);
    size_t spare = left - MIN(left, total_when(layout, 1));
    size_t place_width = MIN(layout->longest_place, MAX(spare, MAX(left / 3, LEAST_PLACE_WIDTH)));
    settle(layout, &layout->place_width, place_width);
    unsigned squeeze = 0;
    while (squeeze <= 2 && margin_of(layout) + total_when(layout, squeeze) > room)
        squeeze++;
    /* Bands cannot be helped, so their titles may as well be easy to read. */
    for (size_t i = 0; i < layout->column_count; i++)
        settle(layout, &layout->columns[i].width,
               width_when(&layout->columns[i], squeeze > 2 ? 1 : squeeze));
    bool has_changed = layout->has_changed;
    layout->has_changed = false;
    return has_changed;
}

static size_t end_of_band(const struct table_layout *layout, size_t first)
{
    size_t used = margin_of(layout) + 1 + layout->columns[first].width;
    size_t end = first + 1;
    while (end < layout->column_count &&
           ((used += 1 + layout->columns[end].width) <= layout->room || layout->room == 0))
        end++;
    return end;
}

bool table_has_bands(const struct table_layout *layout)
{
    return end_of_band(layout, 0) < layout->column_count;
}

/* The ends of a place tell most: a task's name and number, a cgroup's own name. */
static const char *shortened(struct arena *arena, const char *text, size_t width)
{
    size_t length = escape_width(text);
    if (length <= width)
        return text;
    size_t head = (width - 2) / 2;
    return arena_printf(arena, "%.*s..%s", (int)bytes_of(text, head), text,
                        text + bytes_of(text, length - (width - 2 - head)));
}

struct band {
    FILE *out;
    const struct table_layout *layout;
    size_t first, end;
    const char **texts; /* For each column. */
};

static const char *padding(struct arena *arena, const char *text, size_t width)
{
    return arena_printf(arena, "%*s", (int)(width - MIN(width, escape_width(text))), "");
}

static void print_line(const struct band *band, const char *time, const char *place)
{
    const struct table_layout *layout = band->layout;
    struct arena scratch = {0};
    struct strings parts = {0};
    place = shortened(&scratch, place, layout->place_width);
    if (layout->time_width > 0)
        strings_printf(&scratch, &parts, "%*s", (int)layout->time_width, time);
    if (layout->place_width > 0)
        strings_printf(&scratch, &parts, "%s%s ", place,
                       padding(&scratch, place, layout->place_width));
    for (size_t i = band->first; i < band->end; i++)
        strings_printf(&scratch, &parts, "%s%s",
                       padding(&scratch, band->texts[i], layout->columns[i].width), band->texts[i]);
    const char *line = strings_join(&scratch, parts, " ");
    size_t length = strlen(line);
    while (length > 0 && line[length - 1] == ' ')
        length--;
    fprintf(band->out, "%.*s\n", (int)length, line);
    arena_release(&scratch);
}

static size_t print_header(struct arena *arena, const struct band *band)
{
    struct strings *titles = ARENA_NEW(arena, struct strings, band->end - band->first);
    size_t height = 0;
    bool has_units = false;
    for (size_t i = band->first; i < band->end; i++) {
        const struct table_column *column = &band->layout->columns[i];
        titles[i - band->first] = wrap(arena, column->title, column->width - 1, BREAKS);
        height = MAX(height, titles[i - band->first].count);
        has_units |= column->unit[0] != '\0';
    }
    for (size_t line = 0; line < height + has_units; line++) {
        for (size_t i = band->first; i < band->end; i++) {
            struct strings title = titles[i - band->first];
            const char *text = line == height ? band->layout->columns[i].unit
                               : line + title.count >= height
                                   ? title.items[line + title.count - height]
                                   : "";
            band->texts[i] = arena_printf(arena, "%s ", text);
        }
        print_line(band, line + 1 == height ? "time" : line == height ? "s" : "", "");
    }
    return height + has_units;
}

static size_t print_cells(const struct band *band, const struct table_line *line)
{
    bool has_any = false;
    for (size_t i = band->first; i < band->end; i++)
        band->texts[i] = "- ";
    for (const struct table_cell *cell = line->cells; cell < line->cells + line->count; cell++) {
        band->texts[cell->column] = cell->text;
        has_any |= cell->column >= band->first && cell->column < band->end;
    }
    if (has_any)
        print_line(band, line->time, line->place);
    return has_any;
}

size_t table_print(FILE *out, const struct table_layout *layout, struct table_lines lines,
                   bool has_header)
{
    struct arena scratch = {0};
    struct band band = {out, layout,
                        .texts = ARENA_NEW(&scratch, const char *, layout->column_count)};
    size_t printed = 0;
    for (; band.first < layout->column_count; band.first = band.end) {
        band.end = end_of_band(layout, band.first);
        if (band.first > 0)
            fputc('\n', out);
        printed += has_header ? print_header(&scratch, &band) : 0;
        for (size_t i = 0; i < lines.count; i++)
            printed += print_cells(&band, &lines.items[i]);
    }
    arena_release(&scratch);
    return printed;
}

void table_print_words(FILE *out, const struct table_layout *layout, const char *words)
{
    struct arena scratch = {0};
    struct strings lines =
        wrap(&scratch, words, layout->room > 2 ? layout->room - 2 : strlen(words), " ");
    fprintf(out, "%s\n", strings_join(&scratch, lines, "\n# "));
    arena_release(&scratch);
}
