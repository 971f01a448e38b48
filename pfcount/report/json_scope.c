#include "pfcount/report/json_scope.h"

#include <math.h>

#include "pfcount/measure/measure.h"

static void put_duration(struct json_writer *json, const char *key, uint64_t nanoseconds)
{
    json_put_number(json, key, nanoseconds > 0 ? (long double)nanoseconds : NAN);
}

static void put_triggers(struct json_writer *json, const struct triggers *triggers)
{
    const struct strings *functions = &triggers->functions;
    json_put_text(json, "function", functions->count == 1 ? functions->items[0] : NULL);
    json_put_texts(json, "functions", functions->items, functions->count, JSON_FLAT);
    json_put_flag(json, "function_children", triggers->counts_children);
    json_put_text(json, "start", triggers->start);
    json_put_text(json, "stop", triggers->stop);
    json_put_flag(json, "start_is_data", triggers->start_is_data);
    json_put_flag(json, "stop_is_data", triggers->stop_is_data);
    json_put_flag(json, "every_pass", triggers->repeat);
}

static void put_counted(struct json_writer *json, struct arena *arena, const struct scope *scope)
{
    json_begin_object(json, "counted", JSON_FLAT);
    json_put_text(json, "target", target_names[scope->target]);
    json_put_text(json, "levels", levels_letters(scope->levels));
    json_put_text(json, "cpus", scope->cpus.count > 0 ? cpu_list_text(arena, &scope->cpus) : NULL);
    json_put_text(json, "cgroups", scope->cgroups);
    json_put_flag(json, "pinned", scope->pins_command);
    json_put_flag(json, "first_task_only", scope->first_task_only);
    put_triggers(json, &scope->triggers);
    json_put_text(json, "exec_pattern", scope->exec_pattern);
    json_put_text(json, "exec_exclude_pattern", scope->exec_exclusion);
    json_put_flag(json, "markers", scope->has_markers);
    json_put_flag(json, "control", scope->is_controlled);
    json_put_flag(json, "start_disabled", scope->starts_disabled);
    put_duration(json, "start_delay", scope->start_delay);
    put_duration(json, "timeout", scope->timeout);
    json_end(json);
}

void json_put_scope(struct json_writer *json, const struct scope *scope)
{
    struct arena scratch = {0};
    json_put_text(json, "scope", scope_words(&scratch, scope));
    if (scope->is_unrecorded)
        json_put_null(json, "counted");
    else
        put_counted(json, &scratch, scope);
    arena_release(&scratch);
}
