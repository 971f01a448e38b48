#include "pfcount/saved/scanner.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEPTH = 200
};

void scanner_open(struct scanner *scanner, const char *text, const char *end)
{
    *scanner = (struct scanner){.at = text, .end = end};
    /* Only as much of it is touched as one value needs. */
    scanner->texts = memory_checked(malloc((size_t)(end - text) + 1));
}

void scanner_close(struct scanner *scanner)
{
    free(scanner->texts);
    arena_release(&scanner->arena);
}

static bool refuse(struct scanner *scanner, const char *problem)
{
    scanner->problem = problem;
    return false;
}

static char peek(const struct scanner *scanner)
{
    return (char)(scanner->at < scanner->end ? *scanner->at : '\0');
}

static bool take_here(struct scanner *scanner, char sign)
{
    bool is_next = peek(scanner) == sign;
    scanner->at += is_next;
    return is_next;
}

bool scanner_is_done(struct scanner *scanner)
{
    const char *at = scanner->at;
    while (at < scanner->end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    scanner->at = at;
    return scanner->at == scanner->end;
}

bool scanner_take(struct scanner *scanner, char sign)
{
    return !scanner_is_done(scanner) && take_here(scanner, sign);
}

static const char *keep_text(struct scanner *scanner, const char *text, size_t length)
{
    if (scanner->skipping > 0)
        return NULL;
    char *kept = scanner->texts_end;
    scanner->texts_end = mempcpy(kept, text, length);
    *scanner->texts_end++ = '\0';
    return kept;
}

static bool decode(struct scanner *scanner, const char *quote, const char **text, size_t *length)
{
    json_set_alloc_funcs(memory_allocate, free);
    json_t *string = json_loadb(quote, (size_t)(scanner->at - quote), JSON_DECODE_ANY, NULL);
    if (!string) {
        scanner->at = quote;
        return refuse(scanner, "the string has a bad escape, a line break, or is not UTF-8");
    }
    *length = json_string_length(string);
    *text = keep_text(scanner, json_string_value(string), *length);
    json_decref(string);
    return true;
}

/* After its opening quote. */
static bool take_string(struct scanner *scanner, const char **text, size_t *length)
{
    const char *start = scanner->at;
    const char *at = start;
    bool is_plain = true;
    for (; at < scanner->end && *at != '"'; at++) {
        if (*at >= ' ' && *at <= '~' && *at != '\\')
            continue;
        is_plain = false;
        at += *at == '\\' && at + 1 < scanner->end;
    }
    scanner->at = at;
    if (!take_here(scanner, '"'))
        return refuse(scanner, "the string does not end");
    if (!is_plain)
        return decode(scanner, start - 1, text, length);
    *length = (size_t)(at - start);
    *text = keep_text(scanner, start, *length);
    return true;
}

static bool take_digits(struct scanner *scanner)
{
    const char *start = scanner->at;
    const char *at = start;
    while (at < scanner->end && *at >= '0' && *at <= '9')
        at++;
    scanner->at = at;
    return at > start || refuse(scanner, "a value or a digit is expected");
}

static bool take_number(struct scanner *scanner, struct node *node)
{
    const char *start = scanner->at;
    take_here(scanner, '-');
    if ((!take_here(scanner, '0') && !take_digits(scanner)) ||
        (take_here(scanner, '.') && !take_digits(scanner)))
        return false;
    if (take_here(scanner, 'e') || take_here(scanner, 'E')) {
        if (!take_here(scanner, '+'))
            take_here(scanner, '-');
        if (!take_digits(scanner))
            return false;
    }
    node->text = keep_text(scanner, start, (size_t)(scanner->at - start));
    return true;
}

static bool take_word(struct scanner *scanner, const char *word)
{
    while (*word)
        if (!take_here(scanner, *word++))
            return refuse(scanner, "a value is expected");
    return true;
}

static bool take_value(struct scanner *scanner, struct node node);

static bool take_key(struct scanner *scanner, struct node *member)
{
    if (!scanner_take(scanner, '"'))
        return refuse(scanner, "a key in double quotes is expected");
    return take_string(scanner, &member->key, &member->key_length) &&
           (scanner_take(scanner, ':') || refuse(scanner, "':' is expected"));
}

static bool take_members(struct scanner *scanner, struct node *node)
{
    bool is_object = node->kind == NODE_OBJECT;
    if (scanner_take(scanner, is_object ? '}' : ']'))
        return true;
    do {
        struct node member = {0};
        if ((is_object && !take_key(scanner, &member)) || !take_value(scanner, member))
            return false;
        node->count += scanner->skipping == 0;
    } while (scanner_take(scanner, ','));
    return scanner_take(scanner, is_object ? '}' : ']') ||
           refuse(scanner, is_object ? "',' or '}' is expected" : "',' or ']' is expected");
}

static bool take_holder(struct scanner *scanner, struct node *node)
{
    if (scanner->depth == MOST_DEPTH)
        return refuse(scanner, "the brackets nest too deeply");
    bool skips = node->kind == NODE_LIST && scanner->skips_lists;
    node->text = scanner->at++;
    scanner->depth++;
    scanner->skipping += skips;
    bool is_taken = take_members(scanner, node);
    scanner->skipping -= skips;
    scanner->depth--;
    return is_taken;
}

static bool take_contents(struct scanner *scanner, struct node *node)
{
    size_t length = 0;
    switch (scanner_is_done(scanner) ? '\0' : *scanner->at) {
    case '{':
    case '[':
        node->kind = *scanner->at == '{' ? NODE_OBJECT : NODE_LIST;
        return take_holder(scanner, node);
    case '"':
        node->kind = NODE_TEXT;
        scanner->at++;
        return take_string(scanner, &node->text, &length);
    case 't':
        node->kind = NODE_TRUE;
        return take_word(scanner, "true");
    case 'f':
        node->kind = NODE_FALSE;
        return take_word(scanner, "false");
    case 'n':
        node->kind = NODE_NULL;
        return take_word(scanner, "null");
    default:
        node->kind = NODE_NUMBER;
        return take_number(scanner, node);
    }
}

static bool take_value(struct scanner *scanner, struct node node)
{
    if (scanner->skipping > 0)
        return take_contents(scanner, &node);
    size_t index = scanner->count++;
    scanner->nodes = arena_grow(&scanner->arena, scanner->nodes, index, sizeof node);
    bool is_taken = take_contents(scanner, &node);
    node.size = scanner->count - index;
    scanner->nodes[index] = node;
    return is_taken;
}

const struct node *scanner_value(struct scanner *scanner)
{
    scanner->count = 0;
    scanner->texts_end = scanner->texts;
    return take_value(scanner, (struct node){0}) ? scanner->nodes : NULL;
}

bool node_is(const struct node *node, enum node_kind kind)
{
    return node && node->kind == kind;
}

size_t node_count(const struct node *node)
{
    return node ? node->count : 0;
}

const struct node *node_next(const struct node *holder, const struct node *member)
{
    return member ? member + member->size : holder + 1;
}

/* Of two members with one key, the last counts. */
const struct node *node_get(const struct node *object, const char *key)
{
    if (!node_is(object, NODE_OBJECT))
        return NULL;
    size_t length = strlen(key);
    const struct node *found = NULL;
    for (const struct node *member = object + 1; member < object + object->size;
         member += member->size)
        if (member->key_length == length && member->key[0] == key[0] &&
            strcmp(member->key, key) == 0)
            found = member;
    return found;
}
