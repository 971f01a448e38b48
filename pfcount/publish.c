#include "pfcount/publish.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"
#include "pfcount/report/tree.h"
#include "pfcount/report/words.h"
#include "pfcount/result/running.h"
#include "pfcount/result/trim.h"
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
    bool terminal = format_is_for_people(spec->format) && isatty(outlet->output.fd);
    outlet->report = (struct report){
        .options = spec,
        .result = result,
        .terminal = terminal,
        .colour = terminal && wants_colour(),
        .is_sorted = job->trimming.sorts,
        .has_top = job->trimming.top > 0,
        .first_line = spec->append ? output_first_line(&outlet->output, result->arena) : NULL,
    };
    if (spec->format == FORMAT_PROMETHEUS && job->interval && !outlet->output.is_own_file)
        notes_add(
            result->notes,
            "only a file can be replaced at each interval, so this gets the last totals alone");
    return true;
}

bool publisher_open(struct publisher *publisher, const struct job *job, const struct result *result,
                    struct error *error)
{
    *publisher = (struct publisher){
        .outlets = ARENA_NEW(result->arena, struct outlet, job->export_count + 1),
        .trimming = &job->trimming};
    /* The measures of parts are known only once they have run. */
    bool is_open =
        (job->part_count > 0 || trimming_check(&job->trimming, &result->measures, error)) &&
        open_outlet(publisher, job, &job->output, result, error);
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

/* Asked at each piece, since a window may be resized. */
static void measure_window(struct outlet *outlet)
{
    struct winsize window = {0};
    const char *columns = getenv("COLUMNS");
    uint64_t width = 0;
    if (outlet->report.terminal)
        ioctl(outlet->output.fd, TIOCGWINSZ, &window);
    outlet->report.width = window.ws_col > 0                         ? window.ws_col
                           : columns && text_to_u64(columns, &width) ? (size_t)width
                                                                     : 0;
    outlet->report.height = window.ws_row;
}

static FILE *begin_piece(struct outlet *outlet)
{
    struct report *report = &outlet->report;
    if (report->options->format == FORMAT_TABLE)
        measure_window(outlet);
    FILE *piece = output_begin(&outlet->output);
    report->continues = outlet->output.start > 0;
    return piece;
}

static void say_new_notes(struct publisher *publisher, const struct notes *notes)
{
    if (notes->count > publisher->notes_said)
        say_notes(&(struct notes){NULL, notes->items + publisher->notes_said,
                                  notes->count - publisher->notes_said});
    publisher->notes_said = notes->count;
}

static struct rows trim_interval(struct publisher *publisher, struct arena *arena,
                                 const struct rows *rows)
{
    const struct result *result = publisher->outlets->report.result;
    if (!trimming_is_on(publisher->trimming))
        return *rows;
    struct trimmed trimmed = trim_rows(arena, result, publisher->trimming, rows);
    if (trimmed.zeros > 0)
        notes_add(result->notes, "--hide-zero leaves rows out of the intervals");
    if (trimmed.below_top > 0)
        notes_add(result->notes, "--top %u leaves rows out of the intervals",
                  publisher->trimming->top);
    publisher->has_trimmed_intervals |= trimmed.below_top > 0;
    return trimmed.kept;
}

static bool shows_running_totals(const struct outlet *outlet)
{
    return outlet->report.options->format == FORMAT_PROMETHEUS;
}

static void write_running_totals(struct publisher *publisher, struct outlet *outlet, bool is_last)
{
    struct arena scratch = {0};
    struct rows totals = running_rows(&scratch, publisher->running);
    totals = trim_interval(publisher, &scratch, &totals);
    report_interval(&outlet->report, begin_piece(outlet), &totals);
    output_commit(&outlet->output, is_last);
    arena_release(&scratch);
}

void publish_interval(struct publisher *publisher, const struct rows *rows)
{
    const struct result *result = publisher->outlets->report.result;
    struct outlet *end = publisher->outlets + publisher->count;
    struct arena scratch = {0};
    struct rows shown = trim_interval(publisher, &scratch, rows);
    for (const struct outlet *outlet = publisher->outlets; outlet < end && !publisher->running;
         outlet++)
        publisher->running = shows_running_totals(outlet) ? running_new(result->arena) : NULL;
    if (publisher->running)
        running_add(publisher->running, rows);
    publisher->has_begun = true;
    say_new_notes(publisher, result->notes);
    for (struct outlet *outlet = publisher->outlets; outlet < end; outlet++) {
        if (format_can_be_appended(outlet->report.options->format)) {
            report_interval(&outlet->report, begin_piece(outlet), &shown);
            output_commit(&outlet->output, false);
        } else if (!shows_running_totals(outlet)) {
            report_interval(&outlet->report, NULL, &shown);
        } else if (outlet->output.is_own_file) {
            write_running_totals(publisher, outlet, false);
        }
    }
    arena_release(&scratch);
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

static const struct result *trimmed_copy(const struct publisher *publisher,
                                         const struct result *result)
{
    struct error error;
    if (!trimming_check(publisher->trimming, &result->measures, &error))
        notes_add(result->notes, "%s, so the first event gives the order", error.cause);
    struct result *copy = trim_result(result, publisher->trimming);
    copy->has_trimmed_intervals |= publisher->has_trimmed_intervals;
    return copy;
}

int publish_result(struct publisher *publisher, const struct result *result,
                   const struct conclusion *conclusion)
{
    struct outlet *end = publisher->outlets + publisher->count;
    if (trimming_is_on(publisher->trimming))
        result = trimmed_copy(publisher, result);
    for (struct outlet *outlet = publisher->outlets; outlet < end; outlet++) {
        outlet->report.result = result;
        if (outlet->output.is_baseline && !conclusion->is_sound)
            keep_baseline(&outlet->output, result);
        report_note_omissions(&outlet->report);
    }
    note_the_rest(publisher->outlets->report.options, result);
    say_new_notes(publisher, result->notes);
    for (struct outlet *outlet = publisher->outlets; outlet < end; outlet++) {
        /* A whole run is scaled at once, and might come out below the sum of its intervals. */
        if (publisher->running && shows_running_totals(outlet)) {
            write_running_totals(publisher, outlet, true);
            continue;
        }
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
