/* The grammar is that of "v0 Symbol Format" in the rustc book. */
#include "pfcount/symbols/rust_name.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAME_BYTES = 8192,
    MOST_NESTING = 200,
    MOST_STEPS = 1 << 16, /* References to references can double the work at each level. */
    HASH_LENGTH = 17,
};

struct rust_reader {
    const char *start, *next;
    unsigned nesting, steps, muted;
    uint64_t bound_lifetimes;
    bool failed;
    size_t used;
    char text[MOST_NAME_BYTES];
};

struct rust_word {
    const char *text;
    size_t length;
};

static void put_word(struct rust_reader *reader, struct rust_word word)
{
    reader->failed |= word.length >= sizeof reader->text - reader->used;
    if (reader->failed || reader->muted)
        return;
    memcpy(reader->text + reader->used, word.text, word.length);
    reader->used += word.length;
}

static void put(struct rust_reader *reader, const char *text)
{
    put_word(reader, (struct rust_word){text, strlen(text)});
}

static void put_number(struct rust_reader *reader, uint64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    put(reader, digits);
}

static bool skip(struct rust_reader *reader, char letter)
{
    bool is_next = *reader->next == letter;
    reader->next += is_next;
    return is_next;
}

static char take(struct rust_reader *reader)
{
    reader->failed |= *reader->next == '\0';
    if (reader->failed)
        return '\0';
    return *reader->next++;
}

static uint64_t take_base_62(struct rust_reader *reader)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    uint64_t number = 0;
    if (skip(reader, '_'))
        return 0;
    while (!reader->failed && !skip(reader, '_')) {
        const char *digit = strchr(digits, take(reader));
        reader->failed |= !digit;
        number = number * 62 + (uint64_t)(digit ? digit - digits : 0);
    }
    return number + 1;
}

static uint64_t take_tagged(struct rust_reader *reader, char tag)
{
    return skip(reader, tag) ? take_base_62(reader) + 1 : 0;
}

static struct rust_word take_word(struct rust_reader *reader, bool may_have_separator)
{
    size_t length = 0;
    reader->failed |= !isdigit((unsigned char)*reader->next);
    if (!skip(reader, '0'))
        while (isdigit((unsigned char)*reader->next) && length < MOST_NAME_BYTES)
            length = length * 10 + (size_t)(*reader->next++ - '0');
    if (may_have_separator)
        skip(reader, '_');
    struct rust_word word = {reader->next, strnlen(reader->next, length)};
    reader->failed |= word.length < length;
    reader->next += word.length;
    return word;
}

typedef void rust_rule(struct rust_reader *reader);

static void descend(struct rust_reader *reader, rust_rule *rule)
{
    reader->failed |= ++reader->nesting > MOST_NESTING || ++reader->steps > MOST_STEPS;
    if (!reader->failed)
        rule(reader);
    reader->nesting--;
}

static void follow_reference(struct rust_reader *reader, rust_rule *rule)
{
    uint64_t place = take_base_62(reader);
    const char *after = reader->next;
    reader->failed |= place >= (uint64_t)(after - reader->start);
    if (reader->failed || reader->muted)
        return;
    reader->next = reader->start + place;
    descend(reader, rule);
    reader->next = after;
}

static size_t read_list(struct rust_reader *reader, rust_rule *rule, const char *separator)
{
    size_t count = 0;
    while (!reader->failed && !skip(reader, 'E')) {
        put(reader, count++ > 0 ? separator : "");
        descend(reader, rule);
    }
    return count;
}

static void put_lifetime(struct rust_reader *reader, uint64_t index)
{
    uint64_t depth = reader->bound_lifetimes - index;
    reader->failed |= index > 0 && depth >= 26;
    put(reader, index == 0 ? "'_" : (const char[]){'\'', (char)('a' + depth % 26), '\0'});
}

static void read_binder(struct rust_reader *reader)
{
    uint64_t count = take_tagged(reader, 'G');
    for (uint64_t i = 0; i < count && !reader->failed; i++) {
        reader->bound_lifetimes++;
        put(reader, i == 0 ? "for<" : ", ");
        put_lifetime(reader, 1);
        put(reader, i + 1 == count ? "> " : "");
    }
}

static void read_constant(struct rust_reader *reader)
{
    char kind = take(reader);
    if (kind == 'B' || kind == 'p') {
        kind == 'B' ? follow_reference(reader, read_constant) : put(reader, "_");
        return;
    }
    put(reader, skip(reader, 'n') ? "-" : "");
    char *end = NULL;
    uint64_t value = strtoull(reader->next, &end, 16);
    reader->next = end;
    reader->failed |= !skip(reader, '_');
    if (kind == 'b')
        put(reader, value ? "true" : "false");
    else if (kind == 'c')
        put(reader, (const char[]){'\'', (char)value, '\'', '\0'});
    else
        put_number(reader, value);
}

static void read_type(struct rust_reader *reader);
static void read_path(struct rust_reader *reader, bool is_value);

static void read_argument(struct rust_reader *reader)
{
    if (skip(reader, 'L'))
        put_lifetime(reader, take_base_62(reader));
    else
        descend(reader, skip(reader, 'K') ? read_constant : read_type);
}

static void read_value_path(struct rust_reader *reader)
{
    read_path(reader, true);
}

static void read_type_path(struct rust_reader *reader)
{
    read_path(reader, false);
}

static void read_nested(struct rust_reader *reader, rust_rule *parent)
{
    char space = take(reader);
    descend(reader, parent);
    uint64_t index = take_tagged(reader, 's');
    struct rust_word word = take_word(reader, true);
    if (islower((unsigned char)space)) {
        put(reader, word.length > 0 ? "::" : "");
        put_word(reader, word);
        return;
    }
    put(reader, space == 'C' ? "::{closure" : "::{shim");
    put(reader, word.length > 0 ? ":" : "");
    put_word(reader, word);
    put(reader, "#");
    put_number(reader, index);
    put(reader, "}");
}

static void read_impl(struct rust_reader *reader, char kind)
{
    if (kind != 'Y') {
        take_tagged(reader, 's');
        reader->muted++;
        descend(reader, read_type_path);
        reader->muted--;
    }
    put(reader, "<");
    descend(reader, read_type);
    if (kind != 'M') {
        put(reader, " as ");
        descend(reader, read_type_path);
    }
    put(reader, ">");
}

static void read_path(struct rust_reader *reader, bool is_value)
{
    rust_rule *same = is_value ? read_value_path : read_type_path;
    char kind = take(reader);
    if (kind == 'C') {
        take_tagged(reader, 's');
        put_word(reader, take_word(reader, true));
    } else if (kind == 'N') {
        read_nested(reader, same);
    } else if (kind == 'M' || kind == 'X' || kind == 'Y') {
        read_impl(reader, kind);
    } else if (kind == 'I') {
        descend(reader, same);
        put(reader, is_value ? "::<" : "<");
        read_list(reader, read_argument, ", ");
        put(reader, ">");
    } else if (kind == 'B') {
        follow_reference(reader, same);
    } else {
        reader->failed = true;
    }
}

static void read_abi(struct rust_reader *reader)
{
    struct rust_word abi = skip(reader, 'C') ? (struct rust_word){"C", 1} : take_word(reader, true);
    for (size_t i = 0; i < abi.length; i++)
        put_word(reader, (struct rust_word){abi.text[i] == '_' ? "-" : abi.text + i, 1});
}

static void read_signature(struct rust_reader *reader)
{
    read_binder(reader);
    put(reader, skip(reader, 'U') ? "unsafe " : "");
    if (skip(reader, 'K')) {
        put(reader, "extern \"");
        read_abi(reader);
        put(reader, "\" ");
    }
    put(reader, "fn(");
    read_list(reader, read_type, ", ");
    put(reader, ")");
    if (skip(reader, 'u'))
        return;
    put(reader, " -> ");
    descend(reader, read_type);
}

/* Its associated types join any arguments that it has. */
static void read_trait(struct rust_reader *reader)
{
    descend(reader, read_type_path);
    while (!reader->failed && skip(reader, 'p')) {
        bool has_arguments =
            !reader->muted && reader->used && reader->text[reader->used - 1] == '>';
        reader->used -= has_arguments;
        put(reader, has_arguments ? ", " : "<");
        put_word(reader, take_word(reader, true));
        put(reader, " = ");
        descend(reader, read_type);
        put(reader, ">");
    }
}

static void read_bound_type(struct rust_reader *reader, char kind)
{
    uint64_t outer = reader->bound_lifetimes;
    if (kind == 'F') {
        read_signature(reader);
    } else {
        put(reader, "dyn ");
        read_binder(reader);
        read_list(reader, read_trait, " + ");
    }
    reader->bound_lifetimes = outer;
    uint64_t lifetime = kind == 'D' ? take_tagged(reader, 'L') : 0;
    if (lifetime > 1) {
        put(reader, " + ");
        put_lifetime(reader, lifetime - 1);
    }
}

static void read_pointer(struct rust_reader *reader, char kind)
{
    put(reader, kind == 'P' ? "*const " : kind == 'O' ? "*mut " : "&");
    uint64_t lifetime = take_tagged(reader, 'L');
    if (lifetime > 1) {
        put_lifetime(reader, lifetime - 1);
        put(reader, " ");
    }
    put(reader, kind == 'Q' ? "mut " : "");
    descend(reader, read_type);
}

static void read_type(struct rust_reader *reader)
{
    static const char basic[][6] = {"i8",   "bool",  "char",  "f64", "str", "f32", "",
                                    "u8",   "isize", "usize", "",    "i32", "u32", "i128",
                                    "u128", "_",     "",      "",    "i16", "u16", "()",
                                    "...",  "",      "i64",   "u64", "!"};
    char kind = take(reader);
    if (reader->failed)
        return;
    if (kind >= 'a' && kind <= 'z') {
        put(reader, basic[kind - 'a']);
    } else if (strchr("RQPO", kind)) {
        read_pointer(reader, kind);
    } else if (kind == 'A' || kind == 'S') {
        put(reader, "[");
        descend(reader, read_type);
        if (kind == 'A') {
            put(reader, "; ");
            descend(reader, read_constant);
        }
        put(reader, "]");
    } else if (kind == 'T') {
        put(reader, "(");
        put(reader, read_list(reader, read_type, ", ") == 1 ? ",)" : ")");
    } else if (kind == 'F' || kind == 'D') {
        read_bound_type(reader, kind);
    } else if (kind == 'B') {
        follow_reference(reader, read_type);
    } else {
        reader->next--;
        read_path(reader, false);
    }
}

/* Gives the length of what it has replaced. */
static size_t put_unescaped(struct rust_reader *reader, const char *text)
{
    static const char *const escapes[][2] = {{"..", "::"},  {"$LT$", "<"}, {"$GT$", ">"},
                                             {"$RF$", "&"}, {"$BP$", "*"}, {"$LP$", "("},
                                             {"$RP$", ")"}, {"$C$", ","},  {"$SP$", "@"}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (strncmp(text, escapes[i][0], strlen(escapes[i][0])) == 0) {
            put(reader, escapes[i][1]);
            return strlen(escapes[i][0]);
        }
    }
    bool is_coded = strncmp(text, "$u", 2) == 0 && strspn(text + 2, "0123456789abcdef") == 2;
    char letter = (char)(is_coded ? strtol(text + 2, NULL, 16) : *text);
    put_word(reader, (struct rust_word){&letter, 1});
    return is_coded ? strlen("$u7b$") : 1;
}

/* The older scheme is a nested name of C++, with escapes, whose last part is a hash. */
static void read_legacy(struct rust_reader *reader)
{
    while (!reader->failed) {
        struct rust_word word = take_word(reader, false);
        if (*reader->next == 'E') {
            reader->failed |= word.length != HASH_LENGTH || word.text[0] != 'h' ||
                              strspn(word.text + 1, "0123456789abcdef") != HASH_LENGTH - 1;
            return;
        }
        put(reader, reader->used > 0 ? "::" : "");
        for (size_t i = strncmp(word.text, "_$", 2) == 0; i < word.length;)
            i += put_unescaped(reader, word.text + i);
    }
}

char *rust_name(struct arena *arena, const char *mangled)
{
    bool is_legacy = strncmp(mangled, "_ZN", 3) == 0 && strstr(mangled, "17h");
    if (!is_legacy && strncmp(mangled, "_R", 2) != 0)
        return NULL;
    const char *start = mangled + (is_legacy ? 3 : 2);
    struct rust_reader reader = {.start = start, .next = start};
    descend(&reader, is_legacy ? read_legacy : read_value_path);
    return reader.failed ? NULL : arena_strndup(arena, reader.text, reader.used);
}

bool name_is_rust(const char *mangled)
{
    const char *hash = strstr(mangled, "17h");
    return strncmp(mangled, "_R", 2) == 0 || (hash && strspn(hash + 3, "0123456789abcdef") == 16);
}
