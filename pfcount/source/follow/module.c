#include "pfcount/source/follow/module.h"

#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "pfcount/symbols/elf_file.h"
#include "pfcount/symbols/names.h"

bool task_read_memory(pid_t task, uint64_t address, void *buffer, size_t size)
{
    struct iovec local = {buffer, size};
    struct iovec remote = {(void *)(uintptr_t)address, size};
    return process_vm_readv(task, &local, 1, &remote, 1, 0) > 0;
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

void module_name_library(struct module *module, const char *name)
{
    static const char self[] = "/proc/self/";
    bool is_own = strncmp(name, self, sizeof self - 1) == 0;
    snprintf(module->path, sizeof module->path, "/proc/%d/%s%s", module->task,
             is_own           ? ""
             : name[0] == '/' ? "root/"
                              : "cwd/",
             is_own ? name + sizeof self - 1 : name);
    prefer_plain_name(module, name);
}

void module_name_program(struct module *module)
{
    char name[PATH_MAX] = "";
    snprintf(module->path, sizeof module->path, "/proc/%d/exe", module->task);
    if (readlink(module->path, name, sizeof name - 1) > 0)
        prefer_plain_name(module, name);
}

struct indirection {
    const struct module *module;
    struct elf_file file;
    struct arena *arena;
    const char *name;
    uint64_t chosen;
    struct strings sharers;
};

/* The loader leaves its choice in a relocation, which holds code of the file once it is applied. */
static uint64_t choice_of(const struct indirection *indirection, uint64_t resolver)
{
    const struct module *module = indirection->module;
    uint64_t slot = elf_file_indirect_slot(&indirection->file, resolver);
    uint64_t chosen = 0;
    bool is_made = slot &&
                   task_read_memory(module->task, module->bias + slot, &chosen, sizeof chosen) &&
                   elf_file_maps(&indirection->file, chosen - module->bias, PF_X);
    return is_made ? chosen : 0;
}

static void add_if_sharing(void *context, const struct elf_symbol *symbol)
{
    struct indirection *indirection = context;
    if (!symbol->defined || symbol->type != STT_GNU_IFUNC ||
        choice_of(indirection, symbol->address) != indirection->chosen ||
        names_are_aliases(indirection->arena, indirection->name, symbol->name))
        return;
    const char *name =
        name_forms(indirection->arena, arena_strdup(indirection->arena, symbol->name)).full;
    if (!strings_find(indirection->sharers, name))
        strings_add(indirection->arena, &indirection->sharers, name);
}

/* The code that an indirect function has picked, or 0. */
static uint64_t follow_indirection(const struct module *module, struct landmarks *landmarks,
                                   struct landmark *landmark, const struct symbol *resolver)
{
    struct indirection indirection = {module, .arena = landmarks->arena, .name = resolver->name};
    if (!module->is_relocated || !elf_file_open(&indirection.file, module->path))
        return 0;
    indirection.chosen = choice_of(&indirection, resolver->address);
    if (indirection.chosen && !landmark->has_sharers_known) {
        elf_file_visit(&indirection.file, add_if_sharing, &indirection);
        landmark_share_code(landmarks, landmark, indirection.sharers);
        landmark->has_sharers_known = true;
    }
    elf_file_close(&indirection.file);
    return indirection.chosen;
}

struct location module_locate(const struct module *module, struct landmarks *landmarks,
                              struct landmark *landmark)
{
    struct location location = {0};
    if (access(module->path, F_OK) != 0)
        landmark->problem = arena_printf(landmarks->arena, "cannot read the symbols of %s: %s",
                                         module->path, strerror(errno));
    const struct symbol_match *match = landmarks_find(landmarks, landmark, module->path);
    if (!match)
        return location;
    location.count = landmark->event ? 1 : match->count;
    for (size_t i = 0; i < location.count; i++) {
        location.entries[i] = (struct symbol){.address = module->bias + match->items[i].address,
                                              .size = match->items[i].size};
        location.owners[i] = module->id;
    }
    if (match->indirect) {
        uint64_t chosen = follow_indirection(module, landmarks, landmark, match->items);
        location.entries[0] = (struct symbol){.address = chosen};
        location.count = chosen != 0;
        landmark->problem =
            chosen ? NULL
                   : arena_printf(landmarks->arena,
                                  "'%s' is an indirect function (IFUNC), and pfcount cannot tell "
                                  "which code it picks; name that code instead",
                                  landmark->query.typed);
    }
    landmark->found |= location.count > 0;
    return location;
}
