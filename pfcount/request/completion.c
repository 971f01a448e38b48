#include "pfcount/request/completion.h"

#include <ctype.h>
#include <string.h>

#include "base/host_file.h"
#include "base/numbering.h"
#include "base/text.h"
#include "libevents/event.h"
#include "pfcount/lookup/names.h"
#include "pfcount/request/abbreviations.h"
#include "pfcount/request/options.h"

struct completer {
    struct arena *arena;
    FILE *out;
    struct job job; /* Only what decides which names there are. */
    const char *current;
    bool takes_files;
    struct numbering offered;
};

/* The option that takes a value in this word, or after it; `value` is then NULL. */
static const struct option_info *option_in(struct arena *arena, const char *word,
                                           const char **value)
{
    const struct option_info *found = NULL;
    const char *expanded = abbreviation_expand(arena, word);
    *value = NULL;
    if (word[1] != '-') {
        while (*++word && (found = option_of_letter(*word)) && !found->argument)
            continue;
        *value = word[0] && word[1] ? word + 1 : NULL;
        return found && found->argument ? found : NULL;
    }
    const char *name = (expanded ? expanded : word) + 2;
    size_t length = strcspn(name, "=");
    for (const struct option_info *option = options; option < options + option_count; option++)
        if (strncmp(option->name, name, length) == 0 && (!found || !option->name[length]))
            found = option;
    *value = name[length] ? strchr(word, '=') + 1 : NULL;
    return found && found->argument ? found : NULL;
}

static void take_value(struct completer *completer, enum option_id id, const char *value)
{
    struct error unused;
    if (id == OPT_PMU)
        completer->job.model = model_named(completer->arena, value, &unused);
    if (id == OPT_METRIC_FILE && !text_equal(value, "-"))
        strings_add(completer->arena, &completer->job.selection.metric_files, value);
}

/* `item` is the end of the current word. */
static void offer(struct completer *completer, const char *item, struct strings names,
                  const char *suffix)
{
    for (size_t i = 0; i < names.count; i++) {
        size_t known = completer->offered.count;
        if (text_begins(names.items[i], item) &&
            numbering_add(&completer->offered, key_of_text(names.items[i])) == known)
            fprintf(completer->out, "%.*s%s%s\n", (int)(item - completer->current),
                    completer->current, names.items[i], suffix);
    }
}

static struct strings choices_of(struct arena *arena, enum option_id id)
{
    struct strings names = {0};
    struct strings entries = {0};
    for (const char *const *word = option_choices(id); word && *word; word++)
        strings_add(arena, &names, *word);
    if (id == OPT_ATTACH || id == OPT_TID)
        folder_list(arena, "/proc", &entries);
    for (size_t i = 0; i < entries.count; i++)
        if (isdigit((unsigned char)entries.items[i][0]))
            strings_add(arena, &names, entries.items[i]);
    return id == OPT_PMU           ? names_of_models(arena)
           : id == OPT_PRIV_LEVELS ? strings_split(arena, "u k uk", " ")
                                   : names;
}

static void complete_value(struct completer *completer, const struct option_info *option,
                           const char *value)
{
    struct arena *arena = completer->arena;
    enum option_id id = option->id;
    const char *colon = id == OPT_EXPORT ? strchr(value, ':') : NULL;
    const char *item = value + strlen(value);
    while (item > value && !strchr(",{", item[-1]))
        item--;
    if (option->traits & TAKES_FILE || colon) {
        fprintf(completer->out, "files %td\n", (colon ? colon + 1 : value) - completer->current);
        return;
    }
    fputs("words\n", completer->out);
    if (id == OPT_EVENTS || id == OPT_EVENT_INFO || id == OPT_SORT)
        offer(completer, item, names_of_events(arena, &completer->job, item), "");
    if (id == OPT_METRICS || id == OPT_EVENT_INFO || id == OPT_SORT)
        offer(completer, item, names_of_metrics(arena, &completer->job), "");
    offer(completer, item, choices_of(arena, id == OPT_EXPORT ? OPT_FORMAT : id),
          id == OPT_EXPORT ? ":" : "");
}

static void complete_option(struct completer *completer)
{
    const char *value = NULL;
    const struct option_info *begun = option_in(completer->arena, completer->current, &value);
    if (begun && value) {
        complete_value(completer, begun, value);
        return;
    }
    fputs("words\n", completer->out);
    for (const struct option_info *option = options; option < options + option_count; option++)
        if (text_begins(arena_printf(completer->arena, "--%s", option->name), completer->current))
            fprintf(completer->out, "--%s\t%s\n", option->name,
                    option_help(completer->arena, option));
}

int completion_print(struct arena *arena, struct strings words, FILE *out)
{
    size_t last = words.count - 1;
    struct completer completer = {arena, out, .current = words.items[last], .offered.arena = arena};
    size_t at = 0;
    for (; at < last && !text_equal(words.items[at], "--") &&
           (words.items[at][0] == '-' || completer.takes_files);
         at++) {
        const char *word = words.items[at];
        const char *value = NULL;
        const struct option_info *option = word[0] == '-' ? option_in(arena, word, &value) : NULL;
        completer.takes_files |= text_equal(word, "--report") || text_equal(word, "--history");
        if (!option || option->traits & MAY_OMIT_ARGUMENT)
            continue;
        if (!value && ++at == last) {
            complete_value(&completer, option, completer.current);
            return 0;
        }
        take_value(&completer, option->id, value ? value : words.items[at]);
    }
    if (at == last && completer.current[0] == '-')
        complete_option(&completer);
    else if (completer.takes_files)
        fputs("files 0\n", out);
    else
        fprintf(out, "command %zu\n", at + (at < last && text_equal(words.items[at], "--")));
    return 0;
}
