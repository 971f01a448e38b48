#include "pfcount/symbols/functions.h"
#include "pfcount/symbols/rust_name.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct gathering {
    struct arena *arena;
    struct elf_symbol *symbols;
    size_t count;
};

bool offset_in_file(const struct elf_file *file, uint64_t address, uint64_t *offset)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
            *offset = address - segment.p_vaddr + segment.p_offset;
            return true;
        }
    }
    return false;
}

static uint64_t rest_of_section(const struct elf_file *file, uint64_t address)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
            address - header.sh_addr < header.sh_size)
            return header.sh_addr + header.sh_size - address;
    return 0;
}

/* A name that begins with $ tells arm64's code from its data. */
static void gather(void *context, const struct elf_symbol *symbol)
{
    struct gathering *gathering = context;
    if (symbol->defined && (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC) &&
        symbol->name[0] != '\0' && symbol->name[0] != '$')
        *ARENA_PUSH(gathering->arena, gathering->symbols, gathering->count) = *symbol;
}

/* Of the names at one address, the one that a programmer would call comes first. */
static int by_address_and_plainness(const void *left, const void *right)
{
    const struct elf_symbol *a = left;
    const struct elf_symbol *b = right;
    int order = ORDER_OF(a->address, b->address);
    order = order ? order : ORDER_OF(a->size == 0, b->size == 0);
    order = order ? order : ORDER_OF(a->superseded, b->superseded);
    order = order ? order : ORDER_OF(strspn(a->name, "_"), strspn(b->name, "_"));
    order = order ? order : ORDER_OF(strlen(a->name), strlen(b->name));
    return order ? order : strcmp(a->name, b->name);
}

/* nm leaves out what LLVM adds to a Rust name, but older demanglers give up over it. */
static size_t name_length(const char *name)
{
    const char *suffix = strstr(name, ".llvm.");
    return suffix && name_is_rust(name) ? (size_t)(suffix - name) : strcspn(name, "@");
}

/* A label without a size reaches to the next symbol, unless it is inside a function. */
struct file_functions functions_of_file(struct arena *arena, const struct elf_file *file)
{
    struct arena scratch = {0};
    struct gathering all = {.arena = &scratch};
    struct file_functions functions = {0};
    elf_file_visit(file, gather, &all);
    if (all.count > 0)
        qsort(all.symbols, all.count, sizeof *all.symbols, by_address_and_plainness);
    uint64_t sized_end = 0;
    for (size_t i = 0; i < all.count; i++) {
        const struct elf_symbol *symbol = &all.symbols[i];
        uint64_t offset = 0;
        if ((i > 0 && symbol->address == symbol[-1].address) || symbol->address < sized_end ||
            !offset_in_file(file, symbol->address, &offset))
            continue;
        struct file_function *last = functions.count ? &functions.items[functions.count - 1] : NULL;
        if (last)
            last->size = MIN(last->size, offset - last->offset);
        sized_end = symbol->address + symbol->size;
        *ARENA_PUSH(arena, functions.items, functions.count) = (struct file_function){
            arena_strndup(arena, symbol->name, name_length(symbol->name)), offset,
            symbol->size > 0 ? symbol->size : rest_of_section(file, symbol->address)};
    }
    arena_release(&scratch);
    return functions;
}
