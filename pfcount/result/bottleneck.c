#include "pfcount/result/bottleneck.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/metric/topdown_words.h"

/* In points. Counters that take turns are off by a few, and Intel's move in steps of 0.4. */
static const long double most_gap_in_sum = 5;
/* Below this share no stall is worth the name of a bottleneck. */
static const long double least_stall = 15;
/* The kernel's turns last some 4 ms, and a few of them say little of the rest. */
static const uint64_t least_running_time = 20 * NS_PER_MS;
static const double least_coverage = 0.05;
static const double least_share_of_kinds = 0.01;

static bool is_out_of_range(const struct row *row)
{
    return row->min < -1e-9L || row->max > 100 + 1e-9L || row->value < -1e-9L ||
           row->value > 100 + 1e-9L;
}

/* Its reason is kept beside any that the row has. */
static void distrust(struct row *row, struct arena *arena, const char *reason)
{
    row->quality = quality_weaker(row->quality, QUALITY_APPROXIMATE);
    row->reason = row->reason ? arena_printf(arena, "%s, %s", reason, row->reason) : reason;
    row->threshold = THRESHOLD_UNKNOWN;
}

void share_check(struct row *row, struct arena *arena, struct notes *notes)
{
    if (!is_out_of_range(row))
        return;
    distrust(row, arena, "outside 0 to 100%");
    notes_add(notes,
              "warning: %s lies outside 0 to 100%%, so its inputs were not counted over the "
              "same work, or are wrong; --split runs and --self-test tell which",
              row->measure->label);
}

static bool has_hardly_run(const struct row *row, uint64_t longest)
{
    if (isnan(row->value) || row->running_time == 0)
        return false;
    if (row->coverage < 1)
        return row->coverage < least_coverage || row->running_time < least_running_time;
    return row_tree(row)->cores &&
           (double)row->running_time < least_share_of_kinds * (double)longest;
}

struct tree_check {
    struct row *first, *end; /* Of one kind of core. */
    uint64_t longest;        /* The most time that any kind's node has counted. */
    struct arena *arena;
    struct notes *notes;
};

static bool is_sound(const struct tree_check *tree, const struct row *row)
{
    return !isnan(row->value) && !is_out_of_range(row) && !has_hardly_run(row, tree->longest);
}

static bool is_child(const struct row *row, const struct row *parent)
{
    return text_equal(row_tree(row)->parent, parent ? parent->measure->label : NULL);
}

static bool adds_up(const struct tree_check *tree)
{
    long double sum = 0;
    for (const struct row *row = tree->first; row < tree->end; row++)
        sum += is_child(row, NULL) ? row->value : 0;
    if (isnan(sum) || fabsl(sum - 100) <= most_gap_in_sum)
        return true;
    const char *reason = arena_printf(tree->arena, "level 1 adds up to %.0Lf%%", sum);
    for (struct row *row = tree->first; row < tree->end; row++)
        if (!isnan(row->value))
            distrust(row, tree->arena, reason);
    notes_add(tree->notes, "warning: level 1 does not add up to 100%%, so no bottleneck is named; "
                           "pfcount --self-test tries whether this machine counts right");
    return false;
}

/* NULL unless all the children can be believed, since any of them might be the largest. */
static struct row *largest_child(const struct tree_check *tree, const struct row *parent)
{
    struct row *largest = NULL;
    struct row *retiring = NULL;
    for (struct row *row = tree->first; row < tree->end; row++) {
        if (!is_child(row, parent) || (parent && row <= parent))
            continue;
        if (!is_sound(tree, row))
            return NULL;
        if (!parent && topdown_area_of(row->measure->label) == AREA_RETIRING)
            retiring = row;
        else if (!largest || row->value > largest->value)
            largest = row;
    }
    if (parent)
        return largest && largest->threshold != THRESHOLD_KEPT && largest->value > 0 ? largest
                                                                                     : NULL;
    return largest && largest->value >= least_stall ? largest : retiring;
}

static void check_tree(const struct tree_check *tree)
{
    for (struct row *row = tree->first; row < tree->end; row++) {
        if (!has_hardly_run(row, tree->longest))
            continue;
        distrust(row, tree->arena, "hardly counted");
        if (row->coverage < 1)
            notes_add(tree->notes,
                      "warning: some nodes were hardly counted; measure for longer, or "
                      "use --split runs");
    }
    struct row *bottleneck = NULL;
    for (struct row *child = adds_up(tree) ? largest_child(tree, NULL) : NULL; child;
         child = largest_child(tree, child))
        bottleneck = child;
    if (bottleneck)
        bottleneck->is_bottleneck = true;
}

void bottlenecks_find(struct rows rows, struct arena *arena, struct notes *notes)
{
    struct row *end = rows.items + rows.count;
    struct tree_check tree = {.arena = arena, .notes = notes};
    for (const struct row *row = rows.items; row < end; row++)
        tree.longest = MAX(tree.longest, row_tree(row) ? row->running_time : 0);
    for (tree.first = rows.items; tree.first < end; tree.first = tree.end) {
        const struct tree_place *place = row_tree(tree.first);
        tree.end = tree.first + 1;
        while (place && tree.end < end && row_tree(tree.end) &&
               text_equal(row_tree(tree.end)->cores, place->cores))
            tree.end++;
        if (place)
            check_tree(&tree);
    }
}
