#include "pfcount/measure/point.h"

const struct axis_info axes[AXIS_COUNT] = {
    [AXIS_CASE] = {"case", "command "},
    [AXIS_RANK] = {"rank", "rank"},
    [AXIS_PART] = {"part", NULL},
    [AXIS_CGROUP] = {"cgroup", NULL},
    [AXIS_NODE] = {"node", "N"},
    [AXIS_SOCKET] = {"socket", "S"},
    [AXIS_DIE] = {"die", "D"},
    [AXIS_CORE] = {"core", "C"},
    [AXIS_CPU] = {"cpu", "CPU"},
    [AXIS_TASK] = {"task", NULL},
    [AXIS_REGION] = {"region", NULL},
    [AXIS_CALL] = {"function", NULL},
    [AXIS_FUNCTION] = {"function", NULL},
    [AXIS_INTERVAL] = {"interval", "interval "},
};

bool point_has(const struct point *point, axis_set any_of)
{
    return !points_agree(point, &(struct point){0}, any_of);
}

bool points_agree(const struct point *a, const struct point *b, axis_set on)
{
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        if (a->at[axis] != b->at[axis] && on & AXIS_BIT(axis))
            return false;
    return true;
}

struct atlas *atlas_new(struct arena *arena)
{
    struct atlas *atlas = ARENA_NEW(arena, struct atlas, 1);
    atlas->texts.arena = arena;
    return atlas;
}

uint32_t atlas_add(struct atlas *atlas, const char *text)
{
    size_t known = atlas->texts.count;
    size_t number = numbering_add(&atlas->texts, key_of_text(text));
    if (number == known)
        ARENA_PUSH(atlas->texts.arena, atlas->labels, known)->text =
            atlas->texts.keys[number].bytes;
    return coordinate_of(number);
}

uint32_t atlas_add_task(struct atlas *atlas, const char *name, pid_t pid, pid_t tid)
{
    uint32_t program = atlas_add(atlas, name);
    atlas->labels[program - 1].program = program;
    if (pid == 0)
        return program;
    struct arena scratch = {0};
    uint32_t task = atlas_add(atlas, arena_printf(&scratch, "%s[%d/%d]", name, pid, tid));
    arena_release(&scratch);
    struct label *label = &atlas->labels[task - 1];
    *label = (struct label){label->text, program, NULL, pid, tid};
    return task;
}

uint32_t atlas_add_function(struct atlas *atlas, const char *name, const char *object)
{
    uint32_t bare = atlas_add(atlas, name);
    uint32_t file = atlas_add(atlas, object);
    struct arena scratch = {0};
    uint32_t function = atlas_add(atlas, arena_printf(&scratch, "%s in %s", name, object));
    arena_release(&scratch);
    atlas->labels[function - 1].program = bare;
    atlas->labels[function - 1].object = atlas->labels[file - 1].text;
    return function;
}

const char *atlas_name(const struct atlas *atlas, uint32_t coordinate)
{
    const struct label *label = atlas_label(atlas, coordinate);
    return label->object ? atlas_label(atlas, label->program)->text : label->text;
}

const struct label *atlas_label(const struct atlas *atlas, uint32_t coordinate)
{
    return &atlas->labels[coordinate - 1];
}

struct point point_project(const struct atlas *atlas, const struct point *point,
                           struct projection projection)
{
    struct point projected = {0};
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        if (projection.kept & AXIS_BIT(axis))
            projected.at[axis] = point->at[axis];
    uint32_t *task = &projected.at[AXIS_TASK];
    if (projection.by_program && *task && atlas_label(atlas, *task)->program)
        *task = atlas_label(atlas, *task)->program;
    return projected;
}

const char *point_text(struct arena *arena, const struct atlas *atlas, const struct point *point,
                       axis_set shown)
{
    const char *text = NULL;
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (!point->at[axis] || !(shown & AXIS_BIT(axis)))
            continue;
        const char *word = axes[axis].prefix ? arena_printf(arena, "%s%zu", axes[axis].prefix,
                                                            point_number(point, axis))
                                             : atlas_label(atlas, point->at[axis])->text;
        bool is_within = (axis == AXIS_DIE || axis == AXIS_CORE) && point->at[axis - 1];
        text = text ? arena_printf(arena, "%s%c%s", text, is_within ? '-' : ' ', word) : word;
    }
    return text;
}

bool cgroup_is_inside(const char *path, const struct numbering *paths)
{
    struct arena scratch = {0};
    bool is_inside = false;
    for (size_t length = 0; !is_inside && path[length] && path[length + 1]; length++)
        is_inside = path[length] == '/' &&
                    numbering_find(paths, key_of_text(arena_strndup(
                                              &scratch, path, length ? length : 1))) != NO_NUMBER;
    arena_release(&scratch);
    return is_inside;
}
