#include "pfcount/source/follow/image.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "pfcount/symbols/elf_file.h"

enum {
    MAX_LIBRARIES = 1 << 16, /* Ends the walk of a list that the program has corrupted. */
    MAX_AUXILIARY_ENTRIES = 128,
};

/* A file in memory. */
struct module {
    char path[PATH_MAX + sizeof "/proc/2147483647/root/"];
    uint64_t bias;
};

static size_t image_bytes(const struct landmarks *landmarks)
{
    return sizeof(struct image) + landmarks->count * sizeof(struct location);
}

struct image *image_new(const struct landmarks *landmarks, const struct image *parent)
{
    struct image *image = memory_checked(calloc(1, image_bytes(landmarks)));
    return parent ? memcpy(image, parent, image_bytes(landmarks)) : image;
}

static bool read_memory(pid_t task, uint64_t address, void *buffer, size_t size)
{
    struct iovec local = {buffer, size};
    struct iovec remote = {(void *)(uintptr_t)address, size};
    return process_vm_readv(task, &local, 1, &remote, 1, 0) > 0;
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

/* Messages and FILE: need the plain name, but the task may have a root or folder of its own. */
static void prefer_plain_name(struct module *module, const char *name)
{
    struct stat exact;
    struct stat plain;
    if (stat(module->path, &exact) == 0 && stat(name, &plain) == 0 &&
        exact.st_dev == plain.st_dev && exact.st_ino == plain.st_ino)
        snprintf(module->path, sizeof module->path, "%s", name);
}

static void name_library(struct module *module, pid_t task, const char *name)
{
    snprintf(module->path, sizeof module->path, "/proc/%d/%s/%s", task,
             name[0] == '/' ? "root" : "cwd", name);
    prefer_plain_name(module, name);
}

static void name_program(struct module *module, pid_t task)
{
    char name[PATH_MAX] = "";
    snprintf(module->path, sizeof module->path, "/proc/%d/exe", task);
    if (readlink(module->path, name, sizeof name - 1) > 0)
        prefer_plain_name(module, name);
}

/* The loader leaves its choice in a relocation, which holds code of the file once it is applied. */
static bool follow_indirection(pid_t task, const struct module *module, uint64_t resolver,
                               struct symbol *entry)
{
    struct elf_file file;
    if (!elf_file_open(&file, module->path))
        return false;
    uint64_t slot = elf_file_indirect_slot(&file, resolver);
    *entry = (struct symbol){0};
    bool chosen = slot &&
                  read_memory(task, module->bias + slot, &entry->address, sizeof entry->address) &&
                  elf_file_maps(&file, entry->address - module->bias, PF_X);
    elf_file_close(&file);
    return chosen;
}

/* `relocated` says that the loader has chosen the code of the module's indirect functions. */
static void locate(struct location *location, struct landmarks *landmarks,
                   struct landmark *landmark, pid_t task, const struct module *module,
                   bool relocated)
{
    const struct symbol_match *match = landmarks_find(landmarks, landmark, module->path);
    if (!match)
        return;
    if (match->indirect && !(relocated && follow_indirection(task, module, match->items->address,
                                                             location->entries))) {
        landmark->problem = arena_printf(
            landmarks->arena,
            "'%s' is an indirect function (IFUNC), and pfcount cannot tell which code it picks; "
            "name that code instead",
            landmark->query.typed);
        return;
    }
    if (match->indirect)
        landmark->problem = NULL;
    location->count = landmark->event ? 1 : match->count;
    for (size_t i = 0; i < location->count && !match->indirect; i++)
        location->entries[i] = (struct symbol){.address = module->bias + match->items[i].address,
                                               .size = match->items[i].size};
    landmark->found = true;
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
    struct module loader;
    name_library(&loader, task, interpreter);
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

static bool explain_unreadable(const char *path, int open_errno, struct error *error)
{
    if (open_errno)
        return error_set(error, "cannot read a program that the command ran: %s",
                         strerror(open_errno));
    return error_set(error, "%s is not a %zu-bit program", path, CHAR_BIT * sizeof(void *));
}

static bool locate_in_program(struct image *image, struct landmarks *landmarks, pid_t task,
                              struct module *program, uint64_t entry, struct error *error)
{
    uint64_t loaded_entry = load_address(task, AT_ENTRY, error);
    program->bias = loaded_entry - entry;
    for (size_t i = 0; loaded_entry && i < landmarks->count; i++) {
        struct location *location = &image->locations[i];
        if (landmarks->items[i].is_watched)
            locate(location, landmarks, &landmarks->items[i], task, program, false);
        location->lasting = location->count > 0;
    }
    return loaded_entry != 0;
}

bool image_load(struct image *image, struct landmarks *landmarks, pid_t task, struct error *error)
{
    memset(image, 0, image_bytes(landmarks));
    struct module program;
    name_program(&program, task);
    struct elf_file file;
    if (!elf_file_open(&file, program.path))
        return explain_unreadable(program.path, file.open_errno, error);
    struct arena scratch = {0};
    struct elf_linkage linkage = elf_file_linkage(&scratch, &file);
    elf_file_close(&file);
    bool placed = locate_in_program(image, landmarks, task, &program, linkage.entry, error);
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

/* The first definition in the loader's list wins, as it does for the program itself. */
static struct location search_modules(const struct image *image, struct landmarks *landmarks,
                                      struct landmark *landmark, pid_t task, struct link_map *first)
{
    struct location location = {0};
    struct link_map link = {.l_next = first};
    for (size_t i = 0; i < MAX_LIBRARIES && location.count == 0 && link.l_next &&
                       read_memory(task, (uintptr_t)link.l_next, &link, sizeof link);
         i++) {
        char name[PATH_MAX] = "";
        struct module module = {.bias = link.l_addr};
        read_memory(task, (uintptr_t)link.l_name, name, sizeof name - 1);
        if (i == 0)
            name_program(&module, task);
        else
            name_library(&module, task, name);
        locate(&location, landmarks, landmark, task, &module, !image->started);
    }
    location.lasting = location.count > 0 && !image->started;
    return location;
}

bool image_refresh(struct image *image, struct landmarks *landmarks, pid_t task)
{
    uintptr_t address = 0;
    struct r_debug debug;
    if (!read_memory(task, image->debug_slot, &address, sizeof address) ||
        !read_memory(task, address, &debug, sizeof debug) || debug.r_state != RT_CONSISTENT)
        return false;
    bool changed = false;
    for (size_t i = 0; i < landmarks->count; i++) {
        struct location *location = &image->locations[i];
        if (!landmarks->items[i].is_watched || location->lasting)
            continue;
        uint64_t earlier = location->entries->address;
        *location = search_modules(image, landmarks, &landmarks->items[i], task, debug.r_map);
        changed |= location->entries->address != earlier;
    }
    image->started = true;
    if (!needs_loader(image, landmarks))
        image->loader_hook = 0;
    return changed;
}
