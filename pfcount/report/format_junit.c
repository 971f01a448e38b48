/* JUnit's XML, by Ant's schema: a test for each case. */
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/number.h"
#include "pfcount/report/words.h"

static void put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    escape_markup(out, value);
    fputc('"', out);
}

static double seconds_of(const struct result *result, size_t case_index)
{
    if (case_index >= result->case_count)
        return 0;
    const struct case_result *each = &result->cases[case_index];
    return (double)each->real_time * (double)each->run_count / NS_PER_SECOND;
}

static const char *element_of(enum standing standing)
{
    static const char *const elements[COUNT_OF(standing_names)] = {[STANDING_FAILED] = "failure",
                                                                   [STANDING_ERROR] = "error",
                                                                   [STANDING_LOST] = "error",
                                                                   [STANDING_SKIPPED] = "skipped"};
    return elements[standing];
}

static size_t count_elements(const struct result *result, const char *element)
{
    size_t count = 0;
    for (size_t i = 0; i < result->verdict_count; i++)
        count += text_equal(element_of(result->verdicts[i].standing), element);
    return count;
}

/* The schema refuses a name that is blank. */
static const char *name_or(const char *name, const char *fallback)
{
    return name && name[strspn(name, " ")] ? name : fallback;
}

static void open_suite(const struct writer *writer)
{
    const struct result *result = writer->result;
    const char *date = words_date(writer->scratch, result->date > 0 ? result->date : 1);
    double seconds = 0;
    for (size_t i = 0; i < result->case_count; i++)
        seconds += seconds_of(result, i);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite "
          "package=\"pfcount\" id=\"0\"",
          writer->out);
    put_attribute(writer->out, "name", name_or(result->suite, "pfcount"));
    put_attribute(writer->out, "hostname", name_or(result->host.name, "localhost"));
    fprintf(writer->out,
            " timestamp=\"%.19s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" "
            "time=\"%.3f\">\n",
            date, result->verdict_count, count_elements(result, "failure"),
            count_elements(result, "error"), count_elements(result, "skipped"), seconds);
    fputs("    <properties>\n", writer->out);
    for (size_t i = 0; i < result->tags.count; i++) {
        fputs("      <property", writer->out);
        put_attribute(writer->out, "name", name_or(result->tags.items[i].key, "tag"));
        put_attribute(writer->out, "value", result->tags.items[i].value);
        fputs("/>\n", writer->out);
    }
    fputs("    </properties>\n", writer->out);
}

static void print_case(const struct writer *writer, const struct case_verdict *verdict)
{
    FILE *out = writer->out;
    const char *element = element_of(verdict->standing);
    fputs("    <testcase classname=\"pfcount\"", out);
    put_attribute(out, "name", verdict->name);
    fprintf(out, " time=\"%.3f\"%s>\n", seconds_of(writer->result, verdict->case_index),
            element ? "" : "/");
    if (!element)
        return;
    fprintf(out, "      <%s", element);
    if (verdict->standing != STANDING_SKIPPED)
        put_attribute(out, "type", standing_names[verdict->standing]);
    put_attribute(out, "message", verdict->reason);
    fputc('>', out);
    escape_markup(out, verdict->reason);
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

static void print_row(const struct writer *writer, const struct row *row)
{
    struct arena scratch = {0};
    struct strings words = {0};
    const char *place = result_place(&scratch, writer->result, row);
    strings_printf(&scratch, &words, "%s: %s %s",
                   result_case_name(&scratch, writer->result, row_case(row)),
                   words_value(&scratch, writer->report, row), row->measure->label);
    if (place)
        strings_add(&scratch, &words, place);
    words_remarks(&scratch, writer->report, row, &words);
    if (row->comparison)
        strings_printf(&scratch, &words, "change %s",
                       number_change(&scratch, row->comparison->change));
    escape_markup(writer->out, strings_join(&scratch, words, ", "));
    fputc('\n', writer->out);
    arena_release(&scratch);
}

static void print_all(const struct writer *writer)
{
    const struct result *result = writer->result;
    open_suite(writer);
    for (size_t i = 0; i < result->verdict_count; i++)
        print_case(writer, &result->verdicts[i]);
    fputs("    <system-out>", writer->out);
    for (size_t i = 0; i < result->rows.count; i++)
        if (row_is_whole(&result->rows.items[i]) && !result->rows.items[i].measure->hidden)
            print_row(writer, &result->rows.items[i]);
    fputs("</system-out>\n    <system-err>", writer->out);
    for (size_t i = 0; i < result->notes->count; i++) {
        escape_markup(writer->out, result->notes->items[i]);
        fputc('\n', writer->out);
    }
    fputs("</system-err>\n  </testsuite>\n</testsuites>\n", writer->out);
}

const struct format_ops junit_format = {.end = print_all};
