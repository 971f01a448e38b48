#include "pfcount/report/json.h"

#include <inttypes.h>

#include "pfcount/report/escape.h"
#include "pfcount/report/number.h"

static void begin_line(const struct json_writer *json)
{
    fputc('\n', json->out);
    for (unsigned i = 0; i < json->depth; i++)
        if (json->open[i].is_tall)
            fputs("  ", json->out);
}

static void begin_member(struct json_writer *json, const char *key)
{
    if (json->depth == 0)
        return;
    bool is_tall = json->open[json->depth - 1].is_tall;
    if (json->open[json->depth - 1].has_members)
        fputs(is_tall ? "," : ", ", json->out);
    json->open[json->depth - 1].has_members = true;
    if (is_tall)
        begin_line(json);
    if (key) {
        escape_json(json->out, key, json->spells_stray_bytes);
        fputs(": ", json->out);
    }
}

static void begin(struct json_writer *json, const char *key, const char *brackets,
                  enum json_layout layout)
{
    begin_member(json, key);
    fputc(brackets[0], json->out);
    json->open[json->depth].closer = brackets[1];
    json->open[json->depth].is_tall = layout == JSON_TALL;
    json->open[json->depth++].has_members = false;
}

void json_begin_object(struct json_writer *json, const char *key, enum json_layout layout)
{
    begin(json, key, "{}", layout);
}

void json_begin_list(struct json_writer *json, const char *key, enum json_layout layout)
{
    begin(json, key, "[]", layout);
}

void json_end(struct json_writer *json)
{
    json->depth--;
    if (json->open[json->depth].is_tall && json->open[json->depth].has_members)
        begin_line(json);
    fputc(json->open[json->depth].closer, json->out);
    if (json->depth == 0)
        fputc('\n', json->out);
}

void json_put_text(struct json_writer *json, const char *key, const char *text)
{
    begin_member(json, key);
    escape_json(json->out, text, json->spells_stray_bytes);
}

void json_put_number(struct json_writer *json, const char *key, long double value)
{
    begin_member(json, key);
    number_write(json->out, value, "null");
}

void json_put_flag(struct json_writer *json, const char *key, bool flag)
{
    begin_member(json, key);
    fputs(flag ? "true" : "false", json->out);
}

void json_put_null(struct json_writer *json, const char *key)
{
    json_put_text(json, key, NULL);
}

void json_put_hex(struct json_writer *json, const char *key, uint64_t value)
{
    begin_member(json, key);
    fprintf(json->out, "\"0x%" PRIx64 "\"", value);
}

void json_put_texts(struct json_writer *json, const char *key, const char *const *items,
                    size_t count, enum json_layout layout)
{
    json_begin_list(json, key, layout);
    for (size_t i = 0; i < count; i++)
        json_put_text(json, NULL, items[i]);
    json_end(json);
}

void json_put_pairs(struct json_writer *json, const char *key, struct pairs pairs)
{
    json_begin_object(json, key, JSON_FLAT);
    for (size_t i = 0; i < pairs.count; i++)
        json_put_text(json, pairs.items[i].key, pairs.items[i].value);
    json_end(json);
}
