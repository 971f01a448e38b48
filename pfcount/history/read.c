#include "pfcount/history/read.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "pfcount/history/splitter.h"
#include "pfcount/result/view.h"
#include "pfcount/saved/saved.h"

struct history_reader {
    struct history *history;
    const struct job *job;
    struct case_choice choice;
    struct notes *notes;
    struct error *error;
};

static bool read_result(const struct history_reader *reader, const struct splitter *splitter,
                        const char *label)
{
    struct arena scratch = {0};
    struct result *result = result_new(&scratch, atlas_new(&scratch));
    const char *origin =
        splitter->line > 1 ? arena_printf(&scratch, "%s:%zu", label, splitter->line) : label;
    bool is_read = saved_parse(splitter->text, splitter->size, result, reader->error);
    if (is_read) {
        struct error lack;
        if (!view_add_metrics(result, &reader->job->selection.metrics, &lack))
            notes_add(reader->notes, "in some results: %s", lack.cause);
        /* Another run has other pids. */
        view_by_program(result);
        if (reader->job->aggregates)
            view_aggregate(result);
        is_read = history_add(reader->history, result, origin, &reader->choice, reader->error);
    }
    if (!is_read)
        error_context(reader->error, "%s", origin);
    arena_release(&scratch);
    return is_read;
}

static bool read_all(const struct history_reader *reader, struct splitter *splitter,
                     const char *label)
{
    for (size_t count = 0;; count++) {
        switch (splitter_next(splitter, reader->error)) {
        case SPLIT_DOCUMENT:
            if (!read_result(reader, splitter, label))
                return false;
            break;
        case SPLIT_CUT_OFF:
            notes_add(reader->notes, "%s: the result at line %zu is cut off, and is left out",
                      label, splitter->line);
            if (!history_leave_out(reader->history, reader->error))
                return error_context(reader->error, "%s", label);
            break;
        case SPLIT_END:
            if (count == 0)
                notes_add(reader->notes, "%s is empty", label);
            return true;
        case SPLIT_FAILED:
            return error_context(reader->error, "%s", label);
        }
    }
}

bool history_read_stream(struct history *history, const struct job *job, FILE *in,
                         const char *label, struct notes *notes, struct error *error)
{
    struct arena scratch = {0};
    struct history_reader reader = {history, job, .notes = notes, .error = error};
    bool is_read = choice_open(&reader.choice, job->only, error) &&
                   read_all(&reader, &(struct splitter){.in = in, .arena = &scratch}, label);
    choice_close(&reader.choice);
    arena_release(&scratch);
    return is_read;
}

static bool read_file(struct history *history, const struct job *job, const char *path,
                      struct notes *notes, struct error *error)
{
    FILE *in = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!in)
        return error_set(error, "cannot open %s: %s", path, strerror(errno));
    bool is_read = history_read_stream(history, job, in, file_label(path), notes, error);
    if (in != stdin)
        fclose(in);
    return is_read;
}

struct history *history_read(struct arena *arena, const struct job *job, struct notes *notes,
                             struct error *error)
{
    struct history *history = history_new(arena);
    for (size_t i = 0; i < job->reports.count; i++)
        if (!read_file(history, job, job->reports.items[i], notes, error))
            return NULL;
    if (history->course_count > 0) {
        history_finish(history, notes);
        return history;
    }
    if (job->only && history->entry_count > 0) {
        error_set(error, "--only: no case matches '%s'", job->only);
    } else {
        error_set(error, "there is no whole result with a count");
        error_remedy(error, "add one with --format json --append -o FILE");
    }
    return NULL;
}
