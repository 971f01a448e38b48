#include "pfcount/publish.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pfcount/judge.h"
#include "pfcount/report/words.h"
#include "pfcount/say.h"

static bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return (!refusal || !refusal[0]) && (!terminal || strcmp(terminal, "dumb") != 0);
}

bool publisher_open(struct publisher *publisher, const struct request *request,
                    const struct result *result, struct error *error)
{
    if (!output_open(&publisher->output, result->arena, request, error))
        return false;
    bool may_draw = request->repeat > 1 || request->command_count > 1 || request->baseline ||
                    request->reconcile || request->mode == MODE_REPORT;
    bool terminal = may_draw && isatty(publisher->output.fd);
    publisher->report = (struct report){
        .options = &request->output,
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
    FILE *piece = begin_piece(publisher);
    report_interval(&publisher->report, piece, rows);
    output_commit(&publisher->output, piece);
}

static int check_values(const struct result *result, struct error *error)
{
    for (const struct row *row = result->rows.items; row < result->rows.items + result->rows.count;
         row++) {
        if (!quality_has_value(row->quality) && !row->may_be_missing) {
            error_set(error, "%s has no value: %s", row->event,
                      row->reason ? row->reason : quality_name(row->quality));
            return STATUS_FAILED;
        }
    }
    return 0;
}

/* These formats have nothing but rows. */
static void note_times(const struct output_request *options, const struct result *result)
{
    bool has_no_room = options->format == FORMAT_CSV || options->format == FORMAT_JSONL ||
                       options->format == FORMAT_PERF;
    for (size_t i = 0; options->show_time && has_no_room && i < result->command_count; i++)
        notes_add(result->notes, "command %zu: %s", i,
                  words_times(result->arena, &result->commands[i].outcome));
}

int publish_result(struct publisher *publisher, const struct request *request,
                   struct result *result, const struct result *baseline, int status)
{
    struct error error;
    int verdict = result_judge(request, result, baseline, &error);
    if (verdict != STATUS_FAILED && check_values(result, &error) != 0)
        verdict = STATUS_FAILED;
    note_times(&request->output, result);
    say_notes(result->notes);
    FILE *piece = begin_piece(publisher);
    report_finish(&publisher->report, piece);
    output_commit(&publisher->output, piece);
    if (status == 0 && verdict != 0)
        say_error(&error);
    if (!output_close(&publisher->output))
        return STATUS_FAILED;
    return status != 0 ? status : verdict;
}

int publish_text(struct arena *arena, const struct request *request, text_printer *print)
{
    struct error error;
    struct output output;
    if (!output_open(&output, arena, request, &error))
        return say_error(&error);
    FILE *piece = output_begin(&output);
    int status = print(arena, request, piece, &error);
    if (status == 0) {
        output_commit(&output, piece);
    } else {
        fclose(piece);
        free(output.piece);
        say_error(&error);
    }
    return output_close(&output) ? status : STATUS_FAILED;
}
