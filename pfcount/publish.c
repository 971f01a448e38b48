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

static bool open_outlet(struct publisher *publisher, const struct job *job,
                        const struct output_spec *spec, const struct result *result,
                        struct error *error)
{
    struct outlet *outlet = &publisher->outlets[publisher->count];
    if (!output_open(&outlet->output, result->arena, job, spec, error))
        return false;
    publisher->count++;
    for (const struct outlet *other = publisher->outlets; other < outlet; other++) {
        if (outputs_collide(&outlet->output, &other->output)) {
            error_set(error, "%s would get two outputs", outlet->output.path);
            return error_remedy(error, "give each a file of its own");
        }
    }
    bool may_draw = job->schedule.repeat > 1 || job->cases.count > 1 || job->baseline ||
                    job->reconciles || job->reports.count > 0 || job->suite;
    bool terminal = may_draw && spec->format == FORMAT_TEXT && isatty(outlet->output.fd);
    outlet->report = (struct report){
        .options = spec,
        .result = result,
        .terminal = terminal,
        .colour = terminal && wants_colour(),
        .first_line = spec->append ? output_first_line(&outlet->output, result->arena) : NULL,
    };
    return true;
}

bool publisher_open(struct publisher *publisher, const struct job *job, const struct result *result,
                    struct error *error)
{
    *publisher = (struct publisher){
        .outlets = ARENA_NEW(result->arena, struct outlet, job->export_count + 1)};
    bool is_open = open_outlet(publisher, job, &job->output, result, error);
    for (size_t i = 0; is_open && i < job->export_count; i++)
        is_open = open_outlet(publisher, job, &job->exports[i], result, error);
    if (!is_open)
        publisher_close(publisher);
    return is_open;
}

bool publisher_close(struct publisher *publisher)
{
    bool is_written = true;
    for (size_t i = 0; i < publisher->count; i++)
        is_written &= output_close(&publisher->outlets[i].output);
    return is_written;
}

bool publisher_has_failed(const struct publisher *publisher)
{
    return publisher->outlets->output.has_failed;
}

static FILE *begin_piece(struct outlet *outlet)
{
    struct report *report = &outlet->report;
    FILE *piece = output_begin(&outlet->output);
    report->continues = outlet->output.start > 0;
    return piece;
}

void publish_interval(struct publisher *publisher, const struct rows *rows)
{
    publisher->has_begun = true;
    for (struct outlet *outlet = publisher->outlets; outlet < publisher->outlets + publisher->count;
         outlet++) {
        bool streams = format_can_be_appended(outlet->report.options->format);
        report_interval(&outlet->report, streams ? begin_piece(outlet) : NULL, rows);
        if (streams)
            output_commit(&outlet->output, false);
    }
}

/* These formats have nothing but rows. */
static void note_the_rest(const struct output_spec *options, const struct result *result)
{
    bool has_no_room = options->format == FORMAT_CSV || options->format == FORMAT_JSONL ||
                       options->format == FORMAT_PERF;
    for (size_t i = 0; options->show_time && has_no_room && i < result->case_count; i++)
        notes_add(result->notes, "%s: %s", result_case_words(result->arena, result, i),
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
    struct outlet *end = publisher->outlets + publisher->count;
    for (struct outlet *outlet = publisher->outlets; outlet < end; outlet++) {
        outlet->report.result = result;
        if (outlet->output.is_baseline && !conclusion->is_sound)
            keep_baseline(&outlet->output, result);
        report_note_omissions(&outlet->report);
    }
    note_the_rest(publisher->outlets->report.options, result);
    say_notes(result->notes);
    for (struct outlet *outlet = publisher->outlets; outlet < end; outlet++) {
        report_finish(&outlet->report, begin_piece(outlet));
        output_commit(&outlet->output, true);
    }
    if (conclusion->has_error)
        say_error(&conclusion->error);
    return publisher_close(publisher) ? conclusion->status : STATUS_FAILED;
}

int publish_text(struct arena *arena, const struct job *job, text_printer *print)
{
    struct error error;
    struct output output;
    if (!output_open(&output, arena, job, &job->output, &error))
        return say_error(&error);
    int status = print(arena, job, output_begin(&output), &error);
    if (status == 0)
        output_commit(&output, true);
    else
        say_error(&error);
    return output_close(&output) ? status : STATUS_FAILED;
}
