/* What the search for symbols needs of an ELF file. */
#pragma once

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/strings.h"

struct elf_file {
    Elf *elf;
    Elf *debug;     /* The separate debug file of a stripped one, or NULL. */
    int open_errno; /* 0 unless the file could not be opened at all. */
};

/* False unless `path` is a readable ELF file of this host's word size. */
bool elf_file_open(struct elf_file *file, const char *path);
void elf_file_close(struct elf_file *file);

/* Its strings last until the file is closed. */
struct elf_symbol {
    const char *name; /* In .symtab it may end in @VERSION. */
    const char *version;
    const char *source; /* The source file of a static symbol, or NULL. */
    uint64_t address, size;
    unsigned type; /* STT_FUNC also for a label in code. */
    bool defined;
    bool superseded; /* Not the default version. */
};

typedef void elf_symbol_visitor(void *context, const struct elf_symbol *symbol);
void elf_file_visit(const struct elf_file *file, elf_symbol_visitor *visit, void *context);

/* Whether a segment with all the PF_ `flags` is loaded at this address. */
bool elf_file_maps(const struct elf_file *file, uint64_t address, unsigned flags);

/* What was added to the addresses of a file whose code at `offset` is mapped at `start`. */
uint64_t elf_file_bias(const struct elf_file *file, uint64_t start, uint64_t offset);

/* The address of the word in which the loader puts what an IFUNC's resolver returns, or 0. */
uint64_t elf_file_indirect_slot(const struct elf_file *file, uint64_t resolver);

/* How a file is loaded. */
struct elf_linkage {
    uint64_t entry;
    const char *interpreter; /* May be NULL, as may `search_path`. */
    const char *search_path;
    struct strings needed;
    uint64_t debug_slot; /* Where the loader stores the address of its r_debug, or 0. */
};

struct elf_linkage elf_file_linkage(struct arena *arena, const struct elf_file *file);
