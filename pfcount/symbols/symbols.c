#include "pfcount/symbols/symbols.h"

#include <ctype.h>
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "pfcount/symbols/elf_file.h"

enum {
    MAX_CANDIDATES = 64,
    MAX_CHOICES_SHOWN = 8,
};

/* The colon after FILE, as opposed to the two of C++. */
static const char *qualifier_end(const char *typed)
{
    const char *colon = strchr(typed, ':');
    return colon && colon[1] != ':' ? colon : NULL;
}

struct symbol_query symbol_query_parse(struct arena *arena, const char *typed,
                                       enum symbol_kind kind)
{
    struct symbol_query query = {.typed = typed, .kind = kind};
    const char *colon = qualifier_end(typed);
    if (colon)
        query.file = basename(arena_strndup(arena, typed, (size_t)(colon - typed)));
    char *name = text_trim(arena_strdup(arena, colon ? colon + 1 : typed));
    if (text_to_u64(name, &query.address))
        return query;
    const char *at = strrchr(name, '@');
    query.version = at ? at + 1 : NULL;
    name[strcspn(name, "@")] = '\0';
    query.name = query.nearest.typed = name;
    return query;
}

static bool is_rust_hash(const char *part, size_t length)
{
    return length == 17 && part[0] == 'h' && strspn(part + 1, "0123456789abcdef") >= 16;
}

bool symbol_demangle(const char *mangled, char *plain, size_t size)
{
    if (strncmp(mangled, "_Z", 2) != 0)
        return false;
    bool nested = mangled[2] == 'N';
    const char *next = mangled + 2 + strspn(mangled + 2, "NKL");
    size_t used = 0;
    while (isdigit((unsigned char)*next) && (nested || used == 0)) {
        char *part = NULL;
        size_t length = strtoul(next, &part, 10);
        if (strnlen(part, length) < length || used + length + sizeof "::" > size)
            return false;
        if (!is_rust_hash(part, length) && strncmp(part, "_GLOBAL__N", 10) != 0)
            used += (size_t)snprintf(plain + used, size - used, "%s%.*s", used ? "::" : "",
                                     (int)length, part);
        next = part + length + (part[length] == 'L');
    }
    return used > 0 && (!nested || *next == 'E' || *next == 'B');
}

enum likeness {
    UNLIKE,
    CLONE,
    SAME,
};

/* A .cold part is jumped to from inside its function, and a .resolver only picks a clone. */
static enum likeness suffix_likeness(const char *suffix)
{
    if (*suffix == '\0' || *suffix == '@')
        return SAME;
    bool is_way_in = !strstr(suffix, ".cold") && !strstr(suffix, ".resolver");
    return *suffix == '.' && is_way_in ? CLONE : UNLIKE;
}

static enum likeness name_likeness(struct symbol_query *query, const char *name)
{
    size_t length = strlen(query->name);
    if (strncmp(name, query->name, length) == 0 && suffix_likeness(name + length) != UNLIKE)
        return suffix_likeness(name + length);
    char plain[MAX_EVENT_NAME];
    bool demangled = symbol_demangle(name, plain, sizeof plain);
    if (demangled && strcmp(plain, query->name) == 0)
        return suffix_likeness(name + strcspn(name, ".@"));
    nearest_offer(&query->nearest, demangled ? plain : name);
    return UNLIKE;
}

struct contender {
    struct elf_symbol symbol;
    enum likeness likeness;
};

struct symbol_search {
    struct symbol_query *query;
    bool file_named; /* The query's FILE is this very file, or it has none. */
    struct contender candidates[MAX_CANDIDATES];
    size_t count;
    const char *wrong_kind;
};

static bool same_text(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static const char *why_wrong_kind(enum symbol_kind kind, unsigned type)
{
    if (type == STT_TLS)
        return "a thread-local variable, which has no one address";
    if (kind == SYMBOL_CODE && type != STT_FUNC && type != STT_GNU_IFUNC)
        return "a variable, not a function";
    return NULL;
}

static void add_candidate(struct symbol_search *search, struct contender candidate)
{
    for (size_t i = 0; i < search->count; i++)
        if (search->candidates[i].symbol.address == candidate.symbol.address)
            return;
    if (search->count < MAX_CANDIDATES)
        search->candidates[search->count++] = candidate;
}

static void consider(void *context, const struct elf_symbol *symbol)
{
    struct symbol_search *search = context;
    struct symbol_query *query = search->query;
    if (!symbol->defined || !(search->file_named || same_text(query->file, symbol->source)))
        return;
    enum likeness likeness = name_likeness(query, symbol->name);
    if (likeness == UNLIKE ||
        (query->version ? !same_text(query->version, symbol->version) : symbol->superseded))
        return;
    const char *wrong_kind = why_wrong_kind(query->kind, symbol->type);
    if (wrong_kind)
        search->wrong_kind = wrong_kind;
    else
        add_candidate(search, (struct contender){*symbol, likeness});
}

/* Whether the two are one function, or else namesakes. */
static bool are_kin(const struct contender *a, const struct contender *b)
{
    const struct elf_symbol *x = &a->symbol;
    const struct elf_symbol *y = &b->symbol;
    size_t stem = strcspn(x->name, ".@");
    return (a->likeness == CLONE || b->likeness == CLONE) && x->type != STT_OBJECT &&
           stem == strcspn(y->name, ".@") && strncmp(x->name, y->name, stem) == 0 &&
           (!x->source || !y->source || same_text(x->source, y->source));
}

static bool is_ambiguous(const struct symbol_search *search)
{
    for (size_t i = 0; i < search->count; i++)
        for (size_t j = 0; j < i; j++)
            if (!are_kin(&search->candidates[i], &search->candidates[j]))
                return true;
    return false;
}

static void explain_ambiguity(struct arena *arena, const struct symbol_search *search,
                              const char *path, struct error *error)
{
    const char *choices[MAX_CHOICES_SHOWN];
    size_t count = 0;
    for (; count < search->count && count < MAX_CHOICES_SHOWN; count++) {
        const struct elf_symbol *symbol = &search->candidates[count].symbol;
        choices[count] =
            arena_printf(arena, "%s%s%s (%#" PRIx64 ")", symbol->source ? symbol->source : "",
                         symbol->source ? ":" : "", symbol->name, symbol->address);
    }
    error_set(error, "several symbols in %s are called '%s'", path, search->query->typed);
    error_remedy(error, "give one of these names or addresses: %s",
                 text_join(arena, choices, count, ", "));
}

/* An IFUNC with clones, as target_clones makes, stands for those. */
static void add_matches(struct arena *arena, const struct symbol_search *search,
                        enum likeness likeness, struct symbol_match *match)
{
    for (size_t i = 0; i < search->count; i++) {
        const struct elf_symbol *found = &search->candidates[i].symbol;
        bool indirect = found->type == STT_GNU_IFUNC;
        if (search->candidates[i].likeness != likeness || (indirect && search->count > 1))
            continue;
        *ARENA_PUSH(arena, match->items, match->count) =
            (struct symbol){arena_strdup(arena, found->name), found->address, found->size};
        match->indirect = indirect;
    }
}

static enum symbol_result find_name(struct arena *arena, const struct elf_file *file,
                                    struct symbol_search *search, struct symbol_match *match,
                                    struct error *error)
{
    elf_file_visit(file, consider, search);
    if (search->count == 0 && search->wrong_kind) {
        error_set(error, "'%s' in %s is %s", search->query->typed, match->path, search->wrong_kind);
        return SYMBOL_UNUSABLE;
    }
    if (is_ambiguous(search)) {
        explain_ambiguity(arena, search, match->path, error);
        return SYMBOL_UNUSABLE;
    }
    add_matches(arena, search, SAME, match);
    add_matches(arena, search, CLONE, match);
    return match->count > 0 ? SYMBOL_FOUND : SYMBOL_ABSENT;
}

static enum symbol_result find_address(struct arena *arena, const struct elf_file *file,
                                       const struct symbol_search *search,
                                       struct symbol_match *match, struct error *error)
{
    const struct symbol_query *query = search->query;
    if (!search->file_named)
        return SYMBOL_ABSENT;
    if (!elf_file_maps(file, query->address, query->kind == SYMBOL_CODE ? PF_X : 0)) {
        error_set(error, "%s has no %s at %#" PRIx64, match->path,
                  query->kind == SYMBOL_CODE ? "code" : "data", query->address);
        error_remedy(error, "give the address as nm prints it, after 0x");
        return SYMBOL_UNUSABLE;
    }
    ARENA_PUSH(arena, match->items, match->count)->address = query->address;
    return SYMBOL_FOUND;
}

/* libc and libc.so both name libc.so.6. */
static bool names_file(const char *typed, const char *path)
{
    const char *name = basename(path);
    size_t length = strlen(typed);
    return strncmp(name, typed, length) == 0 && (name[length] == '\0' || name[length] == '.');
}

enum symbol_result symbol_find(struct arena *arena, const char *path, struct symbol_query *query,
                               struct symbol_match *match, struct error *error)
{
    *match = (struct symbol_match){.path = path};
    struct elf_file file;
    if (!elf_file_open(&file, path)) {
        error_set(error, "cannot read the symbols of %s: %s", path, strerror(file.open_errno));
        return file.open_errno ? SYMBOL_UNUSABLE : SYMBOL_ABSENT;
    }
    struct symbol_search search = {query,
                                   .file_named = !query->file || names_file(query->file, path)};
    enum symbol_result result = query->name ? find_name(arena, &file, &search, match, error)
                                            : find_address(arena, &file, &search, match, error);
    elf_file_close(&file);
    return result;
}

bool symbol_explain_absence(const struct symbol_query *query, const char *where,
                            struct error *error)
{
    error_set(error, "no %s '%s' in %s", query->kind == SYMBOL_CODE ? "function" : "symbol",
              query->typed, where);
    if (query->nearest.best[0])
        return error_remedy(error, "did you mean '%s'?", query->nearest.best);
    return error_remedy(error, "check with nm that it was neither inlined nor stripped");
}
