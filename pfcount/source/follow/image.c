#include "pfcount/source/follow/image.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <linux/hw_breakpoint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pfcount/source/follow/mappings.h"
#include "pfcount/source/follow/module.h"
#include "pfcount/symbols/elf_file.h"

enum {
    MAX_LIBRARIES = 1 << 16, /* Ends the walk of a list that the program has corrupted. */
    MAX_AUXILIARY_ENTRIES = 128,
};

static size_t image_bytes(const struct landmarks *landmarks)
{
    return sizeof(struct image) + landmarks->count * sizeof(struct location);
}

struct image *image_new(const struct landmarks *landmarks, const struct image *parent)
{
    struct image *image = memory_checked(calloc(1, image_bytes(landmarks)));
    if (!parent)
        return image;
    memcpy(image, parent, image_bytes(landmarks));
    size_t size = parent->module_count * sizeof *parent->modules;
    image->modules = size ? memcpy(memory_checked(malloc(size)), parent->modules, size) : NULL;
    return image;
}

void image_clear(struct image *image, const struct landmarks *landmarks)
{
    free(image->modules);
    memset(image, 0, image_bytes(landmarks));
}

void image_free(struct image *image)
{
    if (image)
        free(image->modules);
    free(image);
}

static uint64_t auxiliary_value(pid_t task, unsigned long type)
{
    char path[sizeof "/proc/2147483647/auxv"];
    snprintf(path, sizeof path, "/proc/%d/auxv", task);
    unsigned long entries[MAX_AUXILIARY_ENTRIES][2] = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    bool was_read = read(fd, entries, sizeof entries) > 0;
    close(fd);
    for (size_t i = 0; was_read && i < MAX_AUXILIARY_ENTRIES; i++)
        if (entries[i][0] == type)
            return entries[i][1];
    return 0;
}

const char *image_program_name(struct arena *arena, pid_t task)
{
    struct module program = {.task = task};
    uint64_t address = auxiliary_value(task, AT_EXECFN);
    if (!address || !task_read_memory(task, address, program.path, PATH_MAX))
        module_name_program(&program);
    return arena_strdup(arena, program.path);
}

uint64_t watched_length(const struct symbol *variable)
{
    uint64_t length = HW_BREAKPOINT_LEN_8;
    while (variable->address % length != 0 || (variable->size > 0 && length > variable->size))
        length /= 2;
    return length;
}

bool image_aim(const struct image *image, const struct landmarks *landmarks,
               const struct event *event, struct encoding *encoding)
{
    const struct location *location = &image->locations[landmarks_index_of(landmarks, event)];
    encoding->config1 = location->entries->address;
    if (encoding->breakpoint_type != HW_BREAKPOINT_X && event->has_symbols_length)
        encoding->config2 = watched_length(location->entries);
    return location->count > 0;
}

static bool needs_loader(const struct image *image, const struct landmarks *landmarks)
{
    for (size_t i = 0; i < landmarks->count; i++)
        if (landmarks->items[i].is_watched && !image->locations[i].lasting)
            return true;
    return false;
}

static uint64_t load_address(pid_t task, unsigned long type, struct error *error)
{
    errno = ENODATA;
    uint64_t address = auxiliary_value(task, type);
    if (!address)
        error_set(error, "cannot read /proc/%d/auxv: %s", task, strerror(errno));
    return address;
}

static uint64_t find_loader_hook(struct arena *arena, pid_t task, const char *interpreter,
                                 struct error *error)
{
    struct module loader = {.task = task};
    module_name_library(&loader, interpreter);
    struct symbol_query query = symbol_query_parse(arena, "_dl_debug_state", SYMBOL_CODE);
    struct symbol_match match;
    if (symbol_find(arena, loader.path, &query, &match, error) != SYMBOL_FOUND)
        return 0;
    uint64_t base = load_address(task, AT_BASE, error);
    return base ? base + match.items->address : 0;
}

bool image_is_privileged(pid_t task)
{
    return auxiliary_value(task, AT_SECURE) || !auxiliary_value(task, AT_ENTRY);
}

static bool read_program(struct arena *arena, struct module *program, struct elf_linkage *linkage,
                         struct error *error)
{
    struct elf_file file;
    module_name_program(program);
    if (elf_file_open(&file, program->path)) {
        *linkage = elf_file_linkage(arena, &file);
        elf_file_close(&file);
        return true;
    }
    if (file.open_errno)
        return error_set(error, "cannot read a program that is counted: %s",
                         strerror(file.open_errno));
    return error_set(error, "%s is not a %zu-bit program", program->path,
                     CHAR_BIT * sizeof(void *));
}

static bool locate_in_program(struct image *image, struct landmarks *landmarks,
                              struct module *program, uint64_t entry, struct error *error)
{
    uint64_t loaded_entry = load_address(program->task, AT_ENTRY, error);
    program->bias = loaded_entry - entry;
    for (size_t i = 0; loaded_entry && i < landmarks->count; i++) {
        struct location *location = &image->locations[i];
        if (landmarks->items[i].is_watched)
            *location = module_locate(program, landmarks, &landmarks->items[i]);
        location->lasting = location->is_in_program = location->count > 0;
    }
    return loaded_entry != 0;
}

bool image_load(struct image *image, struct landmarks *landmarks, pid_t task, struct error *error)
{
    struct module program = {.task = task};
    struct arena scratch = {0};
    struct elf_linkage linkage = {0};
    if (!read_program(&scratch, &program, &linkage, error))
        return false;
    bool placed = locate_in_program(image, landmarks, &program, linkage.entry, error);
    if (placed && linkage.interpreter && needs_loader(image, landmarks)) {
        image->debug_slot = program.bias + linkage.debug_slot;
        error_set(error, "its loader keeps no list of them");
        image->loader_hook = find_loader_hook(&scratch, task, linkage.interpreter, error);
        placed = linkage.debug_slot && image->loader_hook;
    }
    arena_release(&scratch);
    return placed ||
           error_context(error, "cannot tell where %s and its libraries are loaded", program.path);
}

static void miss_copy(struct landmarks *landmarks, struct landmark *landmark,
                      const struct module *module)
{
    landmark->flaw = "a copy of it was not watched";
    notes_add(landmarks->notes, "'%s' has another copy, in %s, which was not watched",
              landmark->query.typed, module->path);
}

/*
 * Of the libraries that a program starts with, the first definition wins, as it does for the
 * program itself. Each that dlopen brings has callers of its own.
 */
static bool search_module(struct image *image, struct landmarks *landmarks, size_t index,
                          const struct module *module, bool is_too_late)
{
    struct landmark *landmark = &landmarks->items[index];
    struct location *location = &image->locations[index];
    if (!landmark->is_watched || location->is_in_program || (location->count && !image->started))
        return false;
    const char *problem = landmark->problem;
    struct location more = module_locate(module, landmarks, landmark);
    if (location->lasting && (more.count == 0 || more.entries->size != location->entries->size)) {
        landmark->problem = problem;
        return false;
    }
    if (more.count > 0 &&
        (is_too_late || location->count + more.count > (landmark->event ? 1 : MAX_ENTRIES))) {
        miss_copy(landmarks, landmark, module);
        return false;
    }
    for (size_t i = 0; i < more.count; i++, location->count++) {
        location->entries[location->count] = more.entries[i];
        location->owners[location->count] = more.owners[i];
    }
    location->lasting |= more.count > 0 && !image->started;
    return more.count > 0;
}

static int by_value(const void *left, const void *right)
{
    return ORDER_OF(*(const uint64_t *)left, *(const uint64_t *)right);
}

static bool has_module(const struct image *image, uint64_t id)
{
    return image->module_count > 0 &&
           bsearch(&id, image->modules, image->module_count, sizeof id, by_value);
}

struct links {
    struct link_map *items;
    size_t count;
};

/* From version 2 on, each namespace's list points to the next. False while any is changing. */
static bool read_links(struct arena *arena, const struct image *image, pid_t task,
                       struct links *links)
{
    struct {
        struct r_debug debug;
        uintptr_t next;
    } space = {0};
    if (!task_read_memory(task, image->debug_slot, &space.next, sizeof space.next))
        return false;
    for (size_t spaces = 0; space.next && spaces < MAX_LIBRARIES; spaces++) {
        if (!task_read_memory(task, space.next, &space, sizeof space) ||
            space.debug.r_state != RT_CONSISTENT)
            return false;
        struct link_map link = {.l_next = space.debug.r_map};
        while (links->count < MAX_LIBRARIES && link.l_next &&
               task_read_memory(task, (uintptr_t)link.l_next, &link, sizeof link))
            *ARENA_PUSH(arena, links->items, links->count) = link;
        space.next = space.debug.r_version >= 2 ? space.next : 0;
    }
    return links->count > 0;
}

/* A module is searched once, when it is new: its name may mean another file later. */
static bool search_link(struct image *image, struct landmarks *landmarks, pid_t task,
                        const struct link_map *link, bool is_too_late)
{
    char name[PATH_MAX] = "";
    struct module module = {task, .bias = link->l_addr, .id = (uintptr_t)link->l_ld,
                            .is_relocated = !image->started};
    if (has_module(image, module.id))
        return false;
    task_read_memory(task, (uintptr_t)link->l_name, name, sizeof name - 1);
    if (!link->l_prev && !image->started)
        module_name_program(&module);
    else if (strchr(name, '/'))
        module_name_library(&module, name);
    else
        return false;
    bool changed = false;
    for (size_t i = 0; i < landmarks->count; i++)
        changed |= search_module(image, landmarks, i, &module, is_too_late);
    return changed;
}

static bool drop_unloaded(const struct image *image, struct location *location)
{
    size_t known = location->count;
    location->count = 0;
    for (size_t i = 0; i < known; i++) {
        if (!location->is_in_program && !has_module(image, location->owners[i]))
            continue;
        location->entries[location->count] = location->entries[i];
        location->owners[location->count++] = location->owners[i];
    }
    return location->count < known;
}

static bool follow_loader(struct image *image, struct landmarks *landmarks, pid_t task,
                          bool is_too_late)
{
    struct arena scratch = {0};
    struct links links = {0};
    bool changed = false;
    if (read_links(&scratch, image, task, &links)) {
        uint64_t *modules = memory_checked(calloc(links.count, sizeof *modules));
        for (size_t i = 0; i < links.count; i++) {
            changed |= search_link(image, landmarks, task, &links.items[i], is_too_late);
            modules[i] = (uintptr_t)links.items[i].l_ld;
        }
        qsort(modules, links.count, sizeof *modules, by_value);
        free(image->modules);
        image->modules = modules;
        image->module_count = links.count;
        image->started = true;
        for (size_t i = 0; i < landmarks->count; i++)
            changed |= drop_unloaded(image, &image->locations[i]);
    }
    arena_release(&scratch);
    return changed;
}

bool image_refresh(struct image *image, struct landmarks *landmarks, pid_t task)
{
    bool changed = follow_loader(image, landmarks, task, false);
    if (image->started && !needs_loader(image, landmarks))
        image->loader_hook = 0;
    return changed;
}

void image_check_copies(struct image *image, struct landmarks *landmarks, pid_t task)
{
    if (image->debug_slot && image->started && !image->loader_hook)
        follow_loader(image, landmarks, task, true);
}

/* Only root can read a file that has been deleted or replaced since it was mapped. */
static bool name_mapping(struct module *module, const struct mapping *mapping)
{
    struct elf_file file;
    module_name_library(module, mapping->name);
    if (access(module->path, F_OK) != 0)
        snprintf(module->path, sizeof module->path, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64,
                 module->task, mapping->start, mapping->end);
    if (!elf_file_open(&file, module->path))
        return file.open_errno && strstr(mapping->name, ".so");
    module->bias = elf_file_bias(&file, mapping->start, mapping->offset);
    elf_file_close(&file);
    return true;
}

bool image_attach(struct image *image, struct landmarks *landmarks, pid_t process,
                  struct error *error)
{
    struct module module = {process, .is_relocated = true};
    struct arena scratch = {0};
    struct elf_linkage linkage = {0};
    if (!read_program(&scratch, &module, &linkage, error))
        return false;
    bool is_placed = locate_in_program(image, landmarks, &module, linkage.entry, error);
    struct mappings mappings = mappings_read(&scratch, process);
    const struct mapping *program = mappings_find(mappings, module.bias + linkage.entry);
    const char *last = "";
    image->started = true;
    image->stack_mark = auxiliary_value(process, AT_RANDOM);
    for (size_t i = 0; is_placed && program && i < mappings.count; i++) {
        const struct mapping *mapping = &mappings.items[i];
        if (!mapping->is_code || mapping->name[0] != '/' || strcmp(mapping->name, last) == 0 ||
            strcmp(mapping->name, program->name) == 0 || !name_mapping(&module, mapping))
            continue;
        last = mapping->name;
        for (size_t j = 0; j < landmarks->count; j++)
            if (!landmark_is_private_to_loader(&landmarks->items[j], mapping->name))
                search_module(image, landmarks, j, &module, false);
    }
    arena_release(&scratch);
    return is_placed;
}

void image_check_attached(const struct image *image, struct landmarks *landmarks, pid_t process)
{
    struct image *now = image_new(landmarks, NULL);
    struct error unused;
    if (image->stack_mark && image->stack_mark == auxiliary_value(process, AT_RANDOM) &&
        image_attach(now, landmarks, process, &unused) &&
        image->stack_mark == auxiliary_value(process, AT_RANDOM)) {
        for (size_t i = 0; i < landmarks->count; i++)
            if (memcmp(now->locations[i].entries, image->locations[i].entries,
                       sizeof now->locations[i].entries) != 0)
                landmarks->items[i].flaw = "a library that has it was loaded or unloaded";
    }
    image_free(now);
}
