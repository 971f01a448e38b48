#include "pfcount/source/replay/table.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "pfcount/source/replay/cell.h"

enum {
    MAX_COLUMNS = MAX_EVENTS + 2 /* With `kind` and `time`. */
};

static bool blame_line(struct table *table, struct error *error)
{
    table->failed = true;
    return error_context(error, "%s: line %" PRIu64, table->feed.reader.label, table->line_number);
}

bool table_blame(const struct table *table, size_t column, struct error *error)
{
    return error_context(error, "%s: line %" PRIu64 ", column %zu (%.60s)",
                         table->feed.reader.label, table->line_number, column + 1,
                         table->header.items[column]);
}

const char *table_cell(const struct table *table, size_t column)
{
    return column < table->row.count ? table->row.items[column] : "";
}

static const char *next_line(struct table *table, struct error *error)
{
    size_t length = 0;
    const char *line = feed_next(&table->feed, &length, error);
    table->line_number++;
    table->failed = table->feed.reader.failed;
    if (line && strlen(line) != length) {
        error_set(error, "there is a NUL byte, as in UTF-16 and binary files");
        error_remedy(error, "save the log as CSV, in UTF-8");
        blame_line(table, error);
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
    struct cells *cells = context;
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

static bool split(struct table *table, const char *line, char separator, struct error *error)
{
    struct cells *row = &table->row;
    row->count = row->cells_seen = row->text_used = 0;
    if (separator == ' ') {
        while (*(line += strspn(line, " \t"))) {
            size_t length = strcspn(line, " \t");
            add_cell((void *)line, length, row);
            line += length;
        }
    } else {
        csv_set_delim(&table->parser, (unsigned char)separator);
        if (csv_parse(&table->parser, line, strlen(line), add_cell, NULL, row) != strlen(line))
            memory_checked(NULL);
        csv_fini(&table->parser, add_cell, NULL, row);
    }
    if (row->count <= MAX_COLUMNS)
        return true;
    error_set(error, "there are more columns than the limit of %d", MAX_COLUMNS);
    return blame_line(table, error);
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

struct census {
    size_t values, names;
};

static struct census take_census(const struct cells *cells)
{
    struct census census = {0};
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

static bool no_header(struct table *table, struct error *error)
{
    error_set(error, "there are values, but no header above them");
    error_remedy(error, "put a line before it that names the event in each column, without a '#'");
    return blame_line(table, error);
}

static void take_as_header(struct table *table, char separator)
{
    struct cells names = table->row;
    table->row = table->header;
    table->header = names;
    table->separator = separator;
    table->header_line = table->line_number;
}

/* A row with a damaged cell must not pass for a title, so anything that fits the header counts. */
static bool begins_values(const struct table *table)
{
    struct census census = take_census(&table->row);
    bool fits = table->separator == ' ' ? table->row.count == table->header.count
                                        : table->row.count <= table->header.count;
    return census.values > 0 && (census.names == 0 || fits);
}

static bool read_above_values(struct table *table, const char *line, struct error *error)
{
    if (table->header.count > 0) {
        if (!split(table, line, table->separator, error))
            return false;
        table->row_is_waiting = begins_values(table);
        if (table->row_is_waiting)
            return true;
    }
    char separator = separator_of(line);
    if (!split(table, line, separator, error))
        return false;
    struct census census = take_census(&table->row);
    if (census.names == 0)
        return no_header(table, error);
    table->title_lines += table->header_line > 0;
    take_as_header(table, separator);
    if (census.values > 0)
        table->header.count = 0;
    return true;
}

static void cells_init(struct arena *arena, struct cells *cells)
{
    cells->text = arena_alloc(arena, MAX_LINE_BYTES + 2, 1);
    cells->items = ARENA_NEW(arena, const char *, MAX_COLUMNS);
}

bool table_open(struct table *table, const struct source *source, struct error *error)
{
    csv_init(&table->parser, 0);
    cells_init(source->arena, &table->header);
    cells_init(source->arena, &table->row);
    if (!feed_open(&table->feed, source, error))
        return false;
    for (const char *line; !table->row_is_waiting && (line = next_line(table, error));)
        if (!is_comment(line) && !is_rule(line) && !read_above_values(table, line, error))
            return false;
    if (table->row_is_waiting || table->failed)
        return !table->failed;
    error_set(error, "%s has no row of register values", table->feed.reader.label);
    return error_remedy(error, "a log has a header that names the events, then a row per dump");
}

static bool check_width(struct table *table, struct error *error)
{
    size_t cells = table->row.count;
    if (cells == table->header.count || (cells < table->header.count && table->separator != ' '))
        return true;
    error_set(error, "the row has %zu cell%s, but the header on line %" PRIu64 " has %zu", cells,
              text_plural(cells), table->header_line, table->header.count);
    error_remedy(error, "name every column, and separate all cells alike");
    return blame_line(table, error);
}

bool table_next_row(struct table *table, struct error *error)
{
    while (!table->row_is_waiting) {
        const char *line = next_line(table, error);
        if (!line)
            return false;
        if (is_comment(line) || is_rule(line))
            continue;
        if (!split(table, line, table->separator, error))
            return false;
        table->row_is_waiting = table->row.count > 0;
    }
    table->row_is_waiting = false;
    return check_width(table, error);
}

void table_close(struct table *table)
{
    csv_free(&table->parser);
    feed_close(&table->feed);
}
