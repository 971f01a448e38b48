#include "pfcount/source/trace/psim.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

struct trace_text {
    const char *text;
    size_t length;
};

/* Takes `prefix` off the front if it is there. Inlined, the comparison needs no call. */
static inline bool take(struct trace_text *span, const char *prefix)
{
    size_t length = strlen(prefix);
    if (span->length < length || memcmp(span->text, prefix, length) != 0)
        return false;
    span->text += length;
    span->length -= length;
    return true;
}

static void count_load_or_store(uint64_t *events, enum psim_event kind, struct trace_text name)
{
    events[kind]++;
    if (take(&name, "Floating"))
        events[PSIM_FP_LOADS_STORES]++;
    else if (take(&name, "Multiple ") || take(&name, "String "))
        events[PSIM_MULTIPLE_STRING]++;
}

static void count_instruction(uint64_t *events, struct trace_text name)
{
    events[PSIM_INSTRUCTIONS]++;
    if (take(&name, "Load "))
        count_load_or_store(events, PSIM_LOADS, name);
    else if (take(&name, "Store "))
        count_load_or_store(events, PSIM_STORES, name);
    else if (take(&name, "Branch"))
        events[PSIM_BRANCHES]++;
    else if (take(&name, "Floating"))
        events[PSIM_FPU_INSTRUCTIONS]++;
    else if (take(&name, "Data Cache Block ") || take(&name, "Instruction Cache Block "))
        events[PSIM_CACHE_OPS]++;
}

/* "0xADDRESS:NAME semantics NAME", where `text` follows the colon. */
static bool names_instruction(const char *line, struct trace_text text)
{
    static const char word[] = " semantics";
    size_t middle = (text.length - MIN(text.length, sizeof word)) / 2;
    struct trace_text second_half = {text.text + middle, text.length - middle};
    /* The word is in the middle, unless the line is cut short or something has run into it. */
    if (!take(&second_half, word) && !memmem(text.text, text.length, word, strlen(word)))
        return false;
    const char *digits = text.text - 1;
    while (digits > line && isxdigit((unsigned char)digits[-1]))
        digits--;
    return digits - line >= 2 && digits[-2] == '0' && digits[-1] == 'x';
}

/*
 * A line is read from its last colon: the file names at its start differ between versions, and
 * output of the program that lacks a newline runs into them.
 */
void psim_count_line(struct psim_counts *counts, const char *line, size_t length)
{
    while (length > 0 && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        length--;
    const char *colon = memrchr(line, ':', length);
    const char *start = colon ? colon + 1 : line + length;
    struct trace_text text = {start, (size_t)(line + length - start)};
    if (take(&text, " load cia=") || take(&text, " store cia="))
        counts->events[PSIM_MEMORY_ACCESSES]++;
    else if (names_instruction(line, text))
        count_instruction(counts->events, text);
    else
        counts->other_lines += length > 0;
}
