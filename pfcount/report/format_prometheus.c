/*
 * Prometheus's text exposition format. An event's name is a label, so any name will do. The quality
 * is a series of its own: as a label of the count, each change would begin a new counter.
 */
#include <ctype.h>
#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "libevents/event_list.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/number.h"

enum series_family {
    FAMILY_EVENTS,
    FAMILY_SECONDS,
    FAMILY_AMOUNTS,
    FAMILY_LEVELS,
    FAMILY_METRICS,
    FAMILY_QUALITIES,
};

static const struct {
    const char *name, *type, *help;
} families[] = {
    [FAMILY_EVENTS] = {"pfcount_events_total", "counter", "How often the event has happened."},
    [FAMILY_SECONDS] = {"pfcount_time_seconds_total", "counter",
                        "The time that the event has counted."},
    [FAMILY_AMOUNTS] = {"pfcount_amount_total", "counter",
                        "What the event has counted, in its unit."},
    [FAMILY_LEVELS] = {"pfcount_level", "gauge",
                       "The latest reading of an event that does not add up."},
    [FAMILY_METRICS] = {"pfcount_metric", "gauge", "A formula's value, over the latest interval."},
    [FAMILY_QUALITIES] = {"pfcount_quality", "gauge",
                          "1 for the quality that a count or a metric has."},
};

static enum series_family family_of(const struct measure *measure)
{
    if (!measure_accumulates(measure))
        return measure_is_metric(measure) ? FAMILY_METRICS : FAMILY_LEVELS;
    return measure_is_time(measure) ? FAMILY_SECONDS
           : measure->unit          ? FAMILY_AMOUNTS
                                    : FAMILY_EVENTS;
}

static void add_label(struct arena *arena, struct strings *labels, const char *name,
                      const char *value)
{
    if (value)
        strings_printf(arena, labels, "%s=\"%s\"", name, escape_label(arena, value));
}

/* Of two keys that become one name, the first is kept. */
static struct strings tag_labels(struct arena *arena, struct pairs tags)
{
    struct strings names = {0};
    struct strings labels = {0};
    for (size_t i = 0; i < tags.count; i++) {
        char *name = text_lower(arena, arena_printf(arena, "tag_%s", tags.items[i].key));
        for (char *at = name; *at; at++)
            *at = isalnum((unsigned char)*at) ? *at : '_';
        if (!strings_find(names, name))
            add_label(arena, &labels, name, tags.items[i].value);
        strings_add(arena, &names, name);
    }
    return labels;
}

/* One command may be given twice, to see the noise. NULL if the cases need no label. */
static const char **case_labels(struct arena *arena, const struct result *result)
{
    if (result->case_count <= 1 && !result_has_names(result))
        return NULL;
    struct numbering seen = {.arena = arena};
    const char **labels = ARENA_NEW(arena, const char *, result->case_count);
    for (size_t i = 0; i < result->case_count; i++) {
        size_t known = seen.count;
        labels[i] = result_case_name(arena, result, i);
        if (numbering_add(&seen, key_of_text(labels[i])) < known)
            labels[i] = arena_printf(arena, "%s (command %zu)", labels[i], i);
    }
    return labels;
}

static const char *labels_of(struct arena *arena, const struct result *result,
                             const struct row *row, const char *const *cases, struct strings tags)
{
    const struct measure *measure = row->measure;
    struct strings labels = {0};
    add_label(arena, &labels, measure_is_metric(measure) ? "metric" : "event", measure->label);
    add_label(arena, &labels, "levels", levels_letters(measure->levels));
    add_label(arena, &labels, "filter", measure->filter);
    add_label(arena, &labels, "unit", family_of(measure) == FAMILY_SECONDS ? NULL : measure->unit);
    if (cases)
        add_label(arena, &labels, "case", cases[row_case(row)]);
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (!row->point.at[axis] || !(AXIS_BIT(axis) & PLACE_AXES))
            continue;
        add_label(arena, &labels, axis == AXIS_FUNCTION ? "own_code_of" : axes[axis].name,
                  axes[axis].prefix ? arena_printf(arena, "%zu", point_number(&row->point, axis))
                                    : atlas_label(result->atlas, row->point.at[axis])->text);
    }
    for (size_t i = 0; i < tags.count; i++)
        strings_add(arena, &labels, tags.items[i]);
    return strings_join(arena, labels, ",");
}

/* For each row; NULL for an interval, and for one whose series is there already. */
static const char **series_of(const struct writer *writer, const struct rows *rows)
{
    struct numbering seen = {.arena = writer->scratch};
    struct strings tags = tag_labels(writer->scratch, writer->result->tags);
    const char **cases = case_labels(writer->scratch, writer->result);
    const char **series = ARENA_NEW(writer->scratch, const char *, rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        struct arena scratch = {0};
        size_t known = seen.count;
        if (!row_is_interval(&rows->items[i]) &&
            numbering_add(&seen, key_of_text(labels_of(&scratch, writer->result, &rows->items[i],
                                                       cases, tags))) == known)
            series[i] = seen.keys[known].bytes;
        arena_release(&scratch);
    }
    return series;
}

static void print_sample(FILE *out, enum series_family family, const char *labels,
                         const struct row *row)
{
    fprintf(out, "%s{%s", families[family].name, labels);
    if (family == FAMILY_QUALITIES) {
        fprintf(out, ",quality=\"%s\"} 1\n", quality_names[row->quality]);
        return;
    }
    fputs("} ", out);
    number_write(out, row->value / (family == FAMILY_SECONDS ? NS_PER_SECOND : 1), "NaN");
    fputc('\n', out);
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    const char **series = series_of(writer, rows);
    for (enum series_family family = 0; family <= FAMILY_QUALITIES; family++) {
        bool is_begun = false;
        for (size_t i = 0; i < rows->count; i++) {
            const struct row *row = &rows->items[i];
            if (!series[i] || (family != FAMILY_QUALITIES &&
                               (family != family_of(row->measure) || isnan(row->value))))
                continue;
            if (!is_begun)
                fprintf(writer->out, "# HELP %s %s\n# TYPE %s %s\n", families[family].name,
                        families[family].help, families[family].name, families[family].type);
            is_begun = true;
            print_sample(writer->out, family, series[i], row);
        }
    }
}

const struct format_ops prometheus_format = {.rows = print_rows};
