#include "pfcount/cmd_lookup.h"

#include "libevents/generic.h"
#include "libevents/sysfs.h"

int cmd_lookup(struct arena *arena, const struct request *request, FILE *out, struct error *error)
{
    if (request->mode != MODE_LIST || request->pattern) {
        error_set(error, "only -l without a pattern is available");
        return 125;
    }
    struct entries entries = {0};
    generic_list(arena, &entries);
    sysfs_list(arena, &entries);
    for (size_t i = 0; i < entries.count; i++)
        fprintf(out, "%s\n", entries.items[i].info.name);
    return 0;
}
