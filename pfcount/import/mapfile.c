#include "pfcount/import/mapfile.h"

#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "libevents/vendor/identifier.h"

enum {
    MAX_ROWS = 1000,
    FAMILIES = 64,
    MODELS = 256,
    STEPPINGS = 16,
};

static size_t count_parts(const char *pattern)
{
    size_t parts = 1;
    for (int depth = 0; *pattern; pattern++) {
        depth += (*pattern == '[') - (*pattern == ']');
        parts += *pattern == '-' && depth == 0;
    }
    return parts;
}

/* A row that takes every model of a family would give its table to CPUs that came after it. */
static void add_family(struct arena *arena, const regex_t *regex, const char *family,
                       bool has_stepping, struct record row, struct records *cpus)
{
    size_t before = cpus->count;
    unsigned steppings = has_stepping ? STEPPINGS : 1;
    for (unsigned i = 0; i < MODELS * steppings; i++) {
        char identifier[128];
        if (has_stepping)
            snprintf(identifier, sizeof identifier, "%s-%X-%X", family, i / STEPPINGS,
                     i % STEPPINGS);
        else
            snprintf(identifier, sizeof identifier, "%s-%X", family, i);
        if (regex_matches_whole(regex, identifier)) {
            row.fields[CPU_IDENTIFIER] = arena_strdup(arena, identifier);
            *ARENA_PUSH(arena, cpus->items, cpus->count) = row;
        }
    }
    if (cpus->count - before == (size_t)MODELS * steppings)
        cpus->count = before;
}

/* Written out, since running the expressions would take longer than the rest of a lookup. */
static void add_x86(struct arena *arena, const regex_t *regex, struct record row,
                    struct records *cpus)
{
    const char *pattern = row.fields[CPU_IDENTIFIER];
    int vendor = (int)strcspn(pattern, "-");
    const char *typed = pattern + vendor + (pattern[vendor] != '\0');
    bool is_literal = typed[strspn(typed, "0123456789")] == '-';
    for (unsigned family = 1; family < FAMILIES; family++) {
        const char *head = arena_printf(arena, "%.*s-%u", vendor, pattern, family);
        if (!is_literal || (text_begins(pattern, head) && pattern[strlen(head)] == '-'))
            add_family(arena, regex, head, count_parts(pattern) > 3, row, cpus);
    }
}

static bool add_row(struct arena *arena, struct record row, struct cpu_map *map,
                    struct error *error)
{
    regex_t regex;
    if (regcomp(&regex, row.fields[CPU_IDENTIFIER], REG_EXTENDED) != 0)
        return error_set(error, "'%.80s' is not a regular expression", row.fields[CPU_IDENTIFIER]);
    if (text_same(row.fields[CPU_ARCHITECTURE], "x86"))
        add_x86(arena, &regex, row, &map->x86_cpus);
    else if (!regex_matches_whole(&regex, "0xfedcba98") &&
             !regex_matches_whole(&regex, "IBM,0000,0"))
        *ARENA_PUSH(arena, map->patterns.items, map->patterns.count) = row;
    regfree(&regex);
    return true;
}

static bool read_line(struct arena *arena, char *line, const char *architecture,
                      struct cpu_map *map, struct strings *folders, struct error *error)
{
    struct strings cells = strings_split(arena, line, ",");
    if (cells.count == 0 || cells.items[0][0] == '#' || text_same(cells.items[0], "Family-model"))
        return true;
    if (cells.count != 4 || strlen(cells.items[0]) > 100 || strstr(cells.items[2], "..") ||
        cells.items[0][0] == '"' || !strstr(cells.items[3], "core")) {
        error_set(error, "'%.80s' is not a row of pattern, version, folder and type", line);
        return error_remedy(error, "give the tables as Linux has them");
    }
    const char *folder = cells.items[2];
    if (!strings_find(*folders, folder))
        strings_add(arena, folders, folder);
    return add_row(arena, (struct record){{cells.items[0], basename(folder), architecture}}, map,
                   error);
}

bool mapfile_read(struct arena *arena, const char *path, const char *architecture,
                  struct cpu_map *map, struct strings *folders, struct error *error)
{
    struct line_reader reader;
    if (!line_reader_open(&reader, arena, path, error))
        return false;
    bool is_read = true;
    size_t length = 0;
    for (char *line; is_read && (line = line_reader_next(&reader, &length, error));) {
        is_read =
            reader.line_number <= MAX_ROWS
                ? read_line(arena, line + text_bom_length(line), architecture, map, folders, error)
                : error_set(error, "there are more rows than the limit of %d", MAX_ROWS);
        if (!is_read)
            error_context(error, "%s: line %" PRIu64, path, reader.line_number);
    }
    line_reader_close(&reader);
    if (!is_read || reader.failed)
        return false;
    if (folders->count > 0)
        return true;
    error_set(error, "%s has no line with a CPU", path);
    return error_remedy(error, "give the tables as Linux has them");
}
