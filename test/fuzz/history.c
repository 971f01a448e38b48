/* Whatever opens as a history can be printed. */
#include <stdlib.h>
#include <string.h>

#include "pfcount/history/read.h"
#include "pfcount/report/report.h"

static void print(const struct history *history, const struct result *result, enum format format)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    report_finish(&(struct report){&(struct output_spec){.format = format}, result, history}, out);
    fclose(out);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct error error;
    struct history *history = history_new(&arena);
    struct result *result = result_new(&arena, atlas_new(&arena));
    FILE *in = fmemopen(memcpy(arena_alloc(&arena, size + 1, 1), data, size), size, "r");
    if (history_read_stream(history, &(struct job){0}, in, "file", result->notes, &error) &&
        history->course_count > 0) {
        history_finish(history, result->notes);
        for (enum format format = FORMAT_TEXT; format <= FORMAT_MARKDOWN; format++)
            print(history, result, format);
        print(history, result, FORMAT_HTML);
    }
    fclose(in);
    arena_release(&arena);
    return 0;
}
