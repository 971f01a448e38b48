#include "arch/cpu_model.h"

#include "base/text.h"

const struct cpu_model generic_model = {
    .name = "generic",
    .description = "Whatever the kernel and libpfm4 know",
};

const struct cpu_model *const cpu_models[] = {
    &itanium2_model,
    &netburst_model,
    &netburst_p_model,
    &power7_model,
    &ppc750_model,
    &snbep_model,
    NULL,
};

const struct cpu_model *cpu_model_named(const char *name)
{
    for (const struct cpu_model *const *model = cpu_models; *model; model++)
        if (text_same((*model)->name, name))
            return *model;
    return NULL;
}

const char *cpu_model_meaning(const struct cpu_model *model, const char *generic_name)
{
    for (const struct generic_meaning *row = model->generics; row && row->generic; row++)
        if (text_same(row->generic, generic_name))
            return row->event;
    return NULL;
}

const struct cpu_model *cpu_model_of(const struct cpu_identity *cpu)
{
    for (const struct cpu_model *const *model = cpu_models; *model; model++)
        if ((*model)->is_host && (*model)->is_host(cpu))
            return *model;
    return &generic_model;
}

const char *counters_text(struct arena *arena, uint64_t counters)
{
    const char *numbers[64];
    size_t count = 0;
    for (; counters; counters &= counters - 1)
        numbers[count++] = arena_printf(arena, "%d", __builtin_ctzll(counters));
    return text_join(arena, numbers, count, " ");
}
