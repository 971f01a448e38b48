/* RFC 4180. The columns are always the same, so that one file can take the rows of many calls. */
#include <string.h>

#include "pfcount/report/columns.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/history_data.h"
#include "pfcount/report/number.h"

/* A file keeps the columns that it was begun with. */
static enum column_id end_of_columns(const struct report *report)
{
    const char *header = report->first_line ? strstr(report->first_line, "event,value,") : NULL;
    return header && !strstr(header, ",case,") ? COLUMN_CASE : COLUMN_COUNT;
}

static void note_omissions(const struct report *report)
{
    if (end_of_columns(report) < COLUMN_COUNT)
        notes_add(report->result->notes,
                  "%s has no columns for the case, date, tags and filter; a new file would",
                  report->options->file);
}

/* Without fields, the header. */
static void print_line(const struct writer *writer, const struct fields *fields)
{
    FILE *out = writer->out;
    enum column_id end = end_of_columns(writer->report);
    for (enum column_id id = 0; id < end; id++) {
        if (!(columns[id].uses & IN_CSV))
            continue;
        if (id > 0)
            fputc(',', out);
        if (!fields)
            fputs(columns[id].name, out);
        else if (columns[id].type != TYPE_NUMBER)
            escape_field(out, fields->texts[id], ",");
        else
            number_write(out, fields->numbers[id], "");
    }
    fputs("\r\n", out);
}

static void print_header(const struct writer *writer)
{
    if (!writer->report->continues)
        print_line(writer, NULL);
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        struct arena scratch = {0};
        struct fields fields;
        fields_fill(&fields, &scratch, writer->result, &rows->items[i]);
        fields_add_origin(&fields, &scratch, writer->result, &rows->items[i]);
        print_line(writer, &fields);
        arena_release(&scratch);
    }
}

const struct format_ops csv_format = {.begin = print_header,
                                      .rows = print_rows,
                                      .history = history_print_csv,
                                      .note_omissions = note_omissions};
