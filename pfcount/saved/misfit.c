#include "pfcount/saved/misfit.h"

#include <string.h>

#include "pfcount/saved/json_text.h"

static const char save_as_json[] = "save it with --format json -o FILE";
static const char check_the_run[] = "check that the run finished, and that the disk was not full";

static bool holds(const char *text, size_t size, const char *part)
{
    return memmem(text, size, part, strlen(part)) != NULL;
}

/* For a text that does not begin as JSON, or that has more after its first value. */
static void explain_other_text(const char *text, size_t size, struct error *error)
{
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memchr(text, '\0', 2))) {
        error_set(error, "it is UTF-16 or binary, not JSON");
        error_remedy(error, "convert it to UTF-8");
    } else if (holds(text, size, "\"version\"") && holds(text, size, "\"results\"")) {
        error_set(error, "other text comes before the JSON, perhaps the command's own output");
        error_remedy(error, "delete that text, or %s", save_as_json);
    } else {
        bool is_csv = holds(text, size, "event,value,") || holds(text, size, "event;value;");
        error_set(error, is_csv ? "it is CSV, not JSON" : "it is not JSON");
        error_remedy(error, save_as_json);
    }
}

static void explain_damage(const json_error_t *fault, bool is_at_end, struct error *error)
{
    if (json_error_code(fault) == json_error_premature_end_of_input ||
        is_at_end) {
        error_set(error, "it is cut short at line %d", fault->line);
        error_remedy(error, check_the_run);
    } else {
        error_set(error, "it is damaged at line %d, column %d: %s", fault->line, fault->column,
                  fault->text);
    }
}

static void explain_surplus(const json_t *first, const char *rest, const char *end,
                            struct error *error)
{
    if (json_object_get(first, "event")) {
        error_set(error, "it is JSON Lines, not one JSON document");
        error_remedy(error, save_as_json);
    } else if (!json_object_get(first, "results")) {
        error_set(error, "other JSON comes first, perhaps the command's own output");
        error_remedy(error, "delete that text, or %s", save_as_json);
    } else if (holds(rest, (size_t)(end - rest), "\"results\"")) {
        error_set(error, "it holds several results, as --append leaves them");
        error_remedy(error, "give each a file of its own; jq -s '.[-1]' picks the last");
    } else {
        error_set(error, "other text follows the JSON");
        error_remedy(error, "delete that text, or %s", save_as_json);
    }
}

bool misfit_explain(const char *text, size_t size, struct error *error)
{
    struct span rest = {text, text + size};
    span_skip_space(&rest);
    if (rest.at == rest.end) {
        error_set(error, "it is empty");
        return error_remedy(error, check_the_run);
    }
    if (*rest.at != '{' || (size > 1 && text[1] == '\0')) {
        explain_other_text(text, size, error);
        return false;
    }
    json_error_t fault;
    rest.at = text;
    json_t *first = span_parse(&rest, &fault);
    if (first)
        explain_surplus(first, rest.at, rest.end, error);
    else
        explain_damage(&fault, rest.at == rest.end, error);
    json_decref(first);
    return false;
}
