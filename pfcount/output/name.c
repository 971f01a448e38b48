#include "pfcount/output/name.h"

#include <string.h>
#include <unistd.h>

#include "pfcount/origin.h"
#include "pfcount/say.h"

static const char *expand_escape(struct arena *arena, char letter, struct error *error)
{
    struct host host = origin_host(arena);
    if (letter == '%' || letter == 'h')
        return letter == '%' ? "%" : host.name;
    if (letter == 'p' || (letter == 'r' && host.rank >= 0))
        return arena_printf(arena, "%ld", letter == 'p' ? getpid() : host.rank);
    if (letter == 'r') {
        error_set(error, "%%r in the outfile's name needs a rank, and no launcher has set one");
        error_remedy(error, "run pfcount under mpirun or srun, or use %%h and %%p");
    } else {
        error_set(error, "'%%%.1s' in the outfile's name means nothing", &letter);
        error_remedy(error, "use %%h, %%p or %%r, and %%%% for a percent sign");
    }
    return NULL;
}

static const char *expand_path(struct arena *arena, const char *pattern, struct error *error)
{
    const char *path = "";
    for (const char *escape = NULL; (escape = strchr(pattern, '%')); pattern = escape + 2) {
        const char *value = expand_escape(arena, escape[1], error);
        if (!value)
            return NULL;
        path = arena_printf(arena, "%s%.*s%s", path, (int)(escape - pattern), pattern, value);
    }
    return arena_printf(arena, "%s%s", path, pattern);
}

/* A script may have put the rank into the name itself. */
static void warn_of_ranks(struct arena *arena, const char *pattern)
{
    struct host host = origin_host(arena);
    if (host.rank_count < 2 || strstr(pattern, "%r") || strstr(pattern, "%p") ||
        strstr(pattern, arena_printf(arena, "%ld", host.rank)))
        return;
    struct notes notes = {.arena = arena};
    notes_add(&notes,
              "this is rank %ld of %ld, and ranks that have the same outfile write over "
              "each other; put %%r into its name, %s",
              host.rank, host.rank_count, pattern);
    say_notes(&notes);
}

const char *outfile_name(struct arena *arena, const char *pattern, bool is_shared,
                         struct error *error)
{
    if (!is_shared)
        warn_of_ranks(arena, pattern);
    return expand_path(arena, pattern, error);
}
