/* RFC 4180. The columns never change, so that one file can take the rows of many calls. */
#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/number.h"

static void print_header(const struct writer *writer)
{
    if (!writer->report->continues)
        fputs("event,value,unit,quality,raw,coverage,command,place,time,stddev,min,median,max,"
              "change,low,high,verdict\r\n",
              writer->out);
}

static void next_text(FILE *out, const char *text)
{
    fputc(',', out);
    escape_field(out, text, ",");
}

static void next_number(FILE *out, long double value)
{
    fputc(',', out);
    number_write(out, value, "");
}

static void print_comparison(FILE *out, const struct comparison *comparison)
{
    if (!comparison) {
        fputs(",,,,", out);
        return;
    }
    next_number(out, comparison->change);
    next_number(out, comparison->low);
    next_number(out, comparison->high);
    next_text(out, verdict_names[comparison->verdict]);
}

static void print_row(const struct writer *writer, const struct row *row)
{
    FILE *out = writer->out;
    escape_field(out, row->event, ",");
    next_number(out, row->value);
    next_text(out, row->unit);
    next_text(out, quality_name(row->quality));
    next_number(out, row->raw);
    next_number(out, row->coverage);
    next_number(out, result_command_index(writer->result, row->command));
    next_text(out, row->place);
    next_number(out, row->time);
    next_number(out, row->stddev);
    next_number(out, row->min);
    next_number(out, row->median);
    next_number(out, row->max);
    print_comparison(out, row->comparison);
    fputs("\r\n", out);
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        print_row(writer, &rows->items[i]);
}

const struct format_ops csv_format = {.begin = print_header, .rows = print_rows};
