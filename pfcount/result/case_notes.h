/* The notes of many cases. Each is said once, after the names of those that it holds for. */
#pragma once

#include "base/notes.h"
#include "base/numbering.h"

/* Set the arena of `texts`, and leave the rest 0. */
struct case_notes {
    struct numbering texts;
    struct note_owners *owners;
    size_t case_count;
};

void case_notes_add(struct case_notes *all, const char *name, const struct notes *notes);
void case_notes_finish(const struct case_notes *all, struct notes *notes);
