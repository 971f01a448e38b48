#include "pfcount/saved/saved.h"

#include <limits.h>
#include <stdlib.h>
#include <time.h>

#include "base/limits.h"
#include "pfcount/saved/findings.h"
#include "pfcount/saved/rows.h"
#include "pfcount/saved/scope.h"

struct loader {
    struct reader reader;
    struct result *result;
};

static const struct scope *read_own_scope(struct reader *reader, const struct node *object,
                                          const struct result *result)
{
    if (!node_is(node_get(object, "counted"), NODE_OBJECT))
        return NULL;
    struct scope *scope = ARENA_NEW(reader->arena, struct scope, 1);
    *scope = saved_read_scope(reader, object, result->source);
    return scope;
}

static bool read_case(void *context, const struct node *object)
{
    struct loader *loader = context;
    struct reader *reader = &loader->reader;
    struct result *result = loader->result;
    const struct node *words = reader_list(reader, object, "argv");
    const char **argv = ARENA_NEW(reader->arena, const char *, node_count(words) + 1);
    const struct node *word = NULL;
    for (size_t i = 0; i < node_count(words); i++)
        argv[i] = reader_item_text(reader, word = node_next(words, word), "argv");
    *ARENA_PUSH(reader->arena, result->cases, result->case_count) = (struct case_result){
        .command = {argv, reader_text(reader, object, "line"), reader_text(reader, object, "name"),
                    reader_pairs(reader, object, "parameters"),
                    .sweep = (size_t)reader_whole(reader, object, "sweep", INT_MAX, 0)},
        .failed_runs = (size_t)reader_whole(reader, object, "failed_runs", INT_MAX, 0),
        .error = reader_text(reader, object, "error"),
        .scope = read_own_scope(reader, object, result),
        .tool = READER_CHOICE(reader, object, "tool", simulator_tool_names, result->simulator.tool),
        .saw_threads = node_get(object, "threads") ? reader_flag(object, "threads")
                                                   : result->simulator.saw_threads,
        .run_count = (size_t)reader_whole(reader, object, "run_count", INT_MAX, 1),
        .exit_status = (int)reader_whole(reader, object, "exit_status", UCHAR_MAX, 0),
        .real_time = (uint64_t)reader_whole(reader, object, "real_time", INT64_MAX, 0),
        .user_time = (uint64_t)reader_whole(reader, object, "user_time", INT64_MAX, 0),
        .system_time = (uint64_t)reader_whole(reader, object, "system_time", INT64_MAX, 0),
    };
    return !reader->failed;
}

static bool read_ending(void *context, const struct node *object)
{
    struct loader *loader = context;
    struct reader *reader = &loader->reader;
    struct result *result = loader->result;
    *ARENA_PUSH(reader->arena, result->endings, result->ending_count) = (struct ending){
        .case_index = saved_read_case(reader, result, object),
        .rank = (long)reader_whole(reader, object, "rank", INT_MAX - 1, -1),
        .end = READER_CHOICE(reader, object, "end", end_names, END_EXITED),
        .status = (int)reader_whole(reader, object, "status", UCHAR_MAX, 0),
        .signal = (int)reader_whole(reader, object, "signal", UCHAR_MAX, 0),
        .is_counted = !reader_flag(object, "left_out"),
    };
    return !reader->failed;
}

static bool read_note(void *context, const struct node *item)
{
    struct loader *loader = context;
    notes_add(loader->result->notes, "%s", reader_item_text(&loader->reader, item, "note"));
    return !loader->reader.failed;
}

static bool read_seat(void *context, const struct node *object)
{
    struct loader *loader = context;
    struct reader *reader = &loader->reader;
    struct topology *topology = &loader->result->topology;
    struct seat seat = {(int)reader_whole(reader, object, "cpu", MAX_CPUS - 1, 0),
                        (int)reader_whole(reader, object, "node", INT_MAX - 1, 0),
                        (int)reader_whole(reader, object, "socket", INT_MAX - 1, 0),
                        (int)reader_whole(reader, object, "die", INT_MAX - 1, 0),
                        (int)reader_whole(reader, object, "core", INT_MAX - 1, 0)};
    if (topology->count > 0 && seat.cpu <= topology->seats[topology->count - 1].cpu)
        reader_fail(reader, "the CPUs are not in ascending order");
    *ARENA_PUSH(reader->arena, topology->seats, topology->count) = seat;
    return !reader->failed;
}

static int64_t read_date(struct reader *reader, const struct node *root)
{
    const char *text = reader_glance(reader, root, "date");
    struct tm parts = {0};
    return text && strptime(text, "%Y-%m-%dT%H:%M:%SZ", &parts) ? timegm(&parts) : 0;
}

/* Release 1.0 had only the stock tools, and did not say so. */
static struct simulator read_simulator(struct reader *reader, const struct node *root,
                                       const struct result *result)
{
    const struct node *object = node_get(root, "simulator");
    if (!result_has_source(result, "simulate"))
        return (struct simulator){0};
    return (struct simulator){
        .tool = READER_CHOICE(reader, object, "tool", simulator_tool_names, SIMULATOR_STOCK),
        .valgrind = reader_text(reader, object, "valgrind"),
        .is_reproducible = reader_flag(object, "reproducible"),
        .saw_threads = reader_flag(object, "threads"),
        .shell = reader_text(reader, object, "shell"),
        .environment_digest = reader_text(reader, object, "environment"),
        .variable_count = (size_t)reader_whole(reader, object, "variables", INT_MAX, 0),
        .environment_bytes = (size_t)reader_whole(reader, object, "bytes", INT_MAX, 0),
    };
}

static bool read_variable(void *context, const struct node *item)
{
    struct loader *loader = context;
    strings_add(loader->reader.arena, &loader->result->simulator.added_variables,
                reader_item_text(&loader->reader, item, "env"));
    return !loader->reader.failed;
}

static bool read_origin(struct reader *reader, const struct node *root, struct result *result)
{
    const struct node *host = node_get(root, "host");
    result->source = reader_needed_text(reader, root, "source");
    result->model = reader_text(reader, root, "model");
    result->simulator = read_simulator(reader, root, result);
    result->scope = saved_read_scope(reader, root, result->source);
    result->date = read_date(reader, root);
    result->tags = reader_pairs(reader, root, "tags");
    result->has_trimmed_intervals = reader_flag(root, "trimmed_intervals");
    result->suite = reader_text(reader, root, "suite");
    result->host = (struct host){
        .name = reader_text(reader, host, "name"),
        .kernel = reader_text(reader, host, "kernel"),
        .architecture = reader_text(reader, host, "architecture"),
        .cpu = reader_text(reader, host, "cpu"),
        .cpu_vendor = reader_text(reader, host, "cpu_vendor"),
        .cpu_family = (uint64_t)reader_whole(reader, host, "cpu_family", INT64_MAX, 0),
        .cpu_model = (uint64_t)reader_whole(reader, host, "cpu_model", INT64_MAX, 0),
        .cpu_count = (long)reader_whole(reader, host, "cpu_count", INT_MAX, 0),
        .rank = (long)reader_whole(reader, host, "rank", INT_MAX - 1, -1),
        .rank_count = (long)reader_whole(reader, host, "rank_count", INT_MAX, -1),
    };
    return !reader->failed;
}

static bool check_version(const struct node *root, struct error *error)
{
    const struct node *number = node_get(root, "version");
    double version = node_is(number, NODE_NUMBER) ? strtod(number->text, NULL) : 0;
    if (version > SAVED_VERSION) {
        error_set(error, "its format is version %g, and this pfcount reads version %d", version,
                  SAVED_VERSION);
        return error_remedy(error, "use a later pfcount");
    }
    if (version == SAVED_VERSION && node_is(node_get(root, "results"), NODE_LIST))
        return true;
    error_set(error, "it is JSON, but not a result: it needs \"version\": %d and \"results\"",
              SAVED_VERSION);
    return error_remedy(error, "save one with --format json -o FILE");
}

static bool check_cases(const struct result *result, struct error *error)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (!result->cases[i].command.name != !result->cases->command.name)
            return error_set(error, "only some of its commands have a name");
    return !result->suite || result_has_names(result) ||
           error_set(error, "it is of a suite, but has no named commands");
}

bool saved_parse(const char *text, size_t size, struct result *result, struct error *error)
{
    struct loader loader = {.reader = {.arena = result->arena, .error = error}, .result = result};
    struct document document;
    bool is_read = document_open(&document, text, size, error) &&
                   check_version(document.root, error) &&
                   read_origin(&loader.reader, document.root, result) &&
                   saved_read_functions(&loader.reader, &document, &result->scope) &&
                   document_each(&document, "commands", read_case, &loader, error) &&
                   check_cases(result, error) &&
                   document_each(&document, "endings", read_ending, &loader, error) &&
                   document_each(&document, "env", read_variable, &loader, error) &&
                   document_each(&document, "topology", read_seat, &loader, error) &&
                   saved_read_rows(&document, result, error) &&
                   saved_read_findings(&document, result, error) &&
                   document_each(&document, "notes", read_note, &loader, error);
    document_close(&document);
    return is_read;
}
