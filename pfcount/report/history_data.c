#include "pfcount/report/history_data.h"

#include <math.h>

#include "pfcount/report/escape.h"
#include "pfcount/report/number.h"
#include "pfcount/report/words.h"

enum {
    HISTORY_VERSION = 1
};

struct history_line {
    const struct course *course;
    const struct history_point *point;
    const struct history_entry *entry;
    const struct history_step *step; /* That begins at the point, or NULL. */
};

static double rise_of(const struct history_step *step)
{
    return step ? history_rise(step) : NAN;
}

static void each_line(const struct writer *writer, const struct history *history,
                      void (*print)(const struct writer *, struct history_line))
{
    for (size_t c = 0; c < history->course_count; c++) {
        const struct course *course = &history->courses[c];
        for (size_t i = 0, step = 0; i < course->point_count; i++) {
            bool steps = step < course->step_count && course->steps[step].point == i;
            struct arena scratch = {0};
            struct writer own = *writer;
            own.scratch = &scratch;
            print(&own, (struct history_line){course, &course->points[i],
                                              &history->entries[course->points[i].entry],
                                              steps ? &course->steps[step++] : NULL});
            arena_release(&scratch);
        }
    }
}

static void print_csv_line(const struct writer *writer, struct history_line line)
{
    const char *texts[] = {line.course->name,
                           line.course->place,
                           line.course->event,
                           line.course->unit,
                           line.course->source,
                           words_date(writer->scratch, line.entry->date),
                           words_pairs(writer->scratch, line.entry->tags),
                           line.entry->origin,
                           quality_names[line.point->quality],
                           line.point->is_flawed ? "false" : "true"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        escape_field(writer->out, texts[i], ",");
        fputc(',', writer->out);
    }
    number_write(writer->out, line.point->value, "");
    fputc(',', writer->out);
    number_write(writer->out, rise_of(line.step), "");
    fputs("\r\n", writer->out);
}

void history_print_csv(const struct writer *writer, const struct history *history)
{
    if (!writer->report->continues)
        fputs("case,place,event,unit,source,date,tags,file,quality,whole,value,step\r\n",
              writer->out);
    each_line(writer, history, print_csv_line);
}

static void put_course(struct json_writer *json, const struct course *course)
{
    json_put_text(json, "case", course->name);
    json_put_text(json, "place", course->place);
    json_put_text(json, "event", course->event);
    json_put_text(json, "unit", course->unit);
    json_put_text(json, "source", course->source);
}

static void put_entry(const struct writer *writer, const struct history_entry *entry)
{
    json_put_text(writer->json, "date", words_date(writer->scratch, entry->date));
    json_put_pairs(writer->json, "tags", entry->tags);
    json_put_text(writer->json, "file", entry->origin);
}

static void put_point(struct json_writer *json, const struct history_point *point)
{
    json_put_text(json, "quality", quality_names[point->quality]);
    json_put_flag(json, "whole", !point->is_flawed);
    json_put_number(json, "value", point->value);
}

static void print_json_line(const struct writer *writer, struct history_line line)
{
    json_begin_object(writer->json, NULL, JSON_FLAT);
    put_course(writer->json, line.course);
    put_entry(writer, line.entry);
    put_point(writer->json, line.point);
    json_put_number(writer->json, "step", rise_of(line.step));
    json_end(writer->json);
}

void history_print_lines(const struct writer *writer, const struct history *history)
{
    each_line(writer, history, print_json_line);
}

static void put_steps_and_points(const struct writer *writer, const struct history *history,
                                 const struct course *course)
{
    struct json_writer *json = writer->json;
    json_begin_list(json, "steps", JSON_TALL);
    for (size_t i = 0; i < course->step_count; i++) {
        const struct history_step *step = &course->steps[i];
        uint32_t entry = course->points[step->point].entry;
        json_begin_object(json, NULL, JSON_FLAT);
        json_put_number(json, "entry", entry);
        put_entry(writer, &history->entries[entry]);
        json_put_number(json, "before", step->before);
        json_put_number(json, "after", step->after);
        json_put_number(json, "change", rise_of(step));
        json_put_text(json, "remark", step->remark);
        json_end(json);
    }
    json_end(json);
    json_begin_list(json, "points", JSON_TALL);
    for (size_t i = 0; i < course->point_count; i++) {
        json_begin_object(json, NULL, JSON_FLAT);
        json_put_number(json, "entry", course->points[i].entry);
        put_point(json, &course->points[i]);
        json_end(json);
    }
    json_end(json);
}

void history_print_json(const struct writer *writer, const struct history *history)
{
    struct json_writer *json = writer->json;
    json_begin_object(json, NULL, JSON_TALL);
    json_put_number(json, "version", HISTORY_VERSION);
    json_begin_list(json, "entries", JSON_TALL);
    for (size_t i = 0; i < history->entry_count; i++) {
        json_begin_object(json, NULL, JSON_FLAT);
        put_entry(writer, &history->entries[i]);
        json_end(json);
    }
    json_end(json);
    json_begin_list(json, "courses", JSON_TALL);
    for (size_t i = 0; i < history->course_count; i++) {
        json_begin_object(json, NULL, JSON_TALL);
        put_course(json, &history->courses[i]);
        put_steps_and_points(writer, history, &history->courses[i]);
        json_end(json);
    }
    json_end(json);
    json_put_texts(json, "notes", writer->result->notes->items, writer->result->notes->count,
                   JSON_TALL);
    json_end(json);
}
