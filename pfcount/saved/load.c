#include "pfcount/saved/load.h"

#include "base/file.h"
#include "base/limits.h"
#include "pfcount/result/merge.h"
#include "pfcount/result/view.h"
#include "pfcount/saved/saved.h"

static bool read_into(const char *path, struct result *result, struct error *error)
{
    struct arena scratch = {0};
    size_t size = 0;
    const char *text = file_read(&scratch, path, MAX_RESULT_FILE_BYTES, &size, error);
    bool read = text && (saved_parse(text, size, result, error) ||
                         error_context(error, "%s", file_label(path)));
    arena_release(&scratch);
    return read;
}

struct result *load_result(struct arena *arena, const char *path, struct error *error)
{
    struct result *result = result_new(arena);
    return read_into(path, result, error) ? result : NULL;
}

static bool merge_file(struct merger *merger, const char *path, const struct metrics *metrics,
                       struct error *error)
{
    struct arena scratch = {0};
    struct result *part = load_result(&scratch, path, error);
    bool merged =
        part &&
        (view_add_metrics(part, metrics, error) || error_context(error, "%s", file_label(path))) &&
        merger_add(merger, file_label(path), part, error);
    arena_release(&scratch);
    return merged;
}

static bool load_many(const struct request *request, const struct metrics *metrics,
                      struct result *result, struct error *error)
{
    struct merger *merger = merger_new(result);
    for (size_t i = 0; i < request->reports.count; i++)
        if (!merge_file(merger, request->reports.items[i], metrics, error))
            return false;
    return merger_finish(merger, request, error);
}

/* The sum over a job of which only one rank's file is here must not pass for the whole. */
static bool sum_lone_rank(const struct request *request, struct result *result, struct error *error)
{
    struct result part = *result;
    *result = (struct result){.arena = part.arena, .notes = part.notes};
    struct merger *merger = merger_new(result);
    return merger_add(merger, file_label(request->reports.items[0]), &part, error) &&
           merger_finish(merger, request, error);
}

static bool load_one(const struct request *request, const struct metrics *metrics,
                     struct result *result, struct error *error)
{
    const char *path = request->reports.items[0];
    if (!read_into(path, result, error))
        return false;
    if (!view_add_metrics(result, metrics, error))
        return error_context(error, "%s", file_label(path));
    bool is_one_rank = result->host.rank >= 0 && result->host.rank_count > 1;
    if (is_one_rank && request->aggregate)
        return sum_lone_rank(request, result, error);
    if (is_one_rank)
        notes_add(result->notes, "this is only rank %ld of %ld", result->host.rank,
                  result->host.rank_count);
    if (request->aggregate)
        view_aggregate(result);
    return true;
}

bool load_reports(struct arena *arena, const struct request *request, struct result *result,
                  struct error *error)
{
    struct metrics metrics = {0};
    *result = (struct result){.arena = result->arena, .notes = result->notes};
    return metrics_requested(arena, request, &metrics, error) &&
           (request->reports.count == 1 ? load_one : load_many)(request, &metrics, result, error);
}
