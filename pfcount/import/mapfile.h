/* An architecture's mapfile.csv, which says which folder is for which CPUs. */
#pragma once

#include "base/strings.h"
#include "pfcount/import/draft.h"

struct cpu_map {
    struct records x86_cpus, patterns;
};

/* Adds its rows to the map, and gives each folder that they name once. */
bool mapfile_read(struct arena *arena, const char *path, const char *architecture,
                  struct cpu_map *map, struct strings *folders, struct error *error);
