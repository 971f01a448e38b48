/* All the functions of an ELF file, as stretches of it that do not overlap. */
#pragma once

#include "pfcount/symbols/elf_file.h"

struct file_function {
    const char *name; /* As in the file, less any version. */
    uint64_t offset, size;
};

struct file_functions {
    struct file_function *items; /* In order. */
    size_t count;
};

struct file_functions functions_of_file(struct arena *arena, const struct elf_file *file);

/* Where in the file the byte is that is loaded at an address; false if none is. */
bool offset_in_file(const struct elf_file *file, uint64_t address, uint64_t *offset);
