#include "pfcount/saved/misfit.h"

#include <ctype.h>
#include <string.h>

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

static void explain_damage(const char *text, const struct scanner *scanner, struct error *error)
{
    size_t line = 1;
    const char *line_start = text;
    for (const char *at = text; at < scanner->at; at++) {
        line += *at == '\n';
        line_start = *at == '\n' ? at + 1 : line_start;
    }
    if (scanner->at == scanner->end) {
        error_set(error, "it is cut short at line %zu", line);
        error_remedy(error, check_the_run);
    } else {
        error_set(error, "it is damaged at line %zu, column %td: %s", line,
                  scanner->at - line_start + 1, scanner->problem);
    }
}

static void explain_surplus(const struct node *first, const char *rest, const char *end,
                            struct error *error)
{
    if (node_get(first, "event")) {
        error_set(error, "it is JSON Lines, not one JSON document");
        error_remedy(error, save_as_json);
    } else if (!node_get(first, "results")) {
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

bool misfit_explain(const char *text, const struct scanner *scanner, const struct node *first,
                    struct error *error)
{
    size_t size = (size_t)(scanner->end - text);
    const char *start = text;
    while (start < scanner->end && isspace((unsigned char)*start))
        start++;
    if (start == scanner->end) {
        error_set(error, "it is empty");
        error_remedy(error, check_the_run);
    } else if (*start != '{' || (size > 1 && text[1] == '\0')) {
        explain_other_text(text, size, error);
    } else if (first) {
        explain_surplus(first, scanner->at, scanner->end, error);
    } else {
        explain_damage(text, scanner, error);
    }
    return false;
}
