#include "libevents/breakpoint.h"

#include <ctype.h>
#include <inttypes.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <string.h>

#include "base/text.h"

#if defined(__x86_64__) || defined(__i386__)
static const bool can_watch_reads_alone = false;
#else
static const bool can_watch_reads_alone = true;
#endif

static const char *const access_names[] = {
    [HW_BREAKPOINT_R] = "r",
    [HW_BREAKPOINT_W] = "w",
    [HW_BREAKPOINT_RW] = "rw",
    [HW_BREAKPOINT_X] = "x",
};

bool breakpoint_claims(const char *name)
{
    return text_begins(name, "mem:");
}

/* Cuts ":ACCESS" off the text. The "::" of a C++ name is left alone. */
static bool cut_access(char *text, struct encoding *encoding, struct error *error)
{
    char *colon = strrchr(text, ':');
    encoding->breakpoint_type = HW_BREAKPOINT_RW;
    if (!colon || (colon > text && colon[-1] == ':'))
        return true;
    *colon = '\0';
    const char *access = text_same(colon + 1, "wr") ? "rw" : colon + 1;
    for (uint32_t type = HW_BREAKPOINT_R; type <= HW_BREAKPOINT_X; type++) {
        encoding->breakpoint_type = type;
        if (text_same(access, access_names[type]))
            return true;
    }
    return error_set(error, "the access must be r, w, rw or x, not '%s'", access);
}

static bool cut_length(char *text, struct encoding *encoding, struct error *error)
{
    char *slash = strchr(text, '/');
    if (!slash)
        return true;
    *slash = '\0';
    if (text_to_u64(slash + 1, &encoding->config2) && encoding->config2 > 0)
        return true;
    return error_set(error, "the length must be a number of bytes, not '%s'", slash + 1);
}

static bool parse_place(const char *text, struct encoding *encoding, const char **symbol,
                        struct error *error)
{
    if (!*text)
        return error_set(error, "the address is missing");
    if (!isdigit((unsigned char)*text))
        *symbol = text;
    /* nm pads with zeros and prints no 0x, and such an address must not pass for decimal. */
    else if (!text_to_u64(text, &encoding->config1) ||
             (text[0] == '0' && isdigit((unsigned char)text[1])))
        return error_set(error, "'%s' is not an address in decimal or with 0x", text);
    return true;
}

/* perf's four bytes, or as many of them as the address's alignment allows. */
static uint64_t default_length(const struct encoding *encoding)
{
    if (encoding->breakpoint_type == HW_BREAKPOINT_X)
        return sizeof(long);
    uint64_t length = HW_BREAKPOINT_LEN_4;
    while (encoding->config1 % length != 0)
        length /= 2;
    return length;
}

static void add_breakpoint(const struct query *query, struct encoding encoding, const char *symbol)
{
    const char *place =
        symbol ? symbol : arena_printf(query->arena, "0x%" PRIx64, encoding.config1);
    bool has_symbols_length = symbol && encoding.config2 == 0;
    if (encoding.config2 == 0)
        encoding.config2 = default_length(&encoding);
    const char *length =
        has_symbols_length ? "" : arena_printf(query->arena, "/%" PRIu64, encoding.config2);
    const char *canonical = arena_printf(query->arena, "mem:%s%s:%s", place, length,
                                         access_names[encoding.breakpoint_type]);
    struct event *event = query_add(query, EVENT_BREAKPOINT, canonical, encoding);
    event->symbol = symbol;
    event->has_symbols_length = has_symbols_length;
    bool is_kernel_address = encoding.config1 >> 63;
    if (is_kernel_address)
        event_set_kernel_only(event);
}

enum resolution breakpoint_resolve(const struct query *query)
{
    char *text = arena_strdup(query->arena, query->name + strlen("mem:"));
    struct encoding encoding = {.type = PERF_TYPE_BREAKPOINT};
    const char *symbol = NULL;
    if (!cut_access(text, &encoding, query->error) || !cut_length(text, &encoding, query->error) ||
        !parse_place(text, &encoding, &symbol, query->error)) {
        error_remedy(query->error, "write it as in mem:0x404028/8:w or mem:main:x");
        return RESOLVE_INVALID;
    }
    if (encoding.breakpoint_type == HW_BREAKPOINT_R && !can_watch_reads_alone) {
        error_set(query->error, "this CPU cannot watch reads alone");
        error_remedy(query->error, "count :rw and :w, and subtract");
        return RESOLVE_UNSUPPORTED;
    }
    add_breakpoint(query, encoding, symbol);
    return RESOLVED;
}
