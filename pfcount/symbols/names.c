#include "pfcount/symbols/names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "pfcount/symbols/rust_name.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): it is libsupc++'s. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

static char *cxx_name(struct arena *arena, const char *mangled)
{
    char *name = strncmp(mangled, "_Z", 2) == 0 ? __cxa_demangle(mangled, NULL, NULL, NULL) : NULL;
    char *copy = name ? arena_strdup(arena, name) : NULL;
    free(name);
    return copy;
}

static void cut_all(char *text, const char *from, char to)
{
    for (char *at; (at = strstr(text, from));) {
        const char *last = strchr(at + strlen(from) - 1, to);
        if (!last)
            return;
        memmove(at, last + 1, strlen(last + 1) + 1);
    }
}

/* Goes back from `end` to the last `wanted` that is in no brackets, or else gives NULL. */
static char *last_outside_brackets(const char *start, char *end, char wanted)
{
    for (int depth = 0; end-- > start;) {
        depth += (*end == ')' || *end == '>') - (*end == '(' || *end == '<');
        if (depth == 0 && *end == wanted)
            return end;
    }
    return NULL;
}

static const char *plain_cxx_name(struct arena *arena, const char *full)
{
    char *name = arena_strdup(arena, full);
    cut_all(name, "(anonymous namespace)::", ':');
    cut_all(name, "[abi:", ']');
    char *close = strrchr(name, ')');
    char *open = close && !strstr(close, "::") ? last_outside_brackets(name, close + 1, '(') : NULL;
    if (!open || open == name)
        return name;
    *open = '\0';
    /* Only a template has its result in its name. */
    char *space = open[-1] == '>' && !strstr(name, "operator")
                      ? last_outside_brackets(name, open, ' ')
                      : NULL;
    return space ? space + 1 : name;
}

/* Go's names have dots of their own, and so do those of Rust's older scheme, before their hash. */
static const char *suffix_of(const char *symbol)
{
    static const char *const clones[] = {".isra.", ".part.", ".constprop.", ".lto_priv.",
                                         ".llvm.", ".cold",  ".localalias", "@"};
    const char *hash = strncmp(symbol, "_ZN", 3) == 0 ? strstr(symbol, "17h") : NULL;
    if (symbol[0] == '_') {
        const char *after = hash && strstr(symbol, "..") ? strrchr(hash, 'E') : NULL;
        after = after ? after : symbol;
        return after + strcspn(after, ".@");
    }
    const char *first = symbol + strlen(symbol);
    for (size_t i = 0; i < COUNT_OF(clones); i++) {
        const char *at = strstr(symbol, clones[i]);
        first = at && at < first ? at : first;
    }
    return first;
}

struct name_forms name_forms(struct arena *arena, const char *symbol)
{
    const char *suffix = suffix_of(symbol);
    const char *mangled =
        *suffix ? arena_strndup(arena, symbol, (size_t)(suffix - symbol)) : symbol;
    const char *rust = rust_name(arena, mangled);
    const char *cxx = rust ? NULL : cxx_name(arena, mangled);
    if (cxx)
        return (struct name_forms){mangled, cxx, plain_cxx_name(arena, cxx), suffix};
    return (struct name_forms){mangled, rust ? rust : mangled, rust ? rust : mangled, suffix};
}

static bool are_equal_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

bool name_is(const struct name_forms *forms, const char *typed)
{
    return are_equal_but_for_spaces(forms->full, typed) ||
           are_equal_but_for_spaces(forms->plain, typed);
}

bool name_matches(const struct name_forms *forms, const char *pattern)
{
    return fnmatch(pattern, forms->plain, 0) == 0 || fnmatch(pattern, forms->full, 0) == 0 ||
           (pattern[0] == '_' && fnmatch(pattern, forms->mangled, 0) == 0);
}

static bool is_private_name_for(const struct name_forms *name, const struct name_forms *other)
{
    size_t length = strlen(other->full);
    bool is_reserved = name->full[0] == '_' && name->full == name->mangled;
    return is_reserved || (strncmp(name->full, other->full, length) == 0 &&
                           (name->full[length] == '\0' || strcmp(name->full + length, "64") == 0));
}

bool names_are_aliases(struct arena *arena, const char *a, const char *b)
{
    struct name_forms first = name_forms(arena, a);
    struct name_forms second = name_forms(arena, b);
    return is_private_name_for(&first, &second) || is_private_name_for(&second, &first);
}
