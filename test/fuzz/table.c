/* The input is read as a table's JSON, and as a mapfile. */
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/import/entry.h"
#include "pfcount/import/mapfile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_entries(struct arena *arena, const json_t *root)
{
    struct error error;
    struct table_contents table = {arena, .is_x86 = json_array_size(root) % 2};
    for (size_t i = 0; i < json_array_size(root); i++)
        if (!entry_import(&table, json_array_get(root, i), &error))
            return;
    records_sort(&table.events);
    draft_add(&(struct draft){.arena = arena}, table.events);
    entry_units(&table);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    json_t *root = json_loadb((const char *)data, size, 0, NULL);
    read_entries(&arena, root);
    json_decref(root);
    int fd = memfd_create("mapfile", MFD_CLOEXEC);
    file_write_all(fd, data, size);
    mapfile_read(&arena, arena_printf(&arena, "/dev/fd/%d", fd), size % 2 ? "x86" : "arm64",
                 &(struct cpu_map){0}, &(struct strings){0}, &(struct error){0});
    close(fd);
    arena_release(&arena);
    return 0;
}
