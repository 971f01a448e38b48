#include "pfcount/report/json_scope.h"

#include <math.h>

#include "pfcount/measure/measure.h"

static void put_duration(struct json_writer *json, const char *key, uint64_t nanoseconds)
{
    json_put_number(json, key, nanoseconds > 0 ? (long double)nanoseconds : NAN);
}

static void put_counted(struct json_writer *json, struct arena *arena, const struct scope *scope)
{
    json_begin_object(json, "counted", JSON_FLAT);
    json_put_text(json, "target", target_names[scope->target]);
    json_put_text(json, "levels", levels_letters(scope->levels));
    json_put_text(json, "cpus", scope->cpus.count > 0 ? cpu_list_text(arena, &scope->cpus) : NULL);
    json_put_flag(json, "pinned", scope->pins_command);
    json_put_flag(json, "first_task_only", scope->first_task_only);
    json_put_text(json, "function", scope->triggers.function);
    json_put_text(json, "start", scope->triggers.start);
    json_put_text(json, "stop", scope->triggers.stop);
    json_put_flag(json, "every_pass", scope->triggers.repeat);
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
