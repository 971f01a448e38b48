#include "pfcount/result/moves.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
    RUST_HASH_DIGITS = 16
};

/* Go's names have dots of their own, so only the compilers' words end one. */
static bool begins_suffix(const char *at)
{
    static const char *const words[] = {".isra",       ".part",     ".constprop",
                                        ".cold",       ".lto_priv", ".llvm",
                                        ".localalias", ".__uniq",   ".specialized"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if (strncmp(at, words[i], length) == 0 && (at[length] == '.' || at[length] == '\0'))
            return true;
    }
    if (strncmp(at, "::h", 3) == 0 && strspn(at + 3, "0123456789abcdef") == RUST_HASH_DIGITS)
        return true;
    return strncmp(at, " [clone ", strlen(" [clone ")) == 0;
}

/* A function's name without the parts that change from build to build. */
static const char *lasting_name(struct arena *arena, const char *name)
{
    size_t length = *name != '\0';
    while (name[length] && !(strchr(".: ", name[length]) && begins_suffix(name + length)))
        length++;
    return arena_strndup(arena, name, length);
}

struct move_key {
    size_t measure, name;
};

struct move_finder {
    const struct atlas *atlas;
    struct arena *arena;
    struct numbering names, keys;
    struct move *moves;
    size_t count;
};

/* A program may be renamed, and a function may move to a library, so the name alone is the key. */
static struct move *move_for(struct move_finder *finder, const struct measure *ours,
                             const struct row *row)
{
    const struct label *label = atlas_label(finder->atlas, row->point.at[AXIS_FUNCTION]);
    const char *full_name = atlas_name(finder->atlas, row->point.at[AXIS_FUNCTION]);
    const char *name = lasting_name(finder->arena, full_name);
    struct move_key key = {
        ours->index,
        numbering_add(&finder->names,
                      key_of_text(text_equal(name, UNNAMED_CODE) ? label->text : name))};
    size_t number = numbering_add(&finder->keys, KEY_OF(key));
    if (number >= finder->count)
        *ARENA_PUSH(finder->arena, finder->moves, finder->count) =
            (struct move){NAN, NAN, ours->label, name, label->object, .order = ours->index};
    return &finder->moves[number];
}

static void add_to(long double *sum, long double value)
{
    *sum = isnan(*sum) ? value : *sum + value;
}

static bool is_function_of(const struct row *row, size_t case_index)
{
    return row->point.at[AXIS_FUNCTION] && row_case(row) == case_index && !isnan(row->value) &&
           !measure_is_metric(row->measure);
}

static int by_event_and_size(const void *left, const void *right)
{
    const struct move *a = left;
    const struct move *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    if (fabsl(move_change(a)) != fabsl(move_change(b)))
        return fabsl(move_change(a)) > fabsl(move_change(b)) ? -1 : 1;
    return strcmp(a->function, b->function);
}

/* For each measure, whether the case has its functions. A suite keeps those of one event. */
static bool *which_have_functions(struct arena *arena, const struct result *result,
                                  size_t case_index)
{
    bool *has = ARENA_NEW(arena, bool, result->measures.count);
    for (size_t i = 0; i < result->rows.count; i++)
        has[result->rows.items[i].measure->index] |=
            is_function_of(&result->rows.items[i], case_index);
    return has;
}

static void gather(struct move_finder *finder, const struct matchup *matchup, size_t case_index)
{
    const struct result *result = matchup->result;
    const struct rows *theirs = &matchup->reference->rows;
    const struct measure **ours =
        ARENA_NEW(finder->arena, const struct measure *, matchup->reference->measures.count);
    bool *is_shared = which_have_functions(finder->arena, result, case_index);
    const bool *they_have =
        which_have_functions(finder->arena, matchup->reference, matchup->cases[case_index]);
    for (size_t i = 0; i < result->measures.count; i++) {
        const struct measure *same = matchup->measures[i].same;
        is_shared[i] &= same && they_have[same->index];
        if (same && is_shared[i])
            ours[same->index] = result->measures.items[i];
    }
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        if (is_function_of(row, case_index) && is_shared[row->measure->index])
            add_to(&move_for(finder, row->measure, row)->value, row->value);
    }
    for (size_t i = 0; i < theirs->count; i++) {
        const struct row *row = &theirs->items[i];
        if (is_function_of(row, matchup->cases[case_index]) && ours[row->measure->index])
            add_to(&move_for(finder, ours[row->measure->index], row)->baseline, row->value);
    }
}

static void find_in_case(const struct matchup *matchup, size_t case_index)
{
    struct result *result = matchup->result;
    struct arena scratch = {0};
    struct move_finder finder = {result->atlas, &scratch, .names.arena = &scratch,
                                 .keys.arena = &scratch};
    gather(&finder, matchup, case_index);
    if (finder.count > 0)
        qsort(finder.moves, finder.count, sizeof *finder.moves, by_event_and_size);
    for (size_t i = 0; i < finder.count; i++) {
        struct move *move = &finder.moves[i];
        if (move_change(move) == 0)
            continue;
        move->case_index = case_index;
        move->function = arena_strdup(result->arena, move->function);
        *ARENA_PUSH(result->arena, result->moves, result->move_count) = *move;
    }
    arena_release(&scratch);
}

void moves_find(const struct matchup *matchup)
{
    if (!rows_have(&matchup->result->rows, AXIS_BIT(AXIS_FUNCTION)))
        return;
    if (!rows_have(&matchup->reference->rows, AXIS_BIT(AXIS_FUNCTION))) {
        if (!matchup->result->hides_functions)
            notes_add(matchup->result->notes,
                      "to see which functions moved, save the baseline with --by-function too");
        return;
    }
    for (size_t i = 0; i < result_cases(matchup->result); i++)
        if (matchup_judges(matchup, i) && !matchup->flaws[i])
            find_in_case(matchup, i);
}
