#include "test/unit/events_support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/text.h"

static char root[] = "/tmp/pfcount-sysroot-XXXXXX";

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

void sysroot_begin(void)
{
    static bool begun;
    if (begun)
        return;
    begun = true;
    ck_assert_ptr_nonnull(mkdtemp(root));
    atexit(remove_root);
    setenv("PFCOUNT_SYSROOT", root, 1);
    /* libpfm4 asks the CPU itself, so keep it from finding this host's PMUs. */
    setenv("LIBPFM_FORCE_PMU", "none", 0);
}

void sysroot_write(const char *path, const char *contents)
{
    sysroot_begin();
    char *full = arena_printf(arena, "%s%s", root, path);
    for (char *slash = full + strlen(root); (slash = strchr(slash + 1, '/'));)
        mkdir(arena_strndup(arena, full, (size_t)(slash - full)), 0755);
    FILE *file = fopen(full, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%s\n", contents);
    fclose(file);
}

void sysroot_device(const char *path, const char *contents)
{
    sysroot_write(arena_printf(arena, "/sys/bus/event_source/devices/%s", path), contents);
}

void sysroot_snbep(int boxes)
{
    static const char *const files[][2] = {
        {"cpumask", "0,8"},
        {"format/event", "config:0-7"},
        {"format/umask", "config:8-15"},
        {"format/tid_en", "config:19"},
        {"format/filter_opc", "config1:23-31"},
    };
    sysroot_write("/proc/cpuinfo", "processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\n"
                                   "model\t\t: 45\n\nprocessor\t: 1\nmodel\t\t: 1");
    for (int box = 0; box < boxes; box++) {
        sysroot_device(arena_printf(arena, "uncore_cbox_%d/type", box),
                       arena_printf(arena, "%d", 20 + box));
        for (size_t i = 0; i < COUNT_OF(files); i++)
            sysroot_device(arena_printf(arena, "uncore_cbox_%d/%s", box, files[i][0]), files[i][1]);
    }
}

static enum resolution resolve_list(const char *pmu, const char *list, struct events *events)
{
    sysroot_begin();
    const struct cpu_model *model = pmu ? model_named(arena, pmu, &error) : NULL;
    ck_assert_msg(model || !pmu, "%s", error.cause);
    struct event_specs specs = {0};
    ck_assert_msg(event_list_parse(arena, list, &specs, &error), "%s", error.cause);
    enum resolution resolution = RESOLVED;
    for (size_t i = 0; i < specs.count && resolution == RESOLVED; i++)
        resolution = event_resolve(arena, &specs.items[i], model, events, &error);
    return resolution;
}

struct events resolved_list(const char *pmu, const char *list)
{
    struct events events = {0};
    ck_assert_msg(resolve_list(pmu, list, &events) == RESOLVED, "%s", error.cause);
    return events;
}

struct event resolved_on(const char *pmu, const char *name)
{
    struct events events = resolved_list(pmu, name);
    ck_assert_uint_eq(events.count, 1);
    return events.items[0];
}

struct event resolved(const char *name)
{
    return resolved_on(NULL, name);
}

const char *refused_on(const char *pmu, const char *name, enum resolution expected)
{
    struct events events = {0};
    enum resolution resolution = resolve_list(pmu, name, &events);
    ck_assert_msg(resolution == expected, "%s gave %d: %s", name, resolution, error.cause);
    ck_assert_uint_eq(events.count, 0);
    return error_text(arena, &error);
}

const char *refused(const char *name, enum resolution expected)
{
    return refused_on(NULL, name, expected);
}

const char *notes_of(const struct event *event)
{
    return text_join(arena, event->notes.items, event->notes.count, "\n");
}
