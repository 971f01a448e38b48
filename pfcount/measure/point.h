/* Where and when a count was taken: a value on each axis that it is not summed over. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/numbering.h"

enum axis {
    AXIS_CASE,
    AXIS_RANK,
    AXIS_PART, /* A merged file that has no rank, or a saved place of no known kind. */
    AXIS_CGROUP,
    AXIS_NODE,
    AXIS_SOCKET,
    AXIS_DIE,
    AXIS_CORE,
    AXIS_CPU,
    AXIS_TASK,
    AXIS_REGION,
    AXIS_CALL,     /* Inside one of several functions, and what that calls. */
    AXIS_FUNCTION, /* In a function's own code. */
    AXIS_INTERVAL,
    AXIS_COUNT,
};

typedef unsigned axis_set;
#define AXIS_BIT(axis) (1U << (axis))

enum {
    ALL_AXES = AXIS_BIT(AXIS_COUNT) - 1,
    /* These tell merged results apart, each of which had clocks of its own. */
    ORIGIN_AXES = AXIS_BIT(AXIS_RANK) | AXIS_BIT(AXIS_PART),
    PLACE_AXES = ALL_AXES & ~AXIS_BIT(AXIS_CASE) & ~AXIS_BIT(AXIS_INTERVAL),
    PUBLIC_PLACE_AXES = PLACE_AXES & ~AXIS_BIT(AXIS_PART), /* Those that a row's `at` has. */
    TOPOLOGY_AXES =
        AXIS_BIT(AXIS_NODE) | AXIS_BIT(AXIS_SOCKET) | AXIS_BIT(AXIS_DIE) | AXIS_BIT(AXIS_CORE),
    MACHINE_AXES = TOPOLOGY_AXES | AXIS_BIT(AXIS_CPU),
    /* These may hold one another, so they are never summed. */
    NESTED_AXES = AXIS_BIT(AXIS_REGION) | AXIS_BIT(AXIS_CALL),
    SUMMED_AXES = PLACE_AXES & ~NESTED_AXES,
    /* Those of them that are within one result. */
    INNER_AXES = SUMMED_AXES & ~ORIGIN_AXES,
};

struct axis_info {
    const char *name;
    /* What comes before its number in a place, as "CPU"; NULL if its values are labels. */
    const char *prefix;
};

extern const struct axis_info axes[AXIS_COUNT];

/* 0 means summed over. Otherwise it is one more than the number, or a label of the atlas. */
struct point {
    uint32_t at[AXIS_COUNT];
};

static inline uint32_t coordinate_of(size_t number)
{
    return (uint32_t)number + 1;
}

/* The number on an axis that the point has. */
static inline size_t point_number(const struct point *point, enum axis axis)
{
    return point->at[axis] - 1;
}

bool point_has(const struct point *point, axis_set any_of);
bool points_agree(const struct point *a, const struct point *b, axis_set on);

struct label {
    const char *text;
    uint32_t program;   /* For a task: the label of its name. Otherwise 0. */
    const char *object; /* For a function: its file. `program` is then the label of its name. */
    pid_t pid, tid;     /* 0 for all the tasks of a name. */
};

/* The labels of every result that a job handles, so that equal points have equal numbers. */
struct atlas {
    struct numbering texts;
    struct label *labels;
};

struct atlas *atlas_new(struct arena *arena);
uint32_t atlas_add(struct atlas *atlas, const char *text);
/* With a pid of 0, all the tasks that have the name. */
uint32_t atlas_add_task(struct atlas *atlas, const char *name, pid_t pid, pid_t tid);
/* `name` is UNNAMED_CODE for what is in no function. */
uint32_t atlas_add_function(struct atlas *atlas, const char *name, const char *object);
#define UNNAMED_CODE "???"
/* Its text; for a function, without the object. */
const char *atlas_name(const struct atlas *atlas, uint32_t coordinate);
/* Valid until the next is added. */
const struct label *atlas_label(const struct atlas *atlas, uint32_t coordinate);

/* What a sum keeps of its parts' points. */
struct projection {
    axis_set kept;
    bool by_program; /* Tasks of one name become one. */
    axis_set level;  /* The TOPOLOGY_AXES to which CPUs are summed first, or none. */
};

struct point point_project(const struct atlas *atlas, const struct point *point,
                           struct projection projection);

/* The printed form of some of its axes, as "rank3 CPU0"; NULL if it has none of them. */
const char *point_text(struct arena *arena, const struct atlas *atlas, const struct point *point,
                       axis_set shown);

/* Whether one of the paths is that of a cgroup above this, whose counts hold its own. */
bool cgroup_is_inside(const char *path, const struct numbering *paths);
