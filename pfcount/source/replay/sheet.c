#include "pfcount/source/replay/sheet.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "pfcount/source/replay/cell.h"

enum {
    MAX_COLUMNS = MAX_EVENTS + 2 /* With `kind` and `time`. */
};

static bool blame_line(struct sheet *sheet, struct error *error)
{
    sheet->failed = true;
    return error_context(error, "%s: line %" PRIu64, sheet->feed.reader.label, sheet->line_number);
}

bool sheet_blame(const struct sheet *sheet, size_t column, struct error *error)
{
    return error_context(error, "%s: line %" PRIu64 ", column %zu (%.60s)",
                         sheet->feed.reader.label, sheet->line_number, column + 1,
                         sheet->header.items[column]);
}

const char *sheet_cell(const struct sheet *sheet, size_t column)
{
    return column < sheet->row.count ? sheet->row.items[column] : "";
}

static const char *next_line(struct sheet *sheet, struct error *error)
{
    size_t length = 0;
    const char *line = feed_next(&sheet->feed, &length, error);
    sheet->line_number++;
    sheet->failed = sheet->feed.reader.failed;
    if (line && strlen(line) != length) {
        error_set(error, "there is a NUL byte, as in UTF-16 and binary files");
        error_remedy(error, "save the log as CSV, in UTF-8");
        blame_line(sheet, error);
        return NULL;
    }
    return line ? line + text_bom_length(line) : NULL;
}

/* What a spreadsheet shows in place of a value: #N/A, #DIV/0!, #NAME?, or ### for want of room. */
static bool begins_with_failed_cell(const char *line)
{
    size_t hashes = strspn(line, "#");
    if (hashes > 1)
        return line[hashes] != '\0' && strchr(",;|", line[hashes]) && strpbrk(line, "0123456789");
    size_t word = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return text_begins(line, "#N/A") ||
           (word > 0 && (line[1 + word] == '!' || line[1 + word] == '?'));
}

static bool is_comment(const char *line)
{
    line += strspn(line, " \t\"");
    return (line[0] == '#' && !begins_with_failed_cell(line)) || (line[0] == '/' && line[1] == '/');
}

static void add_cell(void *text, size_t length, void *context)
{
    struct sheet_row *cells = context;
    char *copy = cells->text + cells->text_used;
    if (length > 0)
        memcpy(copy, text, length);
    copy[length] = '\0';
    cells->text_used += length + 1;
    copy = text_trim(copy);
    if (cells->cells_seen < MAX_COLUMNS)
        cells->items[cells->cells_seen] = copy;
    cells->cells_seen++;
    if (*copy)
        cells->count = cells->cells_seen;
}

static bool split(struct sheet *sheet, const char *line, char separator, struct error *error)
{
    struct sheet_row *row = &sheet->row;
    row->count = row->cells_seen = row->text_used = 0;
    if (separator == ' ') {
        while (*(line += strspn(line, " \t"))) {
            size_t length = strcspn(line, " \t");
            add_cell((void *)line, length, row);
            line += length;
        }
    } else {
        csv_set_delim(&sheet->parser, (unsigned char)separator);
        if (csv_parse(&sheet->parser, line, strlen(line), add_cell, NULL, row) != strlen(line))
            memory_checked(NULL);
        csv_fini(&sheet->parser, add_cell, NULL, row);
    }
    if (row->count <= MAX_COLUMNS)
        return true;
    error_set(error, "there are more columns than the limit of %d", MAX_COLUMNS);
    return blame_line(sheet, error);
}

/* A comma comes last, since names and numbers may hold one. */
static char separator_of(const char *line)
{
    for (const char *candidate = ";\t|, "; *candidate; candidate++) {
        bool quoted = false;
        for (const char *at = line; *at; at++) {
            quoted ^= *at == '"';
            if (*at == *candidate && !quoted)
                return *candidate;
        }
    }
    return ',';
}

struct cell_census {
    size_t values, names;
};

static struct cell_census take_census(const struct sheet_row *cells)
{
    struct cell_census census = {0};
    for (size_t i = 0; i < cells->count; i++) {
        if (cell_is_data(cells->items[i]))
            census.values++;
        else
            census.names += cells->items[i][0] != '\0';
    }
    return census;
}

/* Such as ---+---, which underlines a header. */
static bool is_rule(const char *line)
{
    return line[strspn(line, "-=+|:,; \t\"")] == '\0';
}

static bool no_header(struct sheet *sheet, struct error *error)
{
    error_set(error, "there are values, but no header above them");
    error_remedy(error, "put a line before it that names the event in each column, without a '#'");
    return blame_line(sheet, error);
}

static void take_as_header(struct sheet *sheet, char separator)
{
    struct sheet_row names = sheet->row;
    sheet->row = sheet->header;
    sheet->header = names;
    sheet->separator = separator;
    sheet->header_line = sheet->line_number;
}

/* A row with a damaged cell must not pass for a title, so anything that fits the header counts. */
static bool begins_values(const struct sheet *sheet)
{
    struct cell_census census = take_census(&sheet->row);
    bool fits = sheet->separator == ' ' ? sheet->row.count == sheet->header.count
                                        : sheet->row.count <= sheet->header.count;
    return census.values > 0 && (census.names == 0 || fits);
}

static bool read_above_values(struct sheet *sheet, const char *line, struct error *error)
{
    if (sheet->header.count > 0) {
        if (!split(sheet, line, sheet->separator, error))
            return false;
        sheet->row_is_waiting = begins_values(sheet);
        if (sheet->row_is_waiting)
            return true;
    }
    char separator = separator_of(line);
    if (!split(sheet, line, separator, error))
        return false;
    struct cell_census census = take_census(&sheet->row);
    if (census.names == 0)
        return no_header(sheet, error);
    sheet->title_lines += sheet->header_line > 0;
    take_as_header(sheet, separator);
    if (census.values > 0)
        sheet->header.count = 0;
    return true;
}

static void cells_init(struct arena *arena, struct sheet_row *cells)
{
    cells->text = arena_alloc(arena, MAX_LINE_BYTES + 2, 1);
    cells->items = ARENA_NEW(arena, const char *, MAX_COLUMNS);
}

bool sheet_open(struct sheet *sheet, const struct source *source, struct error *error)
{
    csv_init(&sheet->parser, 0);
    cells_init(source->arena, &sheet->header);
    cells_init(source->arena, &sheet->row);
    if (!feed_open(&sheet->feed, source, error))
        return false;
    for (const char *line; !sheet->row_is_waiting && (line = next_line(sheet, error));)
        if (!is_comment(line) && !is_rule(line) && !read_above_values(sheet, line, error))
            return false;
    if (sheet->row_is_waiting || sheet->failed)
        return !sheet->failed;
    error_set(error, "%s has no row of register values", sheet->feed.reader.label);
    return error_remedy(error, "a log has a header that names the events, then a row per dump");
}

static bool check_width(struct sheet *sheet, struct error *error)
{
    size_t cells = sheet->row.count;
    if (cells == sheet->header.count || (cells < sheet->header.count && sheet->separator != ' '))
        return true;
    error_set(error, "the row has %zu cell%s, but the header on line %" PRIu64 " has %zu", cells,
              text_plural(cells), sheet->header_line, sheet->header.count);
    error_remedy(error, "name every column, and separate all cells alike");
    return blame_line(sheet, error);
}

bool sheet_next_row(struct sheet *sheet, struct error *error)
{
    while (!sheet->row_is_waiting) {
        const char *line = next_line(sheet, error);
        if (!line)
            return false;
        if (is_comment(line) || is_rule(line))
            continue;
        if (!split(sheet, line, sheet->separator, error))
            return false;
        sheet->row_is_waiting = sheet->row.count > 0;
    }
    sheet->row_is_waiting = false;
    return check_width(sheet, error);
}

void sheet_close(struct sheet *sheet)
{
    csv_free(&sheet->parser);
    feed_close(&sheet->feed);
}
