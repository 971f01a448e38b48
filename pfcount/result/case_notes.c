#include "pfcount/result/case_notes.h"

#include "base/strings.h"

enum {
    MOST_OWNERS_NAMED = 3
};

struct note_owners {
    struct strings names;
    size_t count;
};

void case_notes_add(struct case_notes *all, const char *name, const struct notes *notes)
{
    struct arena *arena = all->texts.arena;
    all->case_count++;
    for (size_t i = 0; i < notes->count; i++) {
        size_t known = all->texts.count;
        size_t number = numbering_add(&all->texts, key_of_text(notes->items[i]));
        if (number == known)
            ARENA_PUSH(arena, all->owners, known)->count = 0;
        if (all->owners[number].count++ < MOST_OWNERS_NAMED)
            strings_add(arena, &all->owners[number].names, arena_strdup(arena, name));
    }
}

void case_notes_finish(const struct case_notes *all, struct notes *notes)
{
    struct arena *arena = all->texts.arena;
    for (size_t i = 0; i < all->texts.count; i++) {
        const struct note_owners *owners = &all->owners[i];
        const char *text = all->texts.keys[i].bytes;
        size_t others = owners->count - owners->names.count;
        if (owners->count == all->case_count)
            notes_add(notes, "%s", text);
        else
            notes_add(notes, "%s%s: %s", strings_join(arena, owners->names, ", "),
                      others > 0 ? arena_printf(arena, " and %zu more", others) : "", text);
    }
}
