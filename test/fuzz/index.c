/*
 * An index of one table, whose fields are the input's lines, is looked up in every way. A byte of
 * it may be spoilt after its checksums are made.
 */
#include <stdlib.h>
#include <string.h>

#include "libevents/event.h"
#include "libevents/vendor/index.h"
#include "libevents/vendor/items.h"
#include "pfcount/import/draft.h"
#include "pfcount/metric/topdown.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct records take_records(struct arena *arena, char **rest, size_t fields)
{
    struct records records = {ARENA_NEW(arena, struct record, 3), 3};
    for (size_t i = 0; i < records.count * fields; i++)
        records.items[i / fields].fields[i % fields] = strsep(rest, "\n");
    return records;
}

static void look_up(struct arena *arena, const char *name)
{
    struct error error;
    struct notes notes = {.arena = arena};
    struct metric_setting setting = {.model = chip_model(arena, name), .notes = &notes};
    const struct chip *chip = setting.model ? chip_of(setting.model) : NULL;
    if (!chip)
        return;
    struct vendor_items events = vendor_events(arena, chip, NULL);
    for (size_t i = 0; i < events.count; i++)
        event_resolve(arena, &(struct event_spec){events.items[i].record.fields[ITEM_NAME]},
                      setting.model, &(struct events){0}, &error);
    topdown_add(arena, &setting, 3, &(struct metrics){0}, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct draft index = {.arena = &arena};
    char *rest = arena_strndup(&arena, (const char *)data, size);
    size_t spoilt = strtoul(strsep(&rest, "\n"), NULL, 10);
    /* A chip is remembered by its name. */
    static unsigned inputs;
    const char *name = arena_printf(&arena, "table%u", inputs++);
    struct record table = {{name, "x86", [TABLE_UNITS] = strsep(&rest, "\n")}};
    table.fields[TABLE_EVENTS] = draft_add(&index, take_records(&arena, &rest, ITEM_EVENT_FIELDS));
    table.fields[TABLE_METRICS] =
        draft_add(&index, take_records(&arena, &rest, ITEM_METRIC_FIELDS));
    draft_finish(&index, &(struct record){{draft_add(&index, (struct records){&table, 1})}});
    if (spoilt > 0 && spoilt < index.size)
        ((unsigned char *)index.bytes)[spoilt] ^= 1U << size % 8;
    index_use("index", index.bytes, index.size);
    look_up(&arena, name);
    arena_release(&arena);
    return 0;
}
