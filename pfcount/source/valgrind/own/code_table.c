#include "pfcount/source/valgrind/own/code_table.h"

#include <stdlib.h>
#include <string.h>

#include "pfcount/symbols/functions.h"

_Static_assert((int)LANDMARK_START == MARK_START && (int)LANDMARK_STOP == MARK_STOP &&
                   (int)FIRST_EVENT_LANDMARK == MARK_FIRST_HIT,
               "a landmark's index is its mark, up to the functions");

struct code_marks {
    struct code_mark *items;
    size_t count;
};

static void add_marks(struct desk *desk, const struct elf_file *file, const char *path,
                      size_t index, struct code_marks *marks)
{
    struct landmarks *landmarks = &((struct simulation *)desk->source->state)->landmarks;
    struct landmark *landmark = &landmarks->items[index];
    const struct symbol_match *match =
        landmark->query.typed && !landmark_is_private_to_loader(landmark, path)
            ? landmarks_find(landmarks, landmark, path)
            : NULL;
    uint64_t offset = 0;
    for (size_t i = 0; match && i < match->count; i++) {
        const char *name = landmark->is_pattern ? match->items[i].name : landmark->query.typed;
        size_t mark = index < landmarks->first_function
                          ? index
                          : MARK_FIRST_WINDOW + desk_window(desk, name, landmark);
        if (offset_in_file(file, match->items[i].address, &offset))
            *ARENA_PUSH(desk->arena, marks->items, marks->count) =
                (struct code_mark){offset, (uint32_t)mark, !landmark->is_pattern};
    }
    landmark->found |= match != NULL;
}

/* At one place a stretch ends before the next begins, and a hit is inside what begins there. */
static int rank_of(const struct code_mark *mark)
{
    bool is_hit = mark->mark >= MARK_FIRST_HIT && mark->mark < MARK_FIRST_WINDOW;
    return mark->mark == MARK_STOP ? 0 : is_hit ? 2 : 1;
}

static int by_offset(const void *left, const void *right)
{
    const struct code_mark *a = left;
    const struct code_mark *b = right;
    return a->offset != b->offset ? ORDER_OF(a->offset, b->offset) : rank_of(a) - rank_of(b);
}

static uint32_t post(struct desk *desk, const char *object, struct code_marks marks,
                     struct file_functions functions)
{
    size_t names_start = sizeof(struct code_table) + marks.count * sizeof(struct code_mark) +
                         functions.count * sizeof(struct code_range);
    size_t size = names_start;
    for (size_t i = 0; i < functions.count; i++)
        size += strlen(functions.items[i].name) + 1;
    uint32_t place = desk->function_count + functions.count < BOARD_MOST_FUNCTIONS
                         ? board_reserve(desk->board.commons, size)
                         : 0;
    if (!place) {
        desk->flaw = "there are too many functions to tell apart";
        return ANSWER_NONE;
    }
    char *library = desk->board.commons->library;
    struct code_table *table = (void *)(library + place);
    *table =
        (struct code_table){(uint32_t)marks.count, (uint32_t)functions.count, desk->function_count};
    struct code_mark *mark = (void *)(table + 1);
    for (size_t i = 0; i < marks.count; i++)
        *mark++ = marks.items[i];
    ARENA_PUSH(desk->arena, desk->functions, desk->function_count)->object = object;
    struct code_range *range = (void *)mark;
    char *name = library + place + names_start;
    for (size_t i = 0; i < functions.count; i++, range++) {
        const struct file_function *function = &functions.items[i];
        *range =
            (struct code_range){function->offset, function->size, (uint32_t)(name - library), 0};
        name = stpcpy(name, function->name) + 1;
        *ARENA_PUSH(desk->arena, desk->functions, desk->function_count) =
            (struct desk_function){function->name, object, range};
    }
    return place;
}

uint32_t code_table_post(struct desk *desk, const char *path)
{
    const struct simulation *simulation = desk->source->state;
    struct code_marks marks = {0};
    struct file_functions functions = {0};
    struct elf_file file;
    if (elf_file_open(&file, path)) {
        for (size_t i = 0; i < simulation->landmarks.count; i++)
            add_marks(desk, &file, path, i, &marks);
        if (simulation->by_function)
            functions = functions_of_file(desk->arena, &file);
        elf_file_close(&file);
    } else if (file.open_errno && !text_begins(path, "/memfd:") && !text_begins(path, "/dev/")) {
        notes_add(desk->source->notes, "cannot read the symbols of %s: %s", path,
                  strerror(file.open_errno));
        if (landmarks_any(&simulation->landmarks))
            desk->flaw = "the symbols of a file could not be read";
    }
    if (marks.count > 1)
        qsort(marks.items, marks.count, sizeof *marks.items, by_offset);
    return post(desk, basename(path), marks, functions);
}
