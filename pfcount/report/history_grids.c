#include "pfcount/report/history_grids.h"

#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "pfcount/report/histogram.h"
#include "pfcount/report/number.h"
#include "pfcount/report/words.h"

enum {
    OUTLINE_WIDTH = 24,
    MOST_STEPS_SHOWN = 20,
};

/* So that a course that hardly moves looks flat. */
static const double least_height = 0.02;

const char *history_entry_words(struct arena *arena, const struct history_entry *entry)
{
    return entry->tags.count > 0 ? words_pairs(arena, entry->tags) : entry->origin;
}

/* Each block is the mean of its share of the whole points; blank if it has none. */
static const char *outline(struct arena *arena, const struct course *course)
{
    size_t width = MIN(course->point_count, OUTLINE_WIDTH);
    double means[OUTLINE_WIDTH] = {0};
    double counts[OUTLINE_WIDTH] = {0};
    for (size_t i = 0; i < course->point_count; i++) {
        size_t block = i * width / course->point_count;
        if (!course->points[i].is_flawed)
            means[block] += (course->points[i].value - means[block]) / ++counts[block];
    }
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < width; i++) {
        low = counts[i] > 0 ? fmin(low, means[i]) : low;
        high = counts[i] > 0 ? fmax(high, means[i]) : high;
    }
    const char *blocks[OUTLINE_WIDTH];
    for (size_t i = 0; i < width; i++) {
        double share = (means[i] - low) / fmax(high - low, least_height * fabs(low));
        size_t height = share > 0 && share <= 1 ? (size_t)lround(share * (HIGHEST_BLOCK - 1)) : 0;
        blocks[i] = counts[i] > 0 ? histogram_block(1 + height) : "?";
    }
    return text_join(arena, blocks, width, "");
}

static const char *marks_of(struct arena *arena, const struct course *course)
{
    enum quality quality = QUALITY_EXACT;
    size_t flawed = 0;
    for (size_t i = 0; i < course->point_count; i++) {
        flawed += course->points[i].is_flawed;
        if (!course->points[i].is_flawed)
            quality = quality_weaker(quality, course->points[i].quality);
    }
    const char *name = quality == QUALITY_EXACT ? NULL : quality_names[quality];
    return flawed == 0 ? name
                       : arena_printf(arena, "%s%s%zu failed or partial", name ? name : "",
                                      name ? ", " : "", flawed);
}

static const char *change_of(struct arena *arena, double before, double after)
{
    return number_change(arena, before == after ? 0 : (after - before) / fabs(before));
}

static struct grid_line line_of_course(struct arena *arena, const struct report *report,
                                       const struct course *course)
{
    double first = NAN;
    double last = NAN;
    for (size_t i = 0; i < course->point_count; i++) {
        last = course->points[i].is_flawed ? last : course->points[i].value;
        first = isnan(first) ? last : first;
    }
    return (struct grid_line){
        .cells = {course->name, course->place, course->event,
                  arena_printf(arena, "%zu", course->point_count),
                  words_amount(arena, report, first, course->unit),
                  words_amount(arena, report, last, course->unit), change_of(arena, first, last),
                  outline(arena, course),
                  course->step_count > 0 ? arena_printf(arena, "%zu", course->step_count) : NULL,
                  marks_of(arena, course)}};
}

static struct grid_line line_of_step(struct arena *arena, const struct report *report,
                                     const struct history *history, const struct course *course,
                                     const struct history_step *step)
{
    const struct history_entry *entry = &history->entries[course->points[step->point].entry];
    enum tone tone = step->after > step->before ? TONE_BAD : TONE_GOOD;
    return (struct grid_line){{course->name, course->place, course->event,
                               words_amount(arena, report, step->before, course->unit),
                               words_amount(arena, report, step->after, course->unit),
                               number_change(arena, history_rise(step)),
                               words_date(arena, entry->date), history_entry_words(arena, entry),
                               step->remark},
                              {[5] = course->is_metric ? TONE_STRONG : tone}};
}

static void add_steps(struct grids *grids, struct arena *arena, const struct report *report,
                      const struct history *history)
{
    static const struct grid_column columns[] = {
        {"case", CELL_NAME},     {"place", CELL_NAME},    {"event", CELL_NAME},
        {"before", CELL_NUMBER}, {"after", CELL_NUMBER},  {"step", CELL_NUMBER},
        {"date", CELL_WORDS},    {"first at", CELL_NAME}, {"remark", CELL_WORDS}};
    struct grid *grid = NULL;
    for (size_t c = 0; c < history->course_count; c++) {
        const struct course *course = &history->courses[c];
        for (size_t i = 0; i < course->step_count; i++) {
            grid = grid ? grid : grids_add(grids, arena, "Steps", columns, COUNT_OF(columns));
            if (i > 0 && i + MOST_STEPS_SHOWN <= course->step_count) {
                grid->title =
                    arena_printf(arena, "Steps: the first and the latest %d of each course",
                                 MOST_STEPS_SHOWN - 1);
                i = course->step_count - MOST_STEPS_SHOWN + 1;
            }
            struct grid_line line = line_of_step(arena, report, history, course, &course->steps[i]);
            grid_add_line(arena, grid, &line);
        }
    }
}

struct grids history_grids(struct arena *arena, const struct report *report,
                           const struct history *history)
{
    static const struct grid_column columns[] = {{"case", CELL_NAME},     {"place", CELL_NAME},
                                                 {"event", CELL_NAME},    {"results", CELL_NUMBER},
                                                 {"first", CELL_NUMBER},  {"latest", CELL_NUMBER},
                                                 {"change", CELL_NUMBER}, {"course", CELL_WORDS},
                                                 {"steps", CELL_NUMBER},  {"quality", CELL_WORDS}};
    struct grids grids = {0};
    struct grid *grid = grids_add(&grids, arena, NULL, columns, COUNT_OF(columns));
    size_t steps = 0;
    for (size_t i = 0; i < history->course_count; i++) {
        struct arena scratch = {0};
        struct grid_line line = line_of_course(&scratch, report, &history->courses[i]);
        grid_add_line(arena, grid, &line);
        steps += history->courses[i].step_count;
        arena_release(&scratch);
    }
    grid->title =
        arena_printf(arena, "History of %zu result%s, with %s step%s", history->entry_count,
                     text_plural(history->entry_count),
                     steps ? arena_printf(arena, "%zu", steps) : "no", text_plural(steps));
    add_steps(&grids, arena, report, history);
    return grids;
}
