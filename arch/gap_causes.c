#include "arch/gap_causes.h"

#include "base/text.h"

/* IBM's 750GX manual says which unit runs each instruction, but not which of them the events count.
 */
static const struct gap_cause ppc750_causes[] = {
    {"LOADS_STORES", "{cache-ops}",
     "cache operations such as dcbz and dcbt run in the load/store unit"},
    {"LOADS_STORES", "{memory-accesses} - loads - stores",
     "multiple and string instructions may count once for each access"},
    {"FPU_INSTR", "{fp-loads-stores}",
     "floating-point loads and stores may count as FPU instructions"},
    {"FPU_INSTR", NULL, "moves to and from the FPSCR may count as FPU instructions"},
    {"instructions", "0 - branches",
     "folded branches are not counted as completed; at most, that is every branch"},
    {NULL, NULL, "some misaligned accesses trap, and their handler is counted"},
    {NULL, NULL, "interrupts and other supervisor code may have been counted"},
    {0},
};

static const struct gap_cause valgrind_causes[] = {
    {"instructions", NULL,
     "Valgrind counts each repetition of an x86 rep instruction, and the hardware only the first"},
    {"instructions", NULL, "some CPUs count one more for each interrupt or page fault"},
    {"branches", NULL, "Valgrind leaves out direct jumps, direct calls and returns"},
    {"branch-misses", NULL, "Valgrind's branch predictor is far simpler than a real one"},
    {"cache", NULL, "the simulated caches have a fixed size, and neither prefetch nor speculate"},
    {"LLC", NULL, "the simulated caches have two levels, and no other process shares them"},
    {NULL, NULL, "the C library picks its routines by CPU features, and Valgrind offers fewer"},
    {NULL, NULL,
     "Valgrind adds to the environment and preloads a library, which is work for the loader"},
    {NULL, NULL, "Valgrind runs threads one at a time, so they wait and spin differently"},
    {0},
};

const struct gap_cause *gap_causes_for(const char *source, const struct cpu_model *model)
{
    if (text_same(source, "simulate"))
        return valgrind_causes;
    return text_same(source, "trace") && model == &ppc750_model ? ppc750_causes : NULL;
}

static const char *generic_among(const struct generic_meaning *meanings, const char *event)
{
    for (; meanings && meanings->generic; meanings++)
        if (text_same(meanings->event, event))
            return meanings->generic;
    return NULL;
}

const char *gap_generic_name(const struct cpu_model *model, const char *event)
{
    /* As libpfm4 names them for Arm, Intel, AMD and POWER. */
    static const struct generic_meaning common[] = {
        {"instructions", "INST_RETIRED"},
        {"instructions", "INST_RETIRED:ANY_P"},
        {"instructions", "INST_RETIRED.ANY_P"},
        {"instructions", "INSTRUCTION_RETIRED"},
        {"instructions", "RETIRED_INSTRUCTIONS"},
        {"instructions", "PM_INST_CMPL"},
        {"branches", "BRANCH_INSTRUCTIONS_RETIRED"},
        {"branches", "RETIRED_BRANCH_INSTRUCTIONS"},
        {0},
    };
    const char *generic = model ? generic_among(model->generics, event) : NULL;
    return generic ? generic : generic_among(common, event);
}
