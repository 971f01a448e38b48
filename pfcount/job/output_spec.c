#include "pfcount/job/output_spec.h"

const char *const format_names[FORMAT_PERF + 1] = {
    [FORMAT_TEXT] = "text",
    [FORMAT_CSV] = "csv",
    [FORMAT_JSON] = "json",
    [FORMAT_JSONL] = "jsonl",
    [FORMAT_MARKDOWN] = "markdown",
    [FORMAT_CALLGRIND] = "callgrind",
    [FORMAT_JUNIT] = "junit",
    [FORMAT_BMF] = "bmf",
    [FORMAT_HTML] = "html",
    [FORMAT_TABLE] = "table",
    [FORMAT_PROMETHEUS] = "prometheus",
};

bool format_can_be_appended(enum format format)
{
    return format <= FORMAT_CALLGRIND || format == FORMAT_PERF;
}

bool format_is_for_people(enum format format)
{
    return format == FORMAT_TEXT || format == FORMAT_TABLE;
}
