#include "pfcount/symbols/elf_file.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    NATIVE_CLASS = sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32,
    VERSION_HIDDEN = 0x8000,
    MAX_BUILD_ID_BYTES = 64,
};

#ifdef LIBELF_LACKS_TREES
/*
 * The archive of elfutils 0.192 calls these and has neither. Its one tree starts zeroed, and only
 * elf_getdata_rawchunk, which would not link, puts anything in it.
 */
void eu_search_tree_init(void *tree);
void eu_search_tree_fini(void *tree, void (*free_node)(void *));

void eu_search_tree_init(void *tree)
{
    (void)tree;
}

void eu_search_tree_fini(void *tree, void (*free_node)(void *))
{
    (void)tree;
    (void)free_node;
}
#endif

static Elf *map_elf(const char *path, int *open_errno)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    *open_errno = fd < 0 ? errno : 0;
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (elf && (gelf_getclass(elf) != NATIVE_CLASS || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    close(fd);
    return elf;
}

struct section {
    Elf *elf;
    Elf_Scn *handle;
    GElf_Shdr header;
    Elf_Data *data;
};

/* Moves on to the next section of this type; start with only `elf` set. */
static bool next_section(struct section *section, unsigned type)
{
    while ((section->handle = elf_nextscn(section->elf, section->handle)))
        if (gelf_getshdr(section->handle, &section->header) && section->header.sh_type == type &&
            (section->data = elf_getdata(section->handle, NULL)))
            return true;
    section->data = NULL;
    return false;
}

static struct section first_section(Elf *elf, unsigned type)
{
    struct section section = {.elf = elf};
    next_section(&section, type);
    return section;
}

static const char *section_string(const struct section *section, size_t offset)
{
    const char *text = elf_strptr(section->elf, section->header.sh_link, offset);
    return text ? text : "";
}

static Elf *map_by_build_id(const unsigned char *id, size_t size)
{
    char hex[2 * MAX_BUILD_ID_BYTES + 1] = "";
    for (size_t i = 0; i < size && i < MAX_BUILD_ID_BYTES; i++)
        snprintf(hex + 2 * i, 3, "%02x", id[i]);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/usr/lib/debug/.build-id/%.2s/%s.debug", hex, hex + 2);
    int open_errno = 0;
    return map_elf(path, &open_errno);
}

static Elf *map_debug_file(Elf *elf)
{
    for (struct section notes = {.elf = elf}; next_section(&notes, SHT_NOTE);) {
        GElf_Nhdr note;
        size_t name = 0;
        size_t id = 0;
        for (size_t at = 0; (at = gelf_getnote(notes.data, at, &note, &name, &id));)
            if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU)
                return map_by_build_id((unsigned char *)notes.data->d_buf + id, note.n_descsz);
    }
    return NULL;
}

bool elf_file_open(struct elf_file *file, const char *path)
{
    *file = (struct elf_file){0};
    file->elf = map_elf(path, &file->open_errno);
    if (file->elf && !first_section(file->elf, SHT_SYMTAB).data)
        file->debug = map_debug_file(file->elf);
    return file->elf != NULL;
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->debug);
    elf_end(file->elf);
}

static const char *version_name(const struct section *definitions, unsigned index)
{
    GElf_Verdef version;
    GElf_Verdaux name;
    for (size_t at = 0; at < INT_MAX && gelf_getverdef(definitions->data, (int)at, &version);
         at += version.vd_next) {
        if (version.vd_ndx == index &&
            gelf_getverdaux(definitions->data, (int)(at + version.vd_aux), &name))
            return section_string(definitions, name.vda_name);
        if (version.vd_next == 0)
            break;
    }
    return NULL;
}

struct symtab {
    struct section symbols, versions, definitions;
};

static void read_version(const struct symtab *symtab, int index, struct elf_symbol *symbol)
{
    GElf_Versym version = 0;
    const char *suffix = strrchr(symbol->name, '@');
    if (suffix && suffix != symbol->name) {
        symbol->version = suffix + 1;
        symbol->superseded = suffix[-1] != '@';
    } else if (gelf_getversym(symtab->versions.data, index, &version)) {
        symbol->version = version_name(&symtab->definitions, version & (VERSION_HIDDEN - 1));
        symbol->superseded = version & VERSION_HIDDEN;
    }
}

/* Assembly code often leaves its labels without a type. */
static unsigned symbol_type(Elf *elf, const GElf_Sym *raw)
{
    GElf_Shdr header;
    bool is_label = GELF_ST_TYPE(raw->st_info) == STT_NOTYPE &&
                    gelf_getshdr(elf_getscn(elf, raw->st_shndx), &header) &&
                    (header.sh_flags & SHF_EXECINSTR);
    return is_label ? STT_FUNC : GELF_ST_TYPE(raw->st_info);
}

static void visit_symtab(const struct symtab *symtab, elf_symbol_visitor *visit, void *context)
{
    const char *source = "";
    GElf_Sym raw;
    for (int i = 1; gelf_getsym(symtab->symbols.data, i, &raw); i++) {
        struct elf_symbol symbol = {
            .name = section_string(&symtab->symbols, raw.st_name),
            .source = GELF_ST_BIND(raw.st_info) == STB_LOCAL && *source ? source : NULL,
            .address = raw.st_value,
            .size = raw.st_size,
            .type = symbol_type(symtab->symbols.elf, &raw),
            .defined = raw.st_shndx != SHN_UNDEF,
        };
        if (symbol.type == STT_FILE) {
            source = basename(symbol.name);
        } else if (*symbol.name && raw.st_shndx != SHN_ABS) {
            read_version(symtab, i, &symbol);
            visit(context, &symbol);
        }
    }
}

void elf_file_visit(const struct elf_file *file, elf_symbol_visitor *visit, void *context)
{
    struct symtab dynamic = {first_section(file->elf, SHT_DYNSYM),
                             first_section(file->elf, SHT_GNU_versym),
                             first_section(file->elf, SHT_GNU_verdef)};
    struct symtab full = {.symbols =
                              first_section(file->debug ? file->debug : file->elf, SHT_SYMTAB)};
    visit_symtab(&dynamic, visit, context);
    visit_symtab(&full, visit, context);
}

bool elf_file_maps(const struct elf_file *file, uint64_t address, unsigned flags)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & flags) == flags &&
            address - segment.p_vaddr < segment.p_memsz)
            return true;
    return false;
}

uint64_t elf_file_bias(const struct elf_file *file, uint64_t start, uint64_t offset)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
            offset < segment.p_offset + segment.p_filesz)
            return start - offset + segment.p_offset - segment.p_vaddr;
    return start - offset;
}

uint64_t elf_file_indirect_slot(const struct elf_file *file, uint64_t resolver)
{
    for (struct section section = {.elf = file->elf}; next_section(&section, SHT_RELA);) {
        GElf_Rela relocation;
        for (int i = 0; gelf_getrela(section.data, i, &relocation); i++) {
            uint64_t type = GELF_R_TYPE(relocation.r_info);
            if ((type == R_X86_64_IRELATIVE || type == R_AARCH64_IRELATIVE) &&
                (uint64_t)relocation.r_addend == resolver)
                return relocation.r_offset;
        }
    }
    return 0;
}

static const char *read_interpreter(struct arena *arena, Elf *elf)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    GElf_Phdr segment;
    for (int i = 0; bytes && gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP && segment.p_offset < size &&
            segment.p_filesz <= size - segment.p_offset)
            return arena_strndup(arena, bytes + segment.p_offset, segment.p_filesz);
    return NULL;
}

struct elf_linkage elf_file_linkage(struct arena *arena, const struct elf_file *file)
{
    GElf_Ehdr header;
    struct elf_linkage linkage = {.entry = gelf_getehdr(file->elf, &header) ? header.e_entry : 0,
                                  .interpreter = read_interpreter(arena, file->elf)};
    struct section dynamic = first_section(file->elf, SHT_DYNAMIC);
    GElf_Dyn tag;
    for (int i = 0; gelf_getdyn(dynamic.data, i, &tag) && tag.d_tag != DT_NULL; i++) {
        if (tag.d_tag == DT_NEEDED)
            strings_add(arena, &linkage.needed,
                        arena_strdup(arena, section_string(&dynamic, tag.d_un.d_val)));
        else if (tag.d_tag == DT_RUNPATH || tag.d_tag == DT_RPATH)
            linkage.search_path = arena_strdup(arena, section_string(&dynamic, tag.d_un.d_val));
        else if (tag.d_tag == DT_DEBUG)
            linkage.debug_slot = dynamic.header.sh_addr + (2 * (size_t)i + 1) * sizeof(void *);
    }
    return linkage;
}
