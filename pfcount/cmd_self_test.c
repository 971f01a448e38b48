#include "pfcount/cmd_self_test.h"

#include <stdlib.h>

#include "libevents/vendor/chip.h"
#include "pfcount/origin.h"
#include "pfcount/output/output.h"
#include "pfcount/perf/host.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/json.h"
#include "pfcount/say.h"

enum {
    SELF_TEST_VERSION = 1
};

static const char *const finding_names[] = {
    [FINDING_RIGHT] = "right", [FINDING_WRONG] = "wrong", [FINDING_NOT_TRIED] = "not-tried"};

static size_t count_findings(struct checks checks, enum finding finding)
{
    size_t count = 0;
    for (size_t i = 0; i < checks.count; i++)
        count += checks.items[i].finding == finding;
    return count;
}

static void print_text(FILE *out, struct arena *arena, const struct host *host,
                       struct checks checks)
{
    const char *cpu = arena_printf(arena, "%s (%s)", host->cpu ? host->cpu : "unnamed",
                                   chip_of(NULL)->kinds->identifier);
    fprintf(out, "# " PACKAGE_STRING " on Linux %s, %s%s\n# CPU: %s\n",
            escape_plain(arena, host->kernel), host->architecture,
            host_is_virtual() ? ", in a virtual machine" : "", escape_plain(arena, cpu));
    for (size_t i = 0; i < checks.count; i++)
        fprintf(out, "%-9s %-12s # %s\n", finding_names[checks.items[i].finding],
                checks.items[i].name, escape_plain(arena, checks.items[i].detail));
    fprintf(out, "# %zu right, %zu wrong, %zu not tried\n", count_findings(checks, FINDING_RIGHT),
            count_findings(checks, FINDING_WRONG), count_findings(checks, FINDING_NOT_TRIED));
}

static void print_json(FILE *out, const struct host *host, struct checks checks)
{
    struct json_writer json = {.out = out};
    json_begin_object(&json, NULL, JSON_TALL);
    json_put_number(&json, "version", SELF_TEST_VERSION);
    json_put_text(&json, "pfcount", PACKAGE_VERSION);
    json_put_text(&json, "kernel", host->kernel);
    json_put_text(&json, "architecture", host->architecture);
    json_put_text(&json, "cpu", host->cpu);
    json_put_text(&json, "identifier", chip_of(NULL)->kinds->identifier);
    json_put_flag(&json, "virtual_machine", host_is_virtual());
    json_put_flag(&json, "nmi_watchdog", host_facts_read().nmi_watchdog);
    json_begin_list(&json, "checks", JSON_TALL);
    for (size_t i = 0; i < checks.count; i++) {
        json_begin_object(&json, NULL, JSON_FLAT);
        json_put_text(&json, "name", checks.items[i].name);
        json_put_text(&json, "verdict", finding_names[checks.items[i].finding]);
        json_put_number(&json, "expected", checks.items[i].expected);
        json_put_number(&json, "measured", checks.items[i].measured);
        json_put_text(&json, "detail", checks.items[i].detail);
        json_end(&json);
    }
    json_end(&json);
    json_end(&json);
}

int cmd_self_test(struct arena *arena, const struct job *job, job_settler *settle)
{
    struct error error;
    struct output output;
    if (!output_open(&output, arena, job, &job->output, &error))
        return say_error(&error);
    struct checks checks = checks_run(arena, settle);
    struct host host = origin_host(arena);
    origin_add_cpu(&host);
    if (job->output.format == FORMAT_JSON)
        print_json(output_begin(&output), &host, checks);
    else
        print_text(output_begin(&output), arena, &host, checks);
    output_commit(&output, true);
    if (!output_close(&output))
        return STATUS_FAILED;
    return count_findings(checks, FINDING_WRONG) > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
