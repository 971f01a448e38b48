#include "pfcount/cmd_import.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "libevents/vendor/index.h"
#include "pfcount/import/import.h"
#include "pfcount/report/escape.h"
#include "pfcount/say.h"

static void make_folders(struct arena *arena, const char *path)
{
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        mkdir(arena_strndup(arena, path, (size_t)(end - path)), ACCESSPERMS);
    }
}

/* Always by a rename, since another pfcount may have the old index mapped. */
static bool save(struct arena *arena, const char *path, const struct draft *index,
                 struct error *error)
{
    char *draft = arena_printf(arena, "%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    mode_t mask = umask(0);
    umask(mask);
    bool is_saved = fd >= 0 && fchmod(fd, DEFFILEMODE & ~mask) == 0 &&
                    file_write_all(fd, index->bytes, index->size) && fsync(fd) == 0 &&
                    rename(draft, path) == 0;
    if (!is_saved) {
        error_set(error, "cannot write %s: %s", path, strerror(errno));
        error_remedy(error, "set PFCOUNT_TABLES to a folder that you can write to");
    }
    if (!is_saved && fd >= 0)
        unlink(draft);
    file_close(&fd);
    return is_saved;
}

int cmd_import(struct arena *arena, const struct job *job, FILE *out, struct error *error)
{
    const char *folder = index_user_folder(arena);
    struct import import;
    if (!folder) {
        error_set(error,
                  "there is no folder for the index: PFCOUNT_TABLES is empty, or HOME is not set");
        error_remedy(error, "set PFCOUNT_TABLES to a folder");
        return STATUS_FAILED;
    }
    if (!import_tables(arena, job->pattern, &import, error))
        return STATUS_FAILED;
    const char *path = arena_printf(arena, "%s/" INDEX_FILE, folder);
    make_folders(arena, folder);
    if (!save(arena, path, &import.index, error))
        return STATUS_FAILED;
    say_notes(&import.notes);
    fprintf(out, "Imported %zu CPUs, %zu events and %zu metrics", import.cpus, import.events,
            import.metrics);
    if (import.system_entries > 0)
        fprintf(out, ", and %zu more for PMUs outside the CPU", import.system_entries);
    fprintf(out, ",\ninto %s\n", escape_plain(arena, path));
    return 0;
}
