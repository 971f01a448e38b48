#include "pfcount/request/abbreviations.h"

#include <string.h>

/* Each name, and the fewest of its letters that will do. Nothing is ever added here. */
static const struct {
    char name[27];
    unsigned char fewest;
} promised[] = {
    {"aggregate-results", 2},
    {"append", 2},
    {"assume-wraps", 2},
    {"attach-task", 2},
    {"baseline", 1},
    {"check-events-only", 2},
    {"counter-width", 2},
    {"cpu-list", 2},
    {"eu-counter-format", 2},
    {"event-info", 6},
    {"field-separator", 2},
    {"follow-all", 3},
    {"follow-exec", 3},
    {"follow-fork", 3},
    {"follow-pthread", 3},
    {"follow-vfork", 3},
    {"format", 3},
    {"function", 2},
    {"help", 3},
    {"hex-counter-format", 3},
    {"info", 1},
    {"kernel-level", 1},
    {"long-show-events", 1},
    {"max-increase", 2},
    {"metric-file", 7},
    {"no-cmd-output", 4},
    {"no-inherit", 4},
    {"outfile", 1},
    {"per-task", 2},
    {"pin-command", 2},
    {"pmu", 2},
    {"prepare", 3},
    {"print-interval", 4},
    {"priv-levels", 4},
    {"reconcile", 3},
    {"repeat", 4},
    {"replay", 4},
    {"report", 4},
    {"session-timeout", 2},
    {"shell", 3},
    {"show-events", 6},
    {"show-time", 6},
    {"simulate", 2},
    {"skip-missing", 2},
    {"split", 2},
    {"switch-timeout", 2},
    {"system-wide", 2},
    {"trace", 3},
    {"trigger-code-repeat", 14},
    {"trigger-code-start-address", 16},
    {"trigger-code-stop-address", 16},
    {"trigger-start-delay", 9},
    {"us-counter-format", 3},
    {"user-level", 3},
    {"verbose", 4},
    {"version", 4},
    {"wait-all", 3},
    {"warmup", 3},
    {"with-header", 2},
};

char *abbreviation_expand(struct arena *arena, const char *word)
{
    if (strncmp(word, "--", 2) != 0)
        return NULL;
    const char *name = word + 2;
    size_t length = strcspn(name, "=");
    for (size_t i = 0; i < COUNT_OF(promised); i++)
        if (length >= promised[i].fewest && strncmp(promised[i].name, name, length) == 0)
            return arena_printf(arena, "--%s%s", promised[i].name, name + length);
    return NULL;
}
