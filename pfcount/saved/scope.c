#include "pfcount/saved/scope.h"

#include "base/limits.h"
#include "pfcount/saved/release_1_0.h"

struct function_loader {
    struct reader *reader;
    struct strings *functions;
};

static bool read_function(void *context, const struct node *item)
{
    const struct function_loader *loader = context;
    struct reader *reader = loader->reader;
    if (loader->functions->count == MAX_FUNCTIONS)
        reader_fail(reader, "there are more functions than the limit of %d", MAX_FUNCTIONS);
    strings_add(reader->arena, loader->functions, reader_item_text(reader, item, "functions"));
    return !reader->failed;
}

bool saved_read_functions(struct reader *reader, const struct document *document,
                          struct scope *scope)
{
    struct function_loader loader = {reader, &scope->triggers.functions};
    struct document counted = *document;
    counted.root = node_get(document->root, "counted");
    return loader.functions->count > 0 ||
           document_each(&counted, "functions", read_function, &loader, reader->error);
}

static struct triggers read_triggers(struct reader *reader, const struct node *object)
{
    struct triggers triggers = {
        .counts_children = reader_flag(object, "function_children"),
        .start = reader_text(reader, object, "start"),
        .stop = reader_text(reader, object, "stop"),
        .start_is_data = reader_flag(object, "start_is_data"),
        .stop_is_data = reader_flag(object, "stop_is_data"),
        .repeat = reader_flag(object, "every_pass"),
    };
    const char *only = reader_text(reader, object, "function");
    if (only)
        strings_add(reader->arena, &triggers.functions, only);
    const struct node *list = only ? NULL : reader_list(reader, object, "functions");
    const struct node *item = NULL;
    for (size_t i = 0; i < node_count(list) && !reader->failed; i++)
        read_function(&(struct function_loader){reader, &triggers.functions},
                      item = node_next(list, item));
    return triggers;
}

struct scope saved_read_scope(struct reader *reader, const struct node *root, const char *source)
{
    const struct node *object = node_get(root, "counted");
    if (!node_is(object, NODE_OBJECT))
        return scope_from_words(reader_text(reader, root, "scope"), source);
    struct scope scope = {
        .target = READER_CHOICE(reader, object, "target", target_names, TARGET_COMMAND),
        .levels = reader_levels(reader, object),
        .cgroups = reader_text(reader, object, "cgroups"),
        .pins_command = reader_flag(object, "pinned"),
        .first_task_only = reader_flag(object, "first_task_only"),
        .triggers = read_triggers(reader, object),
        .exec_pattern = reader_text(reader, object, "exec_pattern"),
        .exec_exclusion = reader_text(reader, object, "exec_exclude_pattern"),
        .has_markers = reader_flag(object, "markers"),
        .is_controlled = reader_flag(object, "control"),
        .starts_disabled = reader_flag(object, "start_disabled"),
        .start_delay = (uint64_t)reader_whole(reader, object, "start_delay", INT64_MAX, 0),
        .timeout = (uint64_t)reader_whole(reader, object, "timeout", INT64_MAX, 0),
    };
    const char *cpus = reader_glance(reader, object, "cpus");
    if (cpus && !reader->failed)
        reader->failed = !cpu_list_parse(reader->arena, cpus, &scope.cpus, reader->error);
    return scope;
}
