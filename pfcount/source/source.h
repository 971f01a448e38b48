/* Live counting, Valgrind, register logs and simulator traces, behind one table of operations. */
#pragma once

#include "arch/cpu_model.h"
#include "base/notes.h"
#include "pfcount/plan/selection.h"
#include "pfcount/source/launch/launcher.h"
#include "pfcount/source/reading.h"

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
    const struct request *request;
    const struct selection *selection;
    const struct cpu_model *model; /* Of --pmu, or NULL. */
    struct launcher *launcher;
    struct notes *notes;
    struct source_listener listener;

    /* Set by `open`, which also sets `model` if the source implies one. */
    struct quantities quantities;
    void *state;
};

struct source_ops {
    const char *name; /* The `source` of a saved result. */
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

extern const struct source_ops live_source;
extern const struct source_ops function_source; /* Live, between code triggers. */
extern const struct source_ops valgrind_source;
extern const struct source_ops replay_source;
extern const struct source_ops trace_source;
