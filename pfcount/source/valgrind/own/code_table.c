#include "pfcount/source/valgrind/own/code_table.h"

#include <string.h>
#include <sys/param.h>

#include "pfcount/symbols/functions.h"

_Static_assert((int)LANDMARK_START == MARK_START && (int)LANDMARK_STOP == MARK_STOP &&
                   (int)FIRST_EVENT_LANDMARK == MARK_FIRST_HIT,
               "a landmark's index is its mark");

struct code_marks {
    struct code_mark *items;
    size_t count;
};

/* glibc's loader has private copies of functions such as strlen, which nobody means. */
static bool is_private_to_loader(const char *path, const struct symbol_query *query)
{
    return text_begins(basename(path), "ld-linux") && query->name && !query->file &&
           !text_begins(query->name, "_dl_") && !text_begins(query->name, "__tls_");
}

static void add_marks(struct desk *desk, const struct elf_file *file, const char *path,
                      size_t index, struct code_marks *marks)
{
    struct landmarks *landmarks = &((struct simulation *)desk->source->state)->landmarks;
    struct landmark *landmark = &landmarks->items[index];
    const struct symbol_match *match =
        landmark->query.typed && !is_private_to_loader(path, &landmark->query)
            ? landmarks_find(landmarks, landmark, path)
            : NULL;
    uint64_t offset = 0;
    for (size_t i = 0; match && i < match->count; i++)
        if (offset_in_file(file, match->items[i].address, &offset))
            *ARENA_PUSH(desk->arena, marks->items, marks->count) =
                (struct code_mark){offset, index};
    landmark->found |= match != NULL;
}

/* 0 if there is no room. */
static uint32_t reserve(struct desk *desk, size_t size)
{
    uint32_t *used = &desk->commons->library_used;
    size = roundup(size, sizeof(uint64_t));
    if (size + *used > BOARD_LIBRARY_BYTES)
        return 0;
    uint32_t place = __atomic_fetch_add(used, (uint32_t)size, __ATOMIC_RELAXED);
    return place + size <= BOARD_LIBRARY_BYTES && place % sizeof(uint64_t) == 0 ? place : 0;
}

static uint32_t post(struct desk *desk, const char *object, struct code_marks marks,
                     struct file_functions functions)
{
    size_t names_start = sizeof(struct code_table) + marks.count * sizeof(struct code_mark) +
                         functions.count * sizeof(struct code_range);
    size_t size = names_start;
    for (size_t i = 0; i < functions.count; i++)
        size += strlen(functions.items[i].name) + 1;
    uint32_t place =
        desk->function_count + functions.count < BOARD_MOST_FUNCTIONS ? reserve(desk, size) : 0;
    if (!place) {
        desk->flaw = "there are too many functions to tell apart";
        return ANSWER_NONE;
    }
    char *library = desk->commons->library;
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
    return post(desk, basename(path), marks, functions);
}
