#include "pfcount/report/html/row_plots.h"

#include <sys/param.h>

#include "pfcount/report/html/page.h"
#include "pfcount/report/html/plot.h"

enum {
    MOST_ROW_PLOTS = 12
};

struct plots {
    struct arena *arena;
    enum axis along;
    struct numbering measures;
    struct plot items[MOST_ROW_PLOTS];
    struct numbering places[MOST_ROW_PLOTS];
};

struct plots *plots_new(struct arena *arena, enum axis along)
{
    struct plots *plots = ARENA_NEW(arena, struct plots, 1);
    plots->arena = plots->measures.arena = arena;
    plots->along = along;
    return plots;
}

static struct plot plot_of(const struct plots *plots, const struct measure *measure)
{
    bool is_timed = plots->along == AXIS_INTERVAL;
    return (struct plot){
        .title = arena_printf(plots->arena, "%s %s", measure_title(plots->arena, measure),
                              is_timed ? "over time" : "by rank"),
        .x_what = is_timed ? "time" : "rank",
        .x_unit = is_timed ? "s" : NULL,
        .y_what = is_timed ? arena_printf(plots->arena, "%s in each interval", measure->label)
                           : measure->label,
        .y_unit = measure->unit,
        .has_whole_x = !is_timed,
        .has_zero_y = true,
    };
}

void plots_add(struct plots *plots, const struct result *result, const struct row *row)
{
    size_t number = numbering_add(&plots->measures, KEY_OF(row->measure->index));
    if (number >= MOST_ROW_PLOTS)
        return;
    struct plot *plot = &plots->items[number];
    if (!plot->title) {
        *plot = plot_of(plots, row->measure);
        plots->places[number].arena = plots->arena;
    }
    struct point place = row->point;
    place.at[plots->along] = 0;
    size_t line = numbering_add(&plots->places[number], KEY_OF(place));
    if (line == plot->line_count) {
        const char *label = point_text(plots->arena, result->atlas, &place,
                                       result->case_count > 1 ? ALL_AXES : PLACE_AXES);
        ARENA_PUSH(plots->arena, plot->lines, plot->line_count)->label =
            label || line == 0 ? label : "the rest";
    }
    double x =
        plots->along == AXIS_INTERVAL ? row->time : (double)point_number(&row->point, plots->along);
    plot_add_point(plots->arena, plot, line, (struct plot_point){x, .y = (double)row->value},
                   row->quality);
}

void plots_draw(const struct writer *writer, const struct plots *plots)
{
    size_t shown = MIN(plots->measures.count, MOST_ROW_PLOTS);
    for (size_t i = 0; i < shown; i++)
        plot_draw(writer->out, writer->scratch, &plots->items[i]);
    page_omission(writer->out, plots->measures.count - shown, "charts");
}
