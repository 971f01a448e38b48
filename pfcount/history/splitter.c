#include "pfcount/history/splitter.h"

#include <errno.h>
#include <string.h>

#include "base/limits.h"

enum {
    FIRST_ROOM = 1 << 16
};

struct nesting {
    size_t depth;
    bool in_string, is_escaped;
};

static void keep(struct splitter *splitter, int byte)
{
    if (splitter->size == splitter->room)
        splitter->text = arena_resize(splitter->text, splitter->room *= 2);
    splitter->text[splitter->size++] = (char)byte;
}

static void nest(struct nesting *nesting, int byte)
{
    if (nesting->is_escaped)
        nesting->is_escaped = false;
    else if (byte == '"')
        nesting->in_string = !nesting->in_string;
    else if (nesting->in_string)
        nesting->is_escaped = byte == '\\';
    else if (byte == '{' || byte == '[')
        nesting->depth++;
    else if (byte == '}' || byte == ']')
        nesting->depth--;
}

/* The length of the opening of a new result that the text ends with, or 0. None holds one. */
static size_t opening_length(const struct splitter *splitter)
{
    static const char *const openings[] = {"{\n  \"version\"", "{\r\n  \"version\"",
                                           "\n{\"version\""};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        size_t length = strlen(openings[i]);
        if (splitter->size > length &&
            memcmp(splitter->text + splitter->size - length, openings[i], length) == 0)
            return length - (openings[i][0] == '\n');
    }
    return 0;
}

/* A crash can leave zeros at the end of a file, and an editor a byte order mark at its start. */
static bool is_filler(int byte)
{
    return byte == '\0' || (byte != EOF && strchr(" \t\r\n[],\xef\xbb\xbf", byte));
}

/* `*next` is the byte after the filler, or EOF. */
static bool skip_between(struct splitter *splitter, int *next, struct error *error)
{
    for (size_t skipped = 0; skipped <= MAX_RESULT_FILE_BYTES; skipped++) {
        *next = getc_unlocked(splitter->in);
        if (!is_filler(*next))
            return true;
        splitter->lines_read += *next == '\n';
    }
    error_set(error, "no result begins within the limit of %d MiB", MAX_RESULT_FILE_BYTES >> 20);
    return error_remedy(error, "check that it is the right file");
}

static enum split_outcome read_document(struct splitter *splitter, struct error *error)
{
    struct nesting nesting = {.depth = 1};
    while (nesting.depth > 0) {
        int byte = getc_unlocked(splitter->in);
        if (byte == EOF)
            return SPLIT_CUT_OFF;
        if (splitter->size == MAX_RESULT_FILE_BYTES) {
            error_set(error, "a result is larger than the limit of %d MiB",
                      MAX_RESULT_FILE_BYTES >> 20);
            return SPLIT_FAILED;
        }
        keep(splitter, byte);
        splitter->lines_read += byte == '\n';
        if (byte == '"' && splitter->text[splitter->size - 2] == 'n' &&
            (splitter->carried = opening_length(splitter)) > 0)
            return SPLIT_CUT_OFF;
        nest(&nesting, byte);
    }
    return SPLIT_DOCUMENT;
}

static enum split_outcome split(struct splitter *splitter, struct error *error)
{
    size_t carried = splitter->carried;
    memmove(splitter->text, splitter->text + splitter->size - carried, carried);
    splitter->size = carried;
    splitter->carried = 0;
    int first = '{';
    if (carried == 0 && !skip_between(splitter, &first, error))
        return SPLIT_FAILED;
    splitter->line = splitter->lines_read + !memchr(splitter->text, '\n', carried);
    if (first == EOF)
        return SPLIT_END;
    if (carried == 0)
        keep(splitter, first);
    if (first == '{')
        return read_document(splitter, error);
    splitter->size += fread(splitter->text + 1, 1, FIRST_ROOM - 1, splitter->in);
    return SPLIT_DOCUMENT;
}

enum split_outcome splitter_next(struct splitter *splitter, struct error *error)
{
    if (!splitter->text)
        splitter->text = arena_alloc(splitter->arena, splitter->room = FIRST_ROOM, 1);
    enum split_outcome outcome = split(splitter, error);
    if (!ferror(splitter->in))
        return outcome;
    error_set(error, "it cannot be read: %s", strerror(errno));
    return SPLIT_FAILED;
}
