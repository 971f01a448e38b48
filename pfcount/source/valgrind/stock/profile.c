#include "pfcount/source/valgrind/stock/profile.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "pfcount/source/valgrind/lines.h"

/* posix_spawn goes through clone. */
const struct wrapper profile_wrappers[] = {
    {"_Fork", TRIGGER_INNER_FORK}, {"fork", TRIGGER_FORK},   {"vfork", TRIGGER_VFORK},
    {"clone", TRIGGER_CLONE},      {"execve", TRIGGER_EXEC}, {"execveat", TRIGGER_EXEC},
    {"fexecve", TRIGGER_EXEC},     {NULL, TRIGGER_NONE},
};

static const char *const cost_names[COST_CALLS] = {
    [COST_IR] = "Ir",     [COST_I1MR] = "I1mr", [COST_ILMR] = "ILmr", [COST_DR] = "Dr",
    [COST_D1MR] = "D1mr", [COST_DLMR] = "DLmr", [COST_DW] = "Dw",     [COST_D1MW] = "D1mw",
    [COST_DLMW] = "DLmw", [COST_BC] = "Bc",     [COST_BCM] = "Bcm",   [COST_BI] = "Bi",
    [COST_BIM] = "Bim",
};

static char *after(char *line, const char *key)
{
    size_t length = strlen(key);
    return strncmp(line, key, length) == 0 ? line + length : NULL;
}

/* Starts afresh, since the lines above may be a part of the command that looks like a profile. */
static void take_columns(struct profile *profile, char *names)
{
    memset(profile->costs, 0, sizeof profile->costs);
    profile->complete = profile->clones_nest = false;
    profile->column_count = 0;
    profile->present = COST(CALLS);
    for (const char *name;
         profile->column_count < MAX_PROFILE_COLUMNS && (name = strtok_r(names, " ", &names));) {
        enum cost cost = COST_IR;
        while (cost < COST_CALLS && strcmp(name, cost_names[cost]) != 0)
            cost++;
        profile->columns[profile->column_count++] = cost;
        profile->present |= 1U << cost;
    }
}

/* callgrind leaves out the zeros at the end. */
static bool take_totals(struct profile *profile, char *numbers)
{
    size_t column = 0;
    for (const char *number; (number = strtok_r(numbers, " ", &numbers)); column++) {
        uint64_t total = 0;
        if (column == profile->column_count || !text_to_u64(number, &total))
            return false;
        if (profile->columns[column] < COST_CALLS)
            profile->costs[profile->columns[column]] = total;
    }
    return profile->by_callgrind ? column > 0 : column > 0 && column == profile->column_count;
}

static enum dump_cause trigger_of(char *description)
{
    const char *function = after(description, "--dump-before=");
    const struct wrapper *wrapper = profile_wrappers;
    while (wrapper->name && !(function && strcmp(function, wrapper->name) == 0))
        wrapper++;
    return wrapper->trigger;
}

static const char *counted_function(const struct profile *profile, char *name)
{
    name[strcspn(name, "@")] = '\0';
    for (size_t i = 0; i < profile->functions.count; i++)
        if (strcmp(name, profile->functions.items[i]) == 0)
            return profile->functions.items[i];
    return NULL;
}

static void take_calls(struct profile *profile, char *numbers)
{
    uint64_t calls = 0;
    if (!profile->callee || !text_to_u64(strsep(&numbers, " "), &calls))
        return;
    if (!profile->caller)
        profile->costs[COST_CALLS] += calls;
    else if (profile->caller != profile->callee)
        profile->clones_nest = true;
}

/* callgrind adds '2 to the name of a function that is already on the stack. */
static void take_callee(struct profile *profile, char *name)
{
    bool is_recursive = strchr(name, '\'') != NULL;
    profile->callee = is_recursive ? NULL : counted_function(profile, name);
}

void profile_take_line(struct profile *profile, char *line)
{
    if (line[0] < 'a')
        return;
    char *rest = NULL;
    if ((rest = after(line, "fn=")))
        profile->caller = counted_function(profile, rest);
    else if ((rest = after(line, "cfn=")))
        take_callee(profile, rest);
    else if ((rest = after(line, "calls=")))
        take_calls(profile, rest);
    else if ((rest = after(line, "cmd:")) && !profile->program[0])
        snprintf(profile->program, sizeof profile->program, "%s",
                 strsep(&(char *){text_trim(rest)}, " "));
    else if ((rest = after(line, "events:")))
        take_columns(profile, rest);
    else if ((rest = after(line, "desc: Trigger: ")))
        profile->trigger = trigger_of(rest);
    else if ((rest = after(line, profile->by_callgrind ? "totals:" : "summary:")))
        profile->complete = take_totals(profile, rest);
}

static void take_line(void *profile, char *line)
{
    profile_take_line(profile, line);
}

bool profile_read(struct profile *profile, const char *path, struct notes *notes)
{
    struct error error;
    if (lines_read(path, take_line, profile, &error))
        return profile->complete;
    notes_add(notes, "%s", error.cause);
    return false;
}
