/* The input serves as a symbol that a user typed, as a mangled name, and as an ELF file. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/symbols/names.h"
#include "pfcount/symbols/symbols.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    const char *text = arena_strndup(&arena, (const char *)data, size);
    name_forms(&arena, text);

    int fd = memfd_create("program", MFD_CLOEXEC);
    if (fd < 0 || !file_write_all(fd, data, size))
        abort();
    const char *path = arena_printf(&arena, "/proc/self/fd/%d", fd);
    const char *names[] = {text, "library_work", "0x1100"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct symbol_query query = symbol_query_parse(&arena, names[i], SYMBOL_CODE);
        struct symbol_match match;
        struct error error;
        symbol_find_in_program(&arena, path, &query, &match, &error);
    }
    close(fd);
    arena_release(&arena);
    return 0;
}
