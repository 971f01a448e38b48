#include "pfcount/say.h"

#include <stdio.h>
#include <string.h>

#include "pfcount/report/escape.h"

/* A message may have several lines, as when it points at a place in a formula. */
static void say(const char *prefix, const char *message)
{
    struct arena scratch = {0};
    for (char *rest = arena_strdup(&scratch, message); rest; prefix = "  ")
        fprintf(stderr, "%s%s\n", prefix, escape_plain(&scratch, strsep(&rest, "\n")));
    arena_release(&scratch);
}

int say_error(const struct error *error)
{
    say("pfcount: ", error->cause);
    if (error->remedy[0])
        say("pfcount: ", error->remedy);
    return STATUS_FAILED;
}

void say_notes(const struct notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        say("pfcount: ", notes->items[i]);
}
