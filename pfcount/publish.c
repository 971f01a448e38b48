#include "pfcount/publish.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pfcount/report/tree.h"
#include "pfcount/report/words.h"
#include "pfcount/say.h"

static bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return (!refusal || !refusal[0]) && (!terminal || strcmp(terminal, "dumb") != 0);
}

bool publisher_open(struct publisher *publisher, const struct job *job, const struct result *result,
                    struct error *error)
{
    if (!output_open(&publisher->output, result->arena, job, error))
        return false;
    bool may_draw = job->schedule.repeat > 1 || job->cases.count > 1 || job->baseline ||
                    job->reconciles || job->mode == MODE_REPORT;
    bool terminal = may_draw && isatty(publisher->output.fd);
    publisher->report = (struct report){
        .options = &job->output,
        .result = result,
        .terminal = terminal,
        .colour = terminal && wants_colour(),
    };
    return true;
}

static FILE *begin_piece(struct publisher *publisher)
{
    FILE *piece = output_begin(&publisher->output);
    publisher->report.continues = publisher->output.start > 0;
    return piece;
}

void publish_interval(struct publisher *publisher, const struct rows *rows)
{
    report_interval(&publisher->report, begin_piece(publisher), rows);
    output_commit(&publisher->output, false);
}

/* These formats have nothing but rows. */
static void note_the_rest(const struct output_spec *options, const struct result *result)
{
    bool has_no_room = options->format == FORMAT_CSV || options->format == FORMAT_JSONL ||
                       options->format == FORMAT_PERF;
    for (size_t i = 0; options->show_time && has_no_room && i < result->case_count; i++)
        notes_add(result->notes, "command %zu: %s", i,
                  words_times(result->arena, &result->cases[i]));
    struct strings advice = has_no_room ? tree_advice(result->arena, result) : (struct strings){0};
    for (size_t i = 0; i < advice.count; i++)
        notes_add(result->notes, "%s", advice.items[i]);
}

/* Otherwise a second try would pass. */
static void keep_baseline(struct output *output, const struct result *result)
{
    const char *path = arena_printf(result->arena, "%s.rejected", output->path);
    notes_add(result->notes, "the baseline %s is kept, and this result is in %s", output->path,
              path);
    output_divert(output, path);
}

int publish_result(struct publisher *publisher, const struct result *result,
                   const struct conclusion *conclusion)
{
    if (publisher->output.is_baseline && !conclusion->is_sound)
        keep_baseline(&publisher->output, result);
    note_the_rest(publisher->report.options, result);
    say_notes(result->notes);
    publisher->report.result = result;
    report_finish(&publisher->report, begin_piece(publisher));
    output_commit(&publisher->output, true);
    if (conclusion->has_error)
        say_error(&conclusion->error);
    return output_close(&publisher->output) ? conclusion->status : STATUS_FAILED;
}

int publish_text(struct arena *arena, const struct job *job, text_printer *print)
{
    struct error error;
    struct output output;
    if (!output_open(&output, arena, job, &error))
        return say_error(&error);
    int status = print(arena, job, output_begin(&output), &error);
    if (status == 0)
        output_commit(&output, true);
    else
        say_error(&error);
    return output_close(&output) ? status : STATUS_FAILED;
}
