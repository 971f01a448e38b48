/* RFC 4180. The columns never change, so that one file can take the rows of many calls. */
#include "pfcount/report/columns.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/number.h"

/* Without fields, the header. */
static void print_line(FILE *out, const struct fields *fields)
{
    for (enum column_id id = 0; id < COLUMN_COUNT; id++) {
        if (!(columns[id].uses & IN_CSV))
            continue;
        if (id > 0)
            fputc(',', out);
        if (!fields)
            fputs(columns[id].name, out);
        else if (columns[id].type == TYPE_TEXT)
            escape_field(out, fields->texts[id], ",");
        else
            number_write(out, fields->numbers[id], "");
    }
    fputs("\r\n", out);
}

static void print_header(const struct writer *writer)
{
    if (!writer->report->continues)
        print_line(writer->out, NULL);
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        struct arena scratch = {0};
        struct fields fields;
        fields_fill(&fields, &scratch, writer->result, &rows->items[i]);
        print_line(writer->out, &fields);
        arena_release(&scratch);
    }
}

const struct format_ops csv_format = {.begin = print_header, .rows = print_rows};
