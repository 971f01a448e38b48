#include "pfcount/source/control/phases.h"

#include <string.h>

#include "base/limits.h"

enum {
    READS_OF_A_PIPE = (1 << 20) / CHANNEL_BYTES
};

/* One reading's share, in the total or in a region. */
struct strand {
    struct reading reading; /* Only a total's has the marks. */
    struct count reported;
    size_t total; /* The strand that it is a share of. */
    size_t region;
};

struct strand_key {
    uint32_t measure, box;
    struct point point;
};

struct named_phase {
    uint32_t coordinate;
    uint64_t depth, calls, reported_calls;
    const char *flaw;
};

struct phases {
    struct arena *arena;
    const struct source *source;
    phases_reader *read;
    void *context;
    bool is_enabled, was_enabled;
    bool is_paused; /* The regions are: from a disable to the next enable or begin. */
    bool holds_sender, is_unheard, has_switched;
    const char *flaw;

    struct numbering keys;
    struct strand *strands;
    size_t strand_count;
    struct numbering names;
    struct named_phase *regions;
    size_t region_count;
    size_t *open;
    size_t open_count;
    struct count *totals;
    size_t total_count;
};

struct phases *phases_new(struct arena *arena, const struct source *source, phases_reader *read,
                          void *context)
{
    struct phases *phases = ARENA_NEW(arena, struct phases, 1);
    *phases =
        (struct phases){arena, source, read, context, .keys.arena = arena, .names.arena = arena};
    phases->is_enabled = phases->was_enabled = !source->job->scope.starts_disabled;
    phases->open = ARENA_NEW(arena, size_t, MAX_PHASES);
    return phases;
}

static size_t strand_for(struct phases *phases, const struct reading *gain, uint32_t box,
                         size_t region)
{
    struct strand_key key = {(uint32_t)gain->measure, box, gain->point};
    key.point.at[AXIS_REGION] = region == NO_NUMBER ? 0 : phases->regions[region].coordinate;
    size_t number = numbering_add(&phases->keys, KEY_OF(key));
    if (number == phases->strand_count)
        *ARENA_PUSH(phases->arena, phases->strands, phases->strand_count) =
            (struct strand){.reading.point = key.point, .total = number, .region = region};
    return number;
}

static void add_gain(struct phases *phases, const struct reading *gain, uint32_t box)
{
    size_t total = strand_for(phases, gain, box, NO_NUMBER);
    struct reading *reading = &phases->strands[total].reading;
    struct count sum = reading->count;
    count_add(&sum, phases->is_enabled ? gain->count : (struct count){0});
    *reading = *gain;
    reading->count = sum;
    for (size_t i = 0; i < phases->open_count; i++) {
        size_t share = strand_for(phases, gain, box, phases->open[i]);
        phases->strands[share].total = total;
        if (!phases->is_paused)
            count_add(&phases->strands[share].reading.count, gain->count);
    }
}

void phases_add(struct phases *phases, const struct batch *gains)
{
    uint32_t box = 0;
    for (size_t i = 0; i < gains->count; i++) {
        const struct reading *gain = &gains->readings[i];
        bool is_next_box = i > 0 && gain->boxes_used > 0 && gain->measure == gain[-1].measure &&
                           points_agree(&gain->point, &gain[-1].point, ALL_AXES);
        box = is_next_box ? box + 1 : 0;
        add_gain(phases, gain, box);
    }
}

void phases_add_totals(struct phases *phases, const struct batch *totals)
{
    for (size_t i = 0; i < totals->count; i++) {
        struct reading gain = totals->readings[i];
        if (i == phases->total_count)
            *ARENA_PUSH(phases->arena, phases->totals, phases->total_count) = (struct count){0};
        gain.count = count_since(phases->totals[i], gain.count);
        count_add(&phases->totals[i], gain.count);
        add_gain(phases, &gain, 0);
    }
}

static struct named_phase *region_named(struct phases *phases, const char *name)
{
    if (phases->region_count == MAX_PHASES &&
        numbering_find(&phases->names, key_of_text(name)) == NO_NUMBER) {
        phases->flaw = "there are more regions than the limit";
        return NULL;
    }
    size_t number = numbering_add(&phases->names, key_of_text(name));
    if (number == phases->region_count)
        ARENA_PUSH(phases->arena, phases->regions, phases->region_count)->coordinate =
            atlas_add(phases->source->atlas, name);
    return &phases->regions[number];
}

static void begin_region(struct phases *phases, struct named_phase *region)
{
    phases->is_paused = false;
    if (region->depth++ > 0)
        return;
    region->calls++;
    phases->open[phases->open_count++] = (size_t)(region - phases->regions);
}

static void end_region(struct phases *phases, struct named_phase *region)
{
    if (region->depth == 0)
        region->flaw = UNBEGUN_REASON;
    if (region->depth == 0 || --region->depth > 0)
        return;
    size_t place = phases->open_count - 1;
    while (&phases->regions[phases->open[place]] != region)
        place--;
    phases->open[place] = phases->open[--phases->open_count];
}

static void obey(struct phases *phases, struct directive directive)
{
    if (directive.verb == VERB_UNKNOWN) {
        notes_add(phases->source->notes,
                  "--control does not know '%.80s'; it has enable, disable, ping, begin NAME and "
                  "end NAME, which are for all the events",
                  directive.text);
        phases->flaw = "a command was not understood";
    }
    if (directive.verb == VERB_UNKNOWN || directive.verb == VERB_IDLE)
        return;
    phases->read(phases->context, phases);
    phases->has_switched = true;
    if (directive.verb == VERB_ENABLE || directive.verb == VERB_DISABLE) {
        phases->is_enabled = directive.verb == VERB_ENABLE;
        phases->is_paused = !phases->is_enabled;
        phases->was_enabled |= phases->is_enabled;
        return;
    }
    struct named_phase *region = region_named(phases, directive.text);
    if (region)
        (directive.verb == VERB_BEGIN ? begin_region : end_region)(phases, region);
}

void phases_serve(struct phases *phases, bool all)
{
    struct channel *channel = phases->source->control;
    for (int reads = 0; reads < (all ? READS_OF_A_PIPE : 1) && channel_fill(channel); reads++) {
        for (struct directive directive; channel_next(channel, &directive);) {
            obey(phases, directive);
            phases->is_unheard = channel_is_unheard(channel);
            channel_acknowledge(channel);
        }
    }
    if (channel->failed_step) {
        notes_add(phases->source->notes, "--control: cannot %s: %s", channel->failed_step,
                  strerror(channel->failure));
        phases->flaw = "commands were lost";
    }
}

void phases_hold_sender(struct phases *phases)
{
    phases->holds_sender = true;
}

static void mark_phase(const struct phases *phases, size_t region, bool is_run,
                       struct reading *reading)
{
    const struct named_phase *phase = region == NO_NUMBER ? NULL : &phases->regions[region];
    if (phases->flaw || (phase && phase->flaw))
        reading_weaken(reading, QUALITY_PARTIAL, phases->flaw ? phases->flaw : phase->flaw);
    if (is_run && phase && phase->depth > 0)
        reading_weaken(reading, QUALITY_PARTIAL, UNENDED_REASON);
    if (is_run && !phase && !phases->was_enabled)
        reading_weaken(reading, QUALITY_NOT_COUNTED, "it was never enabled");
}

static void read_calls(struct phases *phases, bool is_run, struct batch *batch)
{
    const struct measure *calls = phases->source->calls;
    for (size_t i = 0; i < phases->region_count; i++) {
        struct named_phase *region = &phases->regions[i];
        struct reading *reading = batch_add(batch, calls->index);
        reading->point.at[AXIS_REGION] = region->coordinate;
        reading->count.raw = region->calls - (is_run ? 0 : region->reported_calls);
        region->reported_calls = region->calls;
        mark_phase(phases, i, is_run, reading);
    }
}

static const char *doubt_of(const struct phases *phases)
{
    if (!phases->has_switched || phases->holds_sender)
        return NULL;
    if (phases->source->simulator.tool != SIMULATOR_NONE)
        return "its commands came from outside the simulation";
    return phases->is_unheard ? "the sender does not wait for an acknowledgement" : NULL;
}

static void read_strands(struct phases *phases, bool is_run, struct batch *batch)
{
    const char *doubt = doubt_of(phases);
    bool has_total = phases->was_enabled || phases->region_count == 0;
    read_calls(phases, is_run, batch);
    for (size_t i = 0; i < phases->strand_count; i++) {
        struct strand *strand = &phases->strands[i];
        if (strand->region == NO_NUMBER && !has_total)
            continue;
        struct reading *reading = batch_add(batch, 0);
        *reading = phases->strands[strand->total].reading;
        reading->point = strand->reading.point;
        reading->count =
            count_since(is_run ? (struct count){0} : strand->reported, strand->reading.count);
        strand->reported = strand->reading.count;
        if (doubt)
            reading_weaken(reading, QUALITY_APPROXIMATE, doubt);
        mark_phase(phases, strand->region, is_run, reading);
    }
}

void phases_read_run(struct phases *phases, struct batch *batch)
{
    read_strands(phases, true, batch);
}

void phases_read_interval(struct phases *phases, struct batch *batch)
{
    read_strands(phases, false, batch);
}
