#include "pfcount/measure/simulator.h"

#include "base/text.h"

const char *const simulator_tool_names[] = {
    [SIMULATOR_NONE] = "none",
    [SIMULATOR_STOCK] = "stock",
    [SIMULATOR_OWN] = "pfcount",
};

const char *simulator_words(struct arena *arena, const struct simulator *simulator)
{
    if (simulator->tool != SIMULATOR_OWN)
        return simulator->tool == SIMULATOR_STOCK ? "cachegrind or callgrind" : NULL;
    struct strings words = {0};
    strings_printf(arena, &words, "pfcount's Valgrind tool%s",
                   simulator->is_reproducible ? ", --reproducible" : "");
    for (size_t i = 0; i < simulator->added_variables.count; i++)
        strings_add(arena, &words, simulator->added_variables.items[i]);
    strings_sort(&(struct strings){words.items + 1, words.count - 1});
    return strings_join(arena, words, " --env ");
}

struct simulator simulator_copy(struct arena *arena, const struct simulator *simulator)
{
    struct simulator copy = *simulator;
    copy.valgrind = text_copy(arena, simulator->valgrind);
    copy.environment_digest = text_copy(arena, simulator->environment_digest);
    copy.shell = text_copy(arena, simulator->shell);
    copy.added_variables = (struct strings){0};
    for (size_t i = 0; i < simulator->added_variables.count; i++)
        strings_printf(arena, &copy.added_variables, "%s", simulator->added_variables.items[i]);
    return copy;
}
