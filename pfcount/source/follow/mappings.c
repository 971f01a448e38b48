#include "pfcount/source/follow/mappings.h"

#include <stdlib.h>
#include <string.h>

#include "base/host_file.h"

static char *next_field(char *field)
{
    field += strcspn(field, " ");
    return field + strspn(field, " ");
}

struct mappings mappings_read(struct arena *arena, pid_t task)
{
    struct mappings mappings = {0};
    char *rest = process_read(arena, "/proc/%d/maps", task);
    for (char *line; rest && (line = strtok_r(rest, "\n", &rest));) {
        struct mapping *mapping = ARENA_PUSH(arena, mappings.items, mappings.count);
        mapping->start = strtoull(line, &line, 16);
        mapping->end = strtoull(line + (*line == '-'), NULL, 16);
        char *access = next_field(line);
        mapping->is_code = strlen(access) > 2 && access[2] == 'x';
        char *offset = next_field(access);
        mapping->offset = strtoull(offset, NULL, 16);
        mapping->name = next_field(next_field(next_field(offset)));
    }
    return mappings;
}

const struct mapping *mappings_find(struct mappings mappings, uint64_t address)
{
    for (size_t i = 0; i < mappings.count; i++)
        if (address >= mappings.items[i].start && address < mappings.items[i].end)
            return &mappings.items[i];
    return NULL;
}
