#include "pfcount/symbols/symbols.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

#include "base/numbering.h"
#include "pfcount/symbols/elf_file.h"
#include "pfcount/symbols/names.h"

enum {
    MAX_CANDIDATES = 64,
    MAX_CHOICES_SHOWN = 8,
};

/* The colon after FILE, as opposed to the two of C++. */
static const char *qualifier_end(const char *typed)
{
    const char *colon = typed + strcspn(typed, ":[{");
    return *colon == ':' && colon[1] != ':' ? colon : NULL;
}

bool symbol_is_pattern(const char *typed)
{
    const char *special = typed + strcspn(typed, "*?[(<");
    const char *word = strstr(typed, "operator");
    return *special && strchr("*?[", *special) && !text_begins(special, "[abi:") &&
           !text_begins(special, "[go.") && !(word && word < special);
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
    struct arena scratch = {0};
    bool is_mangled = name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
    struct name_forms forms = is_mangled ? name_forms(&scratch, name) : (struct name_forms){0};
    enum likeness likeness =
        is_mangled && name_is(&forms, query->name) ? suffix_likeness(forms.suffix) : UNLIKE;
    if (likeness == UNLIKE)
        nearest_offer(&query->nearest, is_mangled ? forms.plain : name);
    arena_release(&scratch);
    return likeness;
}

struct symbol_candidate {
    struct elf_symbol symbol;
    enum likeness likeness;
};

struct symbol_search {
    struct symbol_query *query;
    bool file_named; /* The query's FILE is this very file, or it has none. */
    struct symbol_candidate candidates[MAX_CANDIDATES];
    size_t count;
    const char *wrong_kind;
    bool is_go;
};

static const char *why_wrong_kind(enum symbol_kind kind, unsigned type)
{
    if (type == STT_TLS)
        return "a thread-local variable, which has no one address";
    if (kind == SYMBOL_CODE && type != STT_FUNC && type != STT_GNU_IFUNC)
        return "a variable, not a function";
    return NULL;
}

static void add_candidate(struct symbol_search *search, struct symbol_candidate candidate)
{
    for (size_t i = 0; i < search->count; i++)
        if (search->candidates[i].symbol.address == candidate.symbol.address)
            return;
    if (search->count < MAX_CANDIDATES)
        search->candidates[search->count++] = candidate;
}

static bool tells_of_go(const struct elf_symbol *symbol)
{
    return strncmp(symbol->name, "runtime.morestack", strlen("runtime.morestack")) == 0;
}

static void consider(void *context, const struct elf_symbol *symbol)
{
    struct symbol_search *search = context;
    struct symbol_query *query = search->query;
    search->is_go |= tells_of_go(symbol);
    if (!symbol->defined || !(search->file_named || text_equal(query->file, symbol->source)))
        return;
    enum likeness likeness = name_likeness(query, symbol->name);
    if (likeness == UNLIKE ||
        (query->version ? !text_equal(query->version, symbol->version) : symbol->superseded))
        return;
    const char *wrong_kind = why_wrong_kind(query->kind, symbol->type);
    if (wrong_kind)
        search->wrong_kind = wrong_kind;
    else
        add_candidate(search, (struct symbol_candidate){*symbol, likeness});
}

/* In Go, what follows a dot is another function: main.work.func1 is a closure in main.work. */
static void drop_false_clones(struct arena *arena, struct symbol_search *search)
{
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++) {
        struct symbol_candidate candidate = search->candidates[i];
        if (candidate.likeness == SAME || *name_forms(arena, candidate.symbol.name).suffix)
            search->candidates[kept++] = candidate;
    }
    search->count = kept;
}

/* Whether the two are one function, or else namesakes. */
static bool are_kin(const struct symbol_candidate *a, const struct symbol_candidate *b)
{
    const struct elf_symbol *x = &a->symbol;
    const struct elf_symbol *y = &b->symbol;
    size_t stem = strcspn(x->name, ".@");
    return (a->likeness == CLONE || b->likeness == CLONE) && x->type != STT_OBJECT &&
           stem == strcspn(y->name, ".@") && strncmp(x->name, y->name, stem) == 0 &&
           (!x->source || !y->source || text_equal(x->source, y->source));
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

struct neighbourhood {
    struct arena *arena;
    struct symbol_match *match;
    const char *asked; /* The name of its first item, or NULL. */
};

/* The C library defines makecontext without using it. */
static void look_around(void *context, const struct elf_symbol *symbol)
{
    const struct neighbourhood *around = context;
    struct symbol_match *match = around->match;
    match->is_go |= tells_of_go(symbol);
    match->makes_contexts |= strncmp(symbol->name, "makecontext", strlen("makecontext")) == 0 &&
                             (!symbol->defined || !text_begins(basename(match->path), "libc."));
    if (!around->asked || match->indirect || !symbol->defined || symbol->type != STT_FUNC ||
        symbol->size == 0 || symbol->superseded || symbol->address != match->items->address ||
        names_are_aliases(around->arena, around->asked, symbol->name))
        return;
    const char *name = name_forms(around->arena, arena_strdup(around->arena, symbol->name)).full;
    if (match->sharers.count < MAX_CHOICES_SHOWN && !strings_find(match->sharers, name))
        strings_add(around->arena, &match->sharers, name);
}

static enum symbol_result find_name(struct arena *arena, const struct elf_file *file,
                                    struct symbol_search *search, struct symbol_match *match,
                                    struct error *error)
{
    elf_file_visit(file, consider, search);
    if (search->is_go)
        drop_false_clones(arena, search);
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
    if (result == SYMBOL_FOUND && query->kind == SYMBOL_CODE)
        elf_file_visit(&file, look_around,
                       &(struct neighbourhood){arena, match, match->items->name});
    elf_file_close(&file);
    return result;
}

struct pattern_search {
    struct arena *arena;
    const struct symbol_query *query;
    struct symbol_match *match;
    struct numbering addresses; /* Of its items. */
};

/* Of several names at one address, the one that a programmer would call is kept. */
static void take_if_matching(void *context, const struct elf_symbol *symbol)
{
    struct pattern_search *search = context;
    struct symbol_match *match = search->match;
    const char *file = search->query->file;
    if (!symbol->defined || symbol->type != STT_FUNC || symbol->name[0] == '$' ||
        (file && !names_file(file, match->path) && !text_equal(file, symbol->source)))
        return;
    struct arena scratch = {0};
    struct name_forms forms = name_forms(&scratch, symbol->name);
    if (suffix_likeness(forms.suffix) != UNLIKE && name_matches(&forms, search->query->name)) {
        size_t number = numbering_add(&search->addresses, KEY_OF(symbol->address));
        if (number == match->count)
            *ARENA_PUSH(search->arena, match->items, match->count) =
                (struct symbol){NULL, symbol->address, symbol->size};
        struct symbol *item = &match->items[number];
        if (!item->name || strspn(forms.full, "_") < strspn(item->name, "_"))
            item->name = arena_strdup(search->arena, forms.full);
    }
    arena_release(&scratch);
}

struct symbol_match symbol_find_all(struct arena *arena, const char *path,
                                    const struct symbol_query *query)
{
    struct symbol_match match = {.path = path};
    struct arena scratch = {0};
    struct elf_file file;
    if (!elf_file_open(&file, path))
        return match;
    elf_file_visit(&file, take_if_matching,
                   &(struct pattern_search){arena, query, &match, {.arena = &scratch}});
    if (match.count > 0)
        elf_file_visit(&file, look_around, &(struct neighbourhood){arena, &match, NULL});
    elf_file_close(&file);
    arena_release(&scratch);
    return match;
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
