#include "pfcount/saved/load.h"

#include <malloc.h>

#include "base/file.h"
#include "base/limits.h"
#include "pfcount/result/aggregate.h"
#include "pfcount/result/merge.h"
#include "pfcount/result/view.h"
#include "pfcount/saved/saved.h"

enum {
    LARGE_BLOCK = 1 << 20
};

static bool read_into(const char *path, struct result *result, struct error *error)
{
    /* Once a large block is freed, malloc would grow later ones by copying, and keep the holes. */
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    struct arena scratch = {0};
    size_t size = 0;
    const char *text = file_read(&scratch, path, MAX_RESULT_FILE_BYTES, &size, error);
    bool read = text && (saved_parse(text, size, result, error) ||
                         error_context(error, "%s", file_label(path)));
    arena_release(&scratch);
    return read;
}

static bool read_report(const struct job *job, const char *path, struct result *result,
                        struct error *error)
{
    return read_into(path, result, error) &&
           ((view_add_metrics(result, &job->selection.metrics, error) &&
             (!job->rows.level || view_by_level(result, job->rows.level, error))) ||
            error_context(error, "%s", file_label(path)));
}

static bool load_many(const struct job *job, struct result *result, struct error *error)
{
    struct merger *merger = merger_new(result);
    for (size_t i = 0; i < job->reports.count; i++) {
        const char *path = job->reports.items[i];
        struct arena scratch = {0};
        struct result *part = result_new(&scratch, result->atlas);
        bool merged = read_report(job, path, part, error) &&
                      merger_add(merger, file_label(path), part, error);
        arena_release(&scratch);
        if (!merged)
            return false;
    }
    if (!merger_finish(merger, job->selection.skip_missing, error))
        return false;
    if (!job->aggregates)
        aggregate_balances(result);
    return true;
}

/* The sum over a job of which only one rank's file is here must not pass for the whole. */
static bool merge_lone_rank(const struct job *job, struct result *result, struct error *error)
{
    struct result part = *result;
    *result = *result_new(part.arena, part.atlas);
    struct merger *merger = merger_new(result);
    return merger_add(merger, file_label(job->reports.items[0]), &part, error) &&
           merger_finish(merger, job->selection.skip_missing, error);
}

static bool load_one(const struct job *job, struct result *result, struct error *error)
{
    if (!read_report(job, job->reports.items[0], result, error))
        return false;
    if (result->host.rank < 0 || result->host.rank_count <= 1)
        return true;
    if (job->aggregates)
        return merge_lone_rank(job, result, error);
    notes_add(result->notes, "this is only rank %ld of %ld", result->host.rank,
              result->host.rank_count);
    return true;
}

bool load_reports(const struct job *job, struct result *result, struct error *error)
{
    if (!(job->reports.count == 1 ? load_one : load_many)(job, result, error))
        return false;
    if (job->aggregates)
        view_aggregate(result);
    return true;
}

bool load_baseline(struct arena *arena, struct atlas *atlas, const struct job *job,
                   struct result **baseline, struct error *error)
{
    *baseline = job->baseline ? result_new(arena, atlas) : NULL;
    if (!*baseline)
        return true;
    if (!read_into(job->baseline, *baseline, error))
        return false;
    /* It gets the metrics of -m by their present formulas, if it has their inputs. */
    struct error ignored;
    view_add_metrics(*baseline, &job->selection.metrics, &ignored);
    if (job->aggregates)
        view_aggregate(*baseline);
    if (job->rows.level)
        view_by_level(*baseline, job->rows.level, &ignored);
    return true;
}
