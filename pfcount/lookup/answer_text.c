#include "pfcount/lookup/answer.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "pfcount/report/escape.h"

enum {
    LABEL_WIDTH = 9,
    WORDS_WIDTH = 80 - LABEL_WIDTH - 2,
};

struct printer {
    FILE *out;
    struct arena *arena;
};

static PRINTF_LIKE(3, 4) void line(const struct printer *printer, const char *label,
                                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(printer->arena, format, arguments);
    va_end(arguments);
    /* Some of libpfm4's descriptions are laid out over several lines. */
    for (char *space = text; (space = strpbrk(space, "\t\n"));)
        *space = ' ';
    fprintf(printer->out, "%-*s: %s\n", LABEL_WIDTH, label,
            escape_plain(printer->arena, text_trim(text)));
}

static void optional_line(const struct printer *printer, const char *label, const char *text)
{
    if (text && *text)
        line(printer, label, "%s", text);
}

static void print_status(const struct printer *printer, const char *label,
                         const struct lookup_status *status)
{
    static const char *const verdicts[] = {
        [COUNTABLE_UNKNOWN] = "not tried",
        [COUNTABLE_YES] = "can be counted here",
        [COUNTABLE_NO] = "cannot be counted here",
    };
    line(printer, label, "%s%s%s%s%s", verdicts[status->countable], status->cause ? ": " : "",
         status->cause ? status->cause : "", status->remedy ? "; " : "",
         status->remedy ? status->remedy : "");
}

static void print_encoding(const struct printer *printer, const struct encoding *encoding)
{
    const char *rest = encoding->config2
                           ? arena_printf(printer->arena, " config2=0x%" PRIx64, encoding->config2)
                           : "";
    line(printer, "Encoding", "config=0x%" PRIx64 " config1=0x%" PRIx64 "%s", encoding->config,
         encoding->config1, rest);
}

static void print_event(const struct printer *printer, const struct lookup_event *event)
{
    const struct event_info *info = &event->info;
    line(printer, "Name", "%s", info->name);
    line(printer, "PMU", "%s", info->pmu);
    if (info->has_code)
        line(printer, "Code", "0x%" PRIx64, info->code);
    if (info->counters)
        line(printer, "Counters", "[ %s ]", counters_text(printer->arena, info->counters));
    optional_line(printer, "Desc", info->description);
    optional_line(printer, "Unit", event->unit);
    for (size_t i = 0; i < info->mask_count; i++)
        line(printer, "Umask", "0x%02" PRIx64 " : [%s] : %s", info->masks[i].code,
             info->masks[i].name, info->masks[i].description);
    for (size_t i = 0; i < info->modifier_count; i++)
        line(printer, "Modifier", "[%s] : %s", info->modifiers[i].name,
             info->modifiers[i].description);
    if (event->has_encoding)
        print_encoding(printer, &event->encoding);
    for (size_t i = 0; i < info->notes.count; i++)
        line(printer, "Note", "%s", info->notes.items[i]);
    print_status(printer, "Status", &event->status);
}

static void print_metric(const struct printer *printer, const struct metric *metric)
{
    line(printer, "Name", "%s", metric->name);
    optional_line(printer, "PMU", metric->model);
    line(printer, "Formula", "%s", lookup_formula(printer->arena, metric));
    if (metric->vendor_formula)
        optional_line(printer, "Inputs", strings_join(printer->arena, metric->inputs, " "));
    optional_line(printer, "Threshold",
                  metric->threshold ? metric->threshold->vendor_formula : NULL);
    optional_line(printer, "Desc", metric->description);
    optional_line(printer, "Unit", metric->unit);
    optional_line(printer, "Group", metric->group);
    optional_line(printer, "Note", metric->note);
    if (metric->doubt)
        line(printer, "Note", "it is approximate here: %s", metric->doubt);
}

static void print_blocks(const struct printer *printer, const struct lookup *lookup)
{
    for (size_t i = 0; i < lookup->event_count + lookup->metrics.count; i++) {
        if (i > 0)
            fputc('\n', printer->out);
        if (i < lookup->event_count)
            print_event(printer, &lookup->events[i]);
        else
            print_metric(printer, &lookup->metrics.items[i - lookup->event_count]);
    }
}

static void print_list(const struct printer *printer, const struct lookup *lookup)
{
    for (size_t i = 0; i < lookup->event_count; i++) {
        const struct event_info *info = &lookup->events[i].info;
        const char *name = escape_plain(printer->arena, info->name);
        const char *mark =
            lookup->events[i].status.countable == COUNTABLE_NO ? " # cannot be counted here" : "";
        if (info->mask_count == 0)
            fprintf(printer->out, "%s%s\n", name, mark);
        for (size_t j = 0; j < info->mask_count; j++)
            fprintf(printer->out, "%s:%s%s\n", name, info->masks[j].name, mark);
    }
    for (size_t i = 0; i < lookup->metrics.count; i++) {
        const struct metric *metric = &lookup->metrics.items[i];
        fprintf(printer->out, "%s = %s", escape_plain(printer->arena, metric->name),
                escape_plain(printer->arena, lookup_formula(printer->arena, metric)));
        if (metric->group)
            fprintf(printer->out, " # in %s", escape_plain(printer->arena, metric->group));
        fputc('\n', printer->out);
    }
}

void lookup_print_text(FILE *out, struct arena *arena, const struct lookup *lookup)
{
    struct printer printer = {out, arena};
    if (lookup->mode == MODE_EVENT_INFO)
        print_blocks(&printer, lookup);
    else
        print_list(&printer, lookup);
}

/* Each line repeats the label, so that grep finds them all. */
static void print_words(const struct printer *printer, const char *label,
                        const struct strings *words)
{
    for (size_t first = 0, end = 0; first < words->count; first = end) {
        size_t width = strlen(words->items[end++]);
        while (end < words->count && (width += 1 + strlen(words->items[end])) <= WORDS_WIDTH)
            end++;
        line(printer, label, "%s",
             text_join(printer->arena, words->items + first, end - first, " "));
    }
}

static void print_pmu(const struct printer *printer, const struct lookup_pmu *pmu)
{
    const char *size =
        arena_printf(printer->arena, "%u counter%s", pmu->counters, text_plural(pmu->counters));
    if (pmu->fixed_counters > 0)
        size = arena_printf(printer->arena, "%s and %u fixed", size, pmu->fixed_counters);
    if (pmu->boxes > 1)
        size = arena_printf(printer->arena, "up to %zu boxes of %s", pmu->boxes, size);
    line(printer, "PMU", "%s : %s : %s", pmu->name, size, pmu->description);
}

static void print_model(const struct printer *printer, const struct lookup_host *host)
{
    const struct cpu_model *model = host->model;
    line(printer, "Model", "%s : %s", model->name, model->description);
    if (model->counter_bits > 0)
        line(printer, "Width", "%u bits", model->counter_bits);
    optional_line(printer, "Note", model->note);
    for (size_t i = 0; i < host->pmu_count; i++)
        print_pmu(printer, &host->pmus[i]);
}

static void print_facts(const struct printer *printer, const struct host_facts *facts)
{
    line(printer, "Machine", "%s, and the kernel shows %s core PMU",
         facts->virtual_machine ? "virtual" : "not known to be virtual",
         facts->has_core_pmu ? "a" : "no");
    if (facts->has_perf_event)
        line(printer, "Paranoid", "%d%s", facts->paranoid,
             facts->privileged ? ", from which this user is exempt" : "");
    line(printer, "Watchdog", "%s",
         facts->nmi_watchdog ? "on, so it may hold one of the core's counters" : "off");
}

void lookup_print_host_text(FILE *out, struct arena *arena, const struct lookup_host *host)
{
    struct printer printer = {out, arena};
    const struct cpu_identity *cpu = host->cpu;
    if (*cpu->vendor)
        line(&printer, "CPU", "%s (vendor %s, family %" PRIu64 ", model %" PRIu64 ")",
             *cpu->name ? cpu->name : "unnamed", cpu->vendor, cpu->family, cpu->model);
    else
        line(&printer, "CPU", "%s", *cpu->name ? cpu->name : "unknown");
    line(&printer, "Kernel", "%s", host->kernel);
    print_model(&printer, host);
    if (host->table_status.cause)
        line(&printer, "Table", "none: %s; %s", host->table_status.cause,
             host->table_status.remedy);
    else
        line(&printer, "Table", "%s, for %s", strings_join(arena, host->own_tables, " and "),
             host->identifier);
    optional_line(&printer, "Index", host->index);
    print_words(&printer, "Devices", &host->devices);
    print_facts(&printer, &host->facts);
    for (size_t i = 0; i < host->check_count; i++)
        print_status(&printer, host->checks[i].label, &host->checks[i].status);
    print_words(&printer, "Models", &host->names.models);
    print_words(&printer, "libpfm4", &host->names.libpfm_pmus);
    print_words(&printer, "Tables", &host->names.vendor_tables);
}
