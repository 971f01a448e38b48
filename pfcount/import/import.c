#include "pfcount/import/import.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/host_file.h"
#include "base/limits.h"
#include "base/text.h"
#include "pfcount/import/entry.h"
#include "pfcount/import/mapfile.h"

struct importer {
    struct arena *arena;
    struct import *import;
    struct cpu_map map;
    struct records tables;
    struct table_contents system;
    struct error *error;
};

typedef bool entry_taker(struct table_contents *table, const json_t *object, struct error *error);

static bool take_entries(const char *path, const json_t *root, entry_taker *take,
                         struct table_contents *table, struct error *error)
{
    if (!json_is_array(root))
        return text_same(basename(path), "metricgroups.json") ||
               error_set(error, "%s is not a list of events and metrics", path);
    for (size_t i = 0; i < json_array_size(root); i++)
        if (!take(table, json_array_get(root, i), error))
            return error_context(error, "%s: entry %zu", path, i + 1);
    return true;
}

static bool read_file(const char *path, entry_taker *take, struct table_contents *table,
                      struct error *error)
{
    struct arena scratch = {0};
    size_t size = 0;
    json_error_t fault;
    const char *text = file_read(&scratch, path, MAX_TABLE_FILE_BYTES, &size, error);
    size_t mark = text ? text_bom_length(text) : 0;
    json_t *root = text ? json_loadb(text + mark, size - mark, 0, &fault) : NULL;
    if (text && !root) {
        error_set(error, "%s: line %d: it is not JSON in UTF-8: %s", path, fault.line, fault.text);
        error_remedy(error, "unpack the tables again");
    }
    arena_release(&scratch);
    bool is_read = root && take_entries(path, root, take, table, error);
    json_decref(root);
    return is_read;
}

static bool read_folder(const char *folder, entry_taker *take, struct table_contents *table,
                        struct error *error)
{
    struct strings names;
    if (!folder_list(table->arena, folder, &names))
        return error_set(error, "cannot read the folder %s: %s", folder, strerror(errno));
    for (size_t i = 0; i < names.count; i++) {
        const char *dot = strrchr(names.items[i], '.');
        if (dot && text_same(dot, ".json") &&
            !read_file(arena_printf(table->arena, "%s/%s", folder, names.items[i]), take, table,
                       error))
            return false;
    }
    return true;
}

static bool take_standard(struct table_contents *table, const json_t *object, struct error *error)
{
    const char *name = json_string_value(json_object_get(object, "EventName"));
    name = name ? name : json_string_value(json_object_get(object, "MetricName"));
    if (!name)
        return error_set(error, "it has neither an EventName nor a MetricName");
    json_object_set_new(table->standard, text_lower(table->arena, name), json_deep_copy(object));
    return true;
}

static void add_table(struct importer *importer, const char *name, const char *architecture,
                      struct table_contents *table)
{
    struct draft *index = &importer->import->index;
    records_sort(&table->events);
    records_sort(&table->metrics);
    const char *events = draft_add(index, table->events);
    const char *metrics = draft_add(index, table->metrics);
    *ARENA_PUSH(importer->arena, importer->tables.items, importer->tables.count) = (struct record){
        {name, architecture, events, metrics, arena_strdup(importer->arena, entry_units(table))}};
}

static bool import_cpu(struct importer *importer, const char *folder, const char *architecture,
                       json_t *standard)
{
    struct arena scratch = {0};
    struct table_contents table = {&scratch, standard, .is_x86 = text_same(architecture, "x86")};
    bool is_read = read_folder(folder, entry_import, &table, importer->error);
    if (is_read) {
        add_table(importer, basename(folder), architecture, &table);
        importer->import->cpus++;
        importer->import->events += table.events.count;
        importer->import->metrics += table.metrics.count;
    }
    arena_release(&scratch);
    return is_read && draft_has_room(&importer->import->index, importer->error);
}

/* They are in MAKER/CHIP/sys, and in no mapfile. */
static bool import_system_pmus(struct importer *importer, const char *folder, unsigned depth)
{
    struct strings names = {0};
    folder_list(importer->arena, folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = arena_printf(importer->arena, "%s/%s", folder, names.items[i]);
        if (text_same(names.items[i], "sys")
                ? !read_folder(path, entry_import, &importer->system, importer->error)
                : depth > 0 && !import_system_pmus(importer, path, depth - 1))
            return false;
    }
    return true;
}

static bool import_architecture(struct importer *importer, const char *root,
                                const char *architecture)
{
    struct arena *arena = importer->arena;
    const char *folder = arena_printf(arena, "%s/%s", root, architecture);
    const char *mapfile = arena_printf(arena, "%s/mapfile.csv", folder);
    /* nds32 has tables, but Linux no longer runs on it. */
    if (access(mapfile, F_OK) != 0 || text_same(architecture, "nds32"))
        return true;
    struct strings cpus = {0};
    struct table_contents *system = &importer->system;
    system->standard = json_object();
    bool is_read =
        mapfile_read(arena, mapfile, architecture, &importer->map, &cpus, importer->error) &&
        read_folder(folder, take_standard, system, importer->error) &&
        import_system_pmus(importer, folder, 2);
    for (size_t i = 0; is_read && i < cpus.count; i++) {
        const char *path = arena_printf(arena, "%s/%s", folder, cpus.items[i]);
        if (access(path, F_OK) == 0)
            is_read = import_cpu(importer, path, architecture, system->standard);
        else
            notes_add(&importer->import->notes,
                      "skipped %s/%s, which its mapfile names but which is not there", architecture,
                      cpus.items[i]);
    }
    json_decref(system->standard);
    return is_read;
}

static bool has_mapfile(struct arena *arena, const char *root)
{
    struct strings names = {0};
    folder_list(arena, root, &names);
    for (size_t i = 0; i < names.count; i++)
        if (access(arena_printf(arena, "%s/%s/mapfile.csv", root, names.items[i]), F_OK) == 0)
            return true;
    return false;
}

static const char *find_root(struct arena *arena, const char *path, struct error *error)
{
    static const char *const below[] = {"/tools/perf/pmu-events/arch", "/perf/pmu-events/arch",
                                        "/pmu-events/arch", "/arch", ""};
    for (size_t i = 0; i < COUNT_OF(below); i++) {
        const char *root = arena_printf(arena, "%s%s", path, below[i]);
        if (has_mapfile(arena, root))
            return root;
    }
    struct stat status;
    if (stat(path, &status) != 0)
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    else
        error_set(error,
                  S_ISDIR(status.st_mode) ? "%s has no tables: no ARCH/mapfile.csv is in it"
                                          : "%s is not a folder",
                  path);
    error_remedy(error, "give an unpacked Linux source tree, or its tools/perf/pmu-events folder");
    return NULL;
}

bool import_tables(struct arena *arena, const char *path, struct import *import,
                   struct error *error)
{
    *import = (struct import){.index.arena = arena, .notes.arena = arena};
    struct importer importer = {arena, import, .system.arena = arena, .error = error};
    json_set_alloc_funcs(memory_allocate, free);
    const char *root = find_root(arena, path, error);
    struct strings architectures = {0};
    if (!root)
        return false;
    folder_list(arena, root, &architectures);
    for (size_t i = 0; i < architectures.count; i++)
        if (!import_architecture(&importer, root, architectures.items[i]))
            return false;
    if (import->events == 0)
        return error_set(error, "the tables in %s have no events", root);
    import->system_entries = importer.system.events.count + importer.system.metrics.count;
    add_table(&importer, SYSTEM_TABLE, "arm64", &importer.system);
    records_sort(&importer.tables);
    records_sort(&importer.map.x86_cpus);
    struct record lists = {0};
    lists.fields[ROOT_TABLES] = draft_add(&import->index, importer.tables);
    lists.fields[ROOT_X86_CPUS] = draft_add(&import->index, importer.map.x86_cpus);
    lists.fields[ROOT_PATTERNS] = draft_add(&import->index, importer.map.patterns);
    draft_finish(&import->index, &lists);
    return draft_has_room(&import->index, error);
}
