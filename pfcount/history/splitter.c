#include "pfcount/history/splitter.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#include "base/limits.h"

enum {
    FIRST_ROOM = 1 << 16
};

struct nesting {
    size_t depth;
    bool in_string, is_escaped;
};

/* False at the end of the stream. */
static bool read_more(struct splitter *splitter)
{
    if (splitter->text != splitter->buffer)
        memmove(splitter->buffer, splitter->text, splitter->held);
    if (splitter->held == splitter->room)
        splitter->buffer = arena_resize(splitter->buffer, splitter->room *= 2);
    splitter->text = splitter->buffer;
    size_t count =
        fread(splitter->text + splitter->held, 1, splitter->room - splitter->held, splitter->in);
    splitter->held += count;
    return count > 0;
}

static void drop(struct splitter *splitter, size_t count)
{
    splitter->text += count;
    splitter->held -= count;
}

static void nest(struct nesting *nesting, char byte)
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

/* Gives back the opening of a new result, if the text ends with one. None holds one. */
static bool give_back_opening(struct splitter *splitter)
{
    static const char *const openings[] = {"{\n  \"version\"", "{\r\n  \"version\"",
                                           "\n{\"version\""};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        size_t length = strlen(openings[i]);
        if (splitter->size > length &&
            memcmp(splitter->text + splitter->size - length, openings[i], length) == 0) {
            splitter->size -= length;
            splitter->lines_read--;
            return true;
        }
    }
    return false;
}

/* A crash can leave zeros at the end of a file, and an editor a byte order mark at its start. */
static bool is_filler(char byte)
{
    return byte == '\0' || strchr(" \t\r\n[],\xef\xbb\xbf", byte);
}

static bool skip_between(struct splitter *splitter, struct error *error)
{
    for (size_t skipped = 0; skipped <= MAX_RESULT_FILE_BYTES; skipped++) {
        if ((splitter->held == 0 && !read_more(splitter)) || !is_filler(*splitter->text))
            return true;
        splitter->lines_read += *splitter->text == '\n';
        drop(splitter, 1);
    }
    error_set(error, "no result begins within the limit of %d MiB", MAX_RESULT_FILE_BYTES >> 20);
    return error_remedy(error, "check that it is the right file");
}

/* Takes a byte. With `skips_plain` that is the next sign, or else the last that is held. */
static char take_byte(struct splitter *splitter, bool skips_plain)
{
    static const bool is_sign[UCHAR_MAX + 1] = {
        ['"'] = true, ['\\'] = true, ['\n'] = true, ['{'] = true,
        ['}'] = true, ['['] = true,  [']'] = true,
    };
    size_t at = splitter->size;
    while (skips_plain && at + 1 < splitter->held && !is_sign[(unsigned char)splitter->text[at]])
        at++;
    splitter->size = at + 1;
    return splitter->text[at];
}

static enum split_outcome read_document(struct splitter *splitter, struct error *error)
{
    struct nesting nesting = {.depth = 1};
    splitter->size = 1;
    while (nesting.depth > 0) {
        if (splitter->size == MAX_RESULT_FILE_BYTES) {
            error_set(error, "a result is larger than the limit of %d MiB",
                      MAX_RESULT_FILE_BYTES >> 20);
            return SPLIT_FAILED;
        }
        if (splitter->size == splitter->held && !read_more(splitter))
            return SPLIT_CUT_OFF;
        char byte = take_byte(splitter, !nesting.is_escaped);
        splitter->lines_read += byte == '\n';
        if (byte == '"' && splitter->text[splitter->size - 2] == 'n' && give_back_opening(splitter))
            return SPLIT_CUT_OFF;
        nest(&nesting, byte);
    }
    return SPLIT_DOCUMENT;
}

static enum split_outcome split(struct splitter *splitter, struct error *error)
{
    drop(splitter, splitter->size);
    splitter->size = 0;
    if (!skip_between(splitter, error))
        return SPLIT_FAILED;
    splitter->line = splitter->lines_read + 1;
    if (splitter->held == 0)
        return SPLIT_END;
    if (*splitter->text == '{')
        return read_document(splitter, error);
    read_more(splitter);
    splitter->size = splitter->held;
    return SPLIT_DOCUMENT;
}

enum split_outcome splitter_next(struct splitter *splitter, struct error *error)
{
    if (!splitter->buffer)
        splitter->text = splitter->buffer =
            arena_alloc(splitter->arena, splitter->room = FIRST_ROOM, 1);
    enum split_outcome outcome = split(splitter, error);
    if (!ferror(splitter->in))
        return outcome;
    error_set(error, "it cannot be read: %s", strerror(errno));
    return SPLIT_FAILED;
}
