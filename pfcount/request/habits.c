#include "pfcount/request/habits.h"

#include <ctype.h>
#include <string.h>

#include "base/host_file.h"
#include "base/text.h"

/* Linux keeps the numbers below this for the tasks of its start. */
enum {
    FIRST_LIKELY_TID = 300
};

static const struct {
    const char *names; /* Each between spaces. */
    const char *ours;
} spellings[] = {
    {" I ", "for perf stat's -I MS, write --print-interval MS"},
    {" n ", "for perf stat's -n, write -e duration_time; for hyperfine's, --name NAME"},
    {" S ",
     "for perf stat's -S, write --prepare sync; for hyperfine's, SHELL -c LINE as the command"},
    {" null ", "write -e duration_time"},
    {" sync ", "write --prepare sync"},
    {" post conclude ", "--prepare runs before each run, and --cleanup after the last"},
    {" g group ", "write -e '{a,b}'"},
    {" b bpf-prog bpf-counters bpf-attr-map ",
     "pfcount uses no BPF; for many cgroups, write -G 'PATTERN'"},
    {" for-each-cgroup ", "write -G 'PATTERN', with * as in a shell"},
    {" per-cache per-cluster ", "write --per-core or --per-die"},
    {" percore-show-thread ", "write --per-core"},
    {" no-merge hybrid-merge cputype ", "name one PMU, as in -e cpu_core/cycles/"},
    {" pfm-events ", "write -e, which takes libpfm4's names"},
    {" scale no-scale ", "counts are scaled and marked; --format csv has the raw one too"},
    {" no-big-num ", "leave it out; digits are grouped only with -B"},
    {" log-fd ", "write -o /dev/fd/N"},
    {" quiet ", "write -o /dev/null"},
    {" table ", "--format json has each run, and --format table a line for each case"},
    {" metric-only interval-clear ", "write --format table"},
    {" interval-count ", "write -t SECONDS"},
    {" summary no-csv-summary ", "leave it out; the totals always follow the intervals"},
    {" metric-no-group metric-no-merge metric-no-threshold ",
     "--split runs counts all of a metric's inputs exactly"},
    {" T transaction smi-cost iostat ", "write -m with a metric that pfcount -l lists"},
    {" runs ", "write -r N"},
    {" min-runs max-runs ", "write -r auto, and --time-budget S"},
    {" w ", "write --warmup N"},
    {" N ", "write --no-shell"},
    {" s ", "write --setup LINE"},
    {" command-name ", "write --name NAME"},
    {" P parameter-scan parameter-step-size ", "write --param NAME=FIRST..LAST[:STEP]"},
    {" parameter-list ", "write --param NAME=a,b,c"},
    {" reference reference-name ", "give it as the first -c, with which the others are compared"},
    {" export-json ", "write --export json:FILE"},
    {" export-csv ", "write --export csv:FILE"},
    {" export-markdown export-asciidoc export-orgmode ", "write --export markdown:FILE"},
    {" show-output ", "leave it out; the output is shown unless --no-cmd-output is given"},
    {" input ", "write <FILE; every run gets the same stdin"},
    {" style time-unit ", "--format table has readable units, and NO_COLOR turns colour off"},
};

struct argument habit_translate(struct arena *arena, const struct option_info *option,
                                struct argument argument)
{
    const char *text = argument.text;
    if (option->id == OPT_FORMAT && !option->argument)
        argument.text = "jsonl";
    if (!(option->traits & IS_IN_MS) || !text || !text[0])
        return argument;
    if (option->id == OPT_START_DELAY && text_equal(text, "-1"))
        return (struct argument){OPT_START_DISABLED, .origin = argument.origin};
    if (isdigit((unsigned char)text[strlen(text) - 1]))
        argument.text = arena_printf(arena, "%sms", text);
    return argument;
}

bool habit_remedy(const char *name, struct error *error)
{
    size_t length = strlen(name);
    for (size_t i = 0; length > 0 && name[0] != ' ' && i < COUNT_OF(spellings); i++)
        for (const char *at = spellings[i].names; (at = strstr(at, name)); at++)
            if (at[-1] == ' ' && at[length] == ' ')
                return error_remedy(error, "%s", spellings[i].ours);
    return true;
}

static const struct argument *last_of(const struct arguments *typed, enum option_id id)
{
    for (size_t i = typed->count; i-- > 0;)
        if (typed->items[i].id == id)
            return &typed->items[i];
    return NULL;
}

static void hint_at_thread(struct arena *arena, const struct argument *timeout,
                           struct strings *hints)
{
    uint64_t number = 0;
    const char *name = timeout && text_to_u64(timeout->text, &number) && number >= FIRST_LIKELY_TID
                           ? process_read(arena, "/proc/%s/comm", timeout->text)
                           : NULL;
    if (name)
        strings_printf(arena, hints,
                       "-t %s is a timeout in seconds; for the thread of %s, write --tid %s",
                       timeout->text, name, timeout->text);
}

bool habits_check(struct arena *arena, const struct arguments *typed, struct strings *hints,
                  struct error *error)
{
    const char *word = typed->command && !typed->has_dashes ? typed->command[0] : "";
    const struct argument *outfile = last_of(typed, OPT_OUTFILE);
    hint_at_thread(arena, last_of(typed, OPT_SESSION_TIMEOUT), hints);
    if (typed->count == 0 && text_equal(word, "stat"))
        strings_add(arena, hints,
                    "this runs stat(1); to count as perf stat does, leave the word out");
    if (outfile && (text_equal(outfile->text, "pipe") || text_equal(outfile->text, "null")))
        strings_printf(
            arena, hints,
            "the results go to a file named %s; for hyperfine's --output, write --no-cmd-output=%s",
            outfile->text, outfile->text);
    if (!last_of(typed, OPT_HOST_INFO) || !isdigit((unsigned char)word[0]))
        return true;
    error_set(error, "-I describes this host, and takes no '%s'", word);
    return habit_remedy("I", error);
}
