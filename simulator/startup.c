#include "simulator/startup.h"

#include "simulator/chance.h"
#include "simulator/link.h"

enum {
    RANDOM_SIZE = 16,
    STACK_ALIGNMENT = 16,
};

/* The words go at the stack pointer, and the bytes that some of them point to at the top. */
struct stack_draft {
    XArray *words, *bytes;
    XArray *pointers; /* Which of the words are places among the bytes. */
    Addr entry;
};

static void add_word(struct stack_draft *draft, UWord word)
{
    VG_(addToXA)(draft->words, &word);
}

static void add_pointer(struct stack_draft *draft)
{
    Word index = VG_(sizeXA)(draft->words);
    VG_(addToXA)(draft->pointers, &index);
    add_word(draft, (UWord)VG_(sizeXA)(draft->bytes));
}

static void add_text(struct stack_draft *draft, const HChar *text)
{
    add_pointer(draft);
    VG_(addBytesToXA)(draft->bytes, text, (Word)VG_(strlen)(text) + 1);
}

/* Valgrind puts its own library first in LD_PRELOAD, and tells its children where that is. */
static void add_variable(struct stack_draft *draft, const HChar *variable)
{
    static const HChar preload[] = "LD_PRELOAD=";
    if (VG_STREQN(sizeof preload - 1, variable, preload)) {
        const HChar *own_end = VG_(strchr)(variable, ':');
        if (!own_end)
            return;
        add_pointer(draft);
        VG_(addBytesToXA)(draft->bytes, preload, sizeof preload - 1);
        VG_(addBytesToXA)(draft->bytes, own_end + 1, (Word)VG_(strlen)(own_end));
    } else if (!VG_STREQN(sizeof "VALGRIND_LIB", variable, "VALGRIND_LIB=")) {
        add_text(draft, variable);
    }
}

static void add_auxiliary(struct stack_draft *draft, UWord type, UWord value)
{
    if (type == AUXILIARY_IGNORE ||
        (commons->is_reproducible && !chance_fix_auxiliary(type, &value)))
        return;
    add_word(draft, type);
    if (type == AUXILIARY_RANDOM) {
        UChar bytes[RANDOM_SIZE];
        VG_(memcpy)(bytes, (const void *)value, sizeof bytes);
        if (commons->is_reproducible)
            chance_fill(bytes, sizeof bytes);
        add_pointer(draft);
        VG_(addBytesToXA)(draft->bytes, bytes, sizeof bytes);
    } else if (type == AUXILIARY_EXECFN) {
        add_text(draft,
                 link_argv0() && commons->is_reproducible ? link_argv0() : VG_(args_the_exename));
    } else if (type == AUXILIARY_PLATFORM) {
        add_text(draft, (const HChar *)value);
    } else {
        add_word(draft, value);
    }
    if (type == AUXILIARY_ENTRY)
        draft->entry = value;
}

/* For a script, the first argument is its interpreter, as the kernel would have it. */
static const HChar *first_argument(const HChar *given)
{
    return link_argv0() && VG_STREQ(given, VG_(args_the_exename)) ? link_argv0() : given;
}

static void install(struct stack_draft *draft, ThreadId thread, Word environment, Word auxiliary)
{
    Addr top = VG_(thread_get_stack_max)(thread) + 1;
    Addr old_sp = VG_(get_SP)(thread);
    SizeT byte_count = (SizeT)VG_(sizeXA)(draft->bytes);
    SizeT words_size = (SizeT)VG_(sizeXA)(draft->words) * sizeof(UWord);
    Addr bytes = top - sizeof(UWord) - byte_count;
    UWord *words = (UWord *)VG_ROUNDDN(bytes - words_size, STACK_ALIGNMENT);
    if (!VG_(am_is_valid_for_client)((Addr)words, 1, VKI_PROT_WRITE))
        VG_(extend_stack)(thread, (Addr)words);
    VG_(memset)((void *)old_sp, 0, top - old_sp);
    VG_(memcpy)((void *)bytes, VG_(indexXA)(draft->bytes, 0), byte_count);
    VG_(memcpy)(words, VG_(indexXA)(draft->words, 0), words_size);
    for (Word i = 0; i < VG_(sizeXA)(draft->pointers); i++)
        words[*(const Word *)VG_(indexXA)(draft->pointers, i)] += bytes;
    VG_(client_envp) = (HChar **)(words + environment);
    VG_(client_auxv) = words + auxiliary;
    VG_(set_SP)(thread, (Addr)words);
}

Addr startup_rebuild_stack(ThreadId thread)
{
    struct stack_draft draft = {
        VG_(newXA)(VG_(malloc), "stack", VG_(free), sizeof(UWord)),
        VG_(newXA)(VG_(malloc), "stack", VG_(free), 1),
        VG_(newXA)(VG_(malloc), "stack", VG_(free), sizeof(Word)),
        0,
    };
    const UWord *old = (const UWord *)VG_(get_SP)(thread);
    add_word(&draft, *old++);
    add_text(&draft, first_argument((const HChar *)*old++));
    for (; *old; old++)
        add_text(&draft, (const HChar *)*old);
    add_word(&draft, *old++);
    Word environment = VG_(sizeXA)(draft.words);
    for (; *old; old++)
        add_variable(&draft, (const HChar *)*old);
    add_word(&draft, *old++);
    Word auxiliary = VG_(sizeXA)(draft.words);
    for (; *old; old += 2)
        add_auxiliary(&draft, old[0], old[1]);
    add_word(&draft, 0);
    add_word(&draft, 0);
    install(&draft, thread, environment, auxiliary);
    VG_(deleteXA)(draft.words);
    VG_(deleteXA)(draft.bytes);
    VG_(deleteXA)(draft.pointers);
    return draft.entry;
}
