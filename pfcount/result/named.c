#include "pfcount/result/named.h"

#include "base/text.h"

const struct measure *named_measure(const struct measures *measures, const char *name)
{
    struct arena scratch = {0};
    struct spelling spelling = spelling_of(&scratch, name);
    const struct measure *found = NULL;
    for (size_t i = measures->count; i-- > 0;)
        if (measure_answers_to(measures->items[i], &spelling))
            found = measures->items[i];
    arena_release(&scratch);
    return found;
}

bool named_remedy(const struct measures *measures, const char *name, struct error *error)
{
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < measures->count; i++)
        nearest_offer(&nearest, measures->items[i]->label);
    return nearest.best[0] ? error_remedy(error, "did you mean %s?", nearest.best)
                           : error_remedy(error, "add it with -e or -m");
}
