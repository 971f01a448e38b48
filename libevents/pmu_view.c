#include "libevents/pmu_view.h"

#include <fnmatch.h>
#include <string.h>

#include "arch/drivers.h"
#include "base/host_file.h"
#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/vendor/items.h"

static bool is_among(struct arena *arena, const char *patterns, const char *name)
{
    return fnmatch(arena_printf(arena, "@(%s)", patterns), name, FNM_EXTMATCH) == 0;
}

static bool applies(struct arena *arena, const struct driver_files *row, struct pmu_view view)
{
    const char *table = view.paper->kinds[0].table.name;
    struct vendor_item unused;
    return row->maker == view.paper->maker && is_among(arena, row->device, view.device) &&
           (!row->tables || (table && is_among(arena, row->tables, table))) &&
           (!row->proof || vendor_event_on(view.paper, view.device, row->proof, &unused));
}

/* Each is NAME=CONTENTS. */
static struct strings paper_files(struct arena *arena, struct pmu_view view, const char *folder)
{
    struct strings files = {0};
    for (const struct driver_files *row = driver_files; row->device; row++) {
        if (!text_same(row->folder, folder) || !applies(arena, row, view))
            continue;
        for (char *rest = arena_strdup(arena, row->files); rest;)
            strings_add(arena, &files, strsep(&rest, " "));
    }
    return files;
}

char *view_read(struct arena *arena, struct pmu_view view, const char *folder, const char *name)
{
    if (!view.paper)
        return host_read(arena, DEVICES "/%s/%s/%s", view.device, folder, name);
    struct strings files = paper_files(arena, view, folder);
    for (size_t i = 0; i < files.count; i++)
        if (text_begins(files.items[i], name) && files.items[i][strlen(name)] == '=')
            return arena_strdup(arena, files.items[i] + strlen(name) + 1);
    return NULL;
}

struct strings view_list(struct arena *arena, struct pmu_view view, const char *folder)
{
    struct strings files = {0};
    if (view.paper)
        files = paper_files(arena, view, folder);
    else
        host_list(arena, &files, DEVICES "/%s/%s", view.device, folder);
    struct strings names = {0};
    for (size_t i = 0; i < files.count; i++) {
        const char *name = arena_strndup(arena, files.items[i], strcspn(files.items[i], "="));
        if (!strchr(name, '.'))
            strings_add(arena, &names, name);
    }
    return names;
}
