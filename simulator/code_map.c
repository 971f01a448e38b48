#include "simulator/code_map.h"

struct known_file {
    ULong device, inode;
    struct code_table *table; /* May be NULL. */
    struct known_file *next;
};

static struct known_file *known_files;
static const struct code_table *program;

static const struct code_mark *marks_of(const struct code_table *table)
{
    return (const void *)(table + 1);
}

static struct known_file **find_file(const NSegment *segment)
{
    struct known_file **file = &known_files;
    while (*file && ((*file)->device != segment->dev || (*file)->inode != segment->ino))
        file = &(*file)->next;
    return file;
}

static struct code_table *table_of(const NSegment *segment)
{
    if (!segment || segment->kind != SkFileC)
        return NULL;
    struct known_file **file = find_file(segment);
    if (!*file) {
        const HChar *path = VG_(am_get_filename)(segment);
        UInt place = path ? link_ask(QUESTION_FILE, path) : ANSWER_NONE;
        *file = VG_(malloc)("file", sizeof **file);
        **file = (struct known_file){
            segment->dev, segment->ino,
            place == ANSWER_NONE ? NULL : (void *)(commons->library + place), NULL};
    }
    return (*file)->table;
}

void code_map_forget(Addr address)
{
    const NSegment *segment = known_files ? VG_(am_find_nsegment)(address) : NULL;
    struct known_file **file = segment && segment->kind == SkFileC ? find_file(segment) : NULL;
    struct known_file *stale = file ? *file : NULL;
    if (stale) {
        *file = stale->next;
        VG_(free)(stale);
    }
}

void code_map_open(Addr entry)
{
    program = commons->has_marks ? table_of(VG_(am_find_nsegment)(entry)) : NULL;
}

Bool code_map_holds(const struct code_facts *facts, const struct code_mark *mark)
{
    for (UInt i = 0; mark->yields && !facts->is_in_program && program && i < program->mark_count;
         i++)
        if (marks_of(program)[i].mark == mark->mark && marks_of(program)[i].yields)
            return False;
    return True;
}

static void find_marks(const struct code_table *table, ULong offset, struct code_facts *facts)
{
    const struct code_mark *marks = marks_of(table);
    UInt first = 0;
    for (UInt end = table->mark_count; first < end;) {
        UInt middle = (first + end) / 2;
        if (marks[middle].offset < offset)
            first = middle + 1;
        else
            end = middle;
    }
    facts->marks = marks + first;
    while (first + facts->mark_count < table->mark_count &&
           facts->marks[facts->mark_count].offset == offset)
        facts->mark_count++;
    facts->is_in_program = table == program;
}

/* Valgrind has the demangler of nm, and only functions that run are worth its time. */
static void demangle(struct code_range *range)
{
    const HChar *name = commons->library + range->name;
    const HChar *plain = name;
    VG_(demangle)(True, False, name, &plain);
    UInt place = plain == name ? 0 : board_reserve(commons, VG_(strlen)(plain) + 1);
    if (place)
        VG_(strcpy)(commons->library + place, plain);
    __atomic_store_n(&range->demangled_name, place ? place : range->name, __ATOMIC_RELEASE);
}

static UInt function_at(struct code_table *table, ULong offset)
{
    struct code_range *ranges = (void *)((struct code_mark *)(table + 1) + table->mark_count);
    UInt after = 0;
    for (UInt end = table->range_count; after < end;) {
        UInt middle = (after + end) / 2;
        if (ranges[middle].offset <= offset)
            after = middle + 1;
        else
            end = middle;
    }
    if (after == 0 || offset - ranges[after - 1].offset >= ranges[after - 1].size)
        return (UInt)table->first_function;
    if (!ranges[after - 1].demangled_name)
        demangle(&ranges[after - 1]);
    return (UInt)table->first_function + after;
}

struct code_facts code_map_find(Addr address)
{
    struct code_facts facts = {0};
    if (!commons->by_function && !commons->has_marks)
        return facts;
    const NSegment *segment = VG_(am_find_nsegment)(address);
    struct code_table *table = table_of(segment);
    if (!table)
        return facts;
    ULong offset = address - segment->start + (ULong)segment->offset;
    find_marks(table, offset, &facts);
    facts.function = function_at(table, offset);
    return facts;
}
