/* Live counting, Valgrind, register logs and simulator traces, behind one table of operations. */
#pragma once

#include "base/notes.h"
#include "pfcount/job/job.h"
#include "pfcount/measure/measure.h"
#include "pfcount/measure/reading.h"
#include "pfcount/measure/simulator.h"
#include "pfcount/source/control/channel.h"
#include "pfcount/source/launch/launcher.h"
#include "pfcount/source/programs.h"

/* What a source can do. A job that needs more is refused before the source sees it. */
enum ability {
    CAN_CHOOSE_EVENTS = 1 << 0,
    CAN_RUN_COMMANDS = 1 << 1,
    CAN_PLAN = 1 << 2, /* It has counters to share out. */
    CAN_COUNT_CPUS = 1 << 3,
    CAN_ATTACH = 1 << 4,
    CAN_TELL_TASKS_APART = 1 << 5,
    CAN_KEEP_TIME = 1 << 6,
    CAN_START_LATE = 1 << 7,
    CAN_CONFINE = 1 << 8, /* To functions, regions, programs and the like. */
    CAN_WATCH_DATA = 1 << 9,
    CAN_LEAVE_OUT_TASKS = 1 << 10,
    CAN_GO_TOP_DOWN = 1 << 11,
    CAN_FILTER = 1 << 12,
    CAN_SUM_CPUS = 1 << 13,
};

/* How a source reaches the user while it works. Either function may be NULL. */
struct source_listener {
    void *context;
    /* The counts of one --print-interval, which ended `seconds` after the start. */
    void (*interval)(void *context, const struct batch *batch, double seconds);
    /* Bytes of input read so far; `total` is 0 where it is not known. */
    void (*progress)(void *context, uint64_t done, uint64_t total);
    bool is_gone; /* The intervals can no longer be written. */
};

struct source {
    /* Set by the caller. */
    const struct source_ops *ops;
    struct arena *arena;
    const struct job *job;
    struct atlas *atlas;
    struct launcher *launcher;
    struct channel *control; /* Or NULL. */
    struct program_choice *programs;
    struct notes *notes;
    struct source_listener listener;
    const struct cpu_model *model; /* The job's, unless `open` implies another. May be NULL. */
    struct metrics metrics;        /* The job's, until source_choose_depth makes a copy. */
    struct simulator precedent;    /* The baseline's, and whether that has rows by function. */
    bool precedent_has_functions;

    /* Set by `open`. */
    struct simulator simulator;
    struct measures measures;
    const struct measure *calls; /* One of them, or NULL. */
    void *state;
};

struct source_ops {
    const char *name; /* The `source` of a saved result. */
    unsigned abilities;
    /* Checks all that can be checked before a command starts. */
    bool (*open)(struct source *source, struct error *error);
    /*
     * Measures once; `command` is NULL where there is none. A command that fails is no error, but
     * one that cannot be started is, with outcome->not_started set.
     */
    bool (*run)(struct source *source, const struct command *command, struct batch *batch,
                struct outcome *outcome, struct error *error);
    /* Called after the results are printed, and after an `open` that failed. May be NULL. */
    void (*close)(struct source *source);
};

extern const struct source_ops live_source, valgrind_source, replay_source, trace_source;

const struct source_ops *source_of_kind(enum source_kind kind);

/* Adds the measures of one name to the source, or refuses it. */
typedef bool spec_taker(void *context, const struct event_spec *spec, struct error *error);

/*
 * Hands over each event of -e, and then each input of a metric that none of them supplies.
 * `implied` names a measure that the source will add by itself, or is NULL.
 */
bool source_select(struct source *source, const char *implied, spec_taker *take, void *context,
                   struct error *error);

/* Whether a source can give all these inputs at once. */
typedef bool depth_judge(void *context, struct strings inputs);

/* For --topdown without a level: keeps the levels of each tree that it can, and level 1 anyway. */
void source_choose_depth(struct source *source, depth_judge *suffices, void *context);

/* Adds the metrics that were asked for, or else the default ones whose inputs are there. */
void source_add_metrics(struct source *source);

/* A task's coordinate. `name` may be NULL. */
uint32_t source_task(const struct source *source, const char *name, pid_t pid, pid_t tid);
