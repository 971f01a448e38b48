#include "base/host_file.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

enum {
    MAX_HOST_FILE_BYTES = 64 << 20
};

static int shortage;

static bool is_shortage(int error_number)
{
    return error_number == EMFILE || error_number == ENFILE || error_number == ENOMEM;
}

bool host_was_readable(struct error *error)
{
    if (!shortage)
        return true;
    error_set(error, "cannot read this machine's description in /sys and /proc: %s",
              strerror(shortage));
    return shortage == EMFILE && error_remedy(error, "raise the limit with ulimit -n");
}

static PRINTF_LIKE(2, 0) char *rooted(struct arena *arena, const char *format, va_list arguments)
{
    /* A binary with capabilities must not take a PMU's description from its caller. */
    const char *root = secure_getenv("PFCOUNT_SYSROOT");
    char *path = arena_vprintf(arena, format, arguments);
    return root ? arena_printf(arena, "%s%s", root, path) : path;
}

char *host_path(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *path = rooted(arena, format, arguments);
    va_end(arguments);
    return path;
}

static char *read_trimmed(struct arena *arena, const char *path)
{
    struct error unused;
    size_t size = 0;
    char *contents = file_read(arena, path, MAX_HOST_FILE_BYTES, &size, &unused);
    return contents ? text_trim(contents) : NULL;
}

char *process_read(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *path = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return read_trimmed(arena, path);
}

uint64_t status_field(const char *status, const char *label, int base)
{
    const char *field = status ? strstr(status, label) : NULL;
    return field ? strtoull(field + strlen(label), NULL, base) : 0;
}

char *host_read(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *path = rooted(arena, format, arguments);
    va_end(arguments);
    char *contents = read_trimmed(arena, path);
    if (!contents && is_shortage(errno))
        shortage = errno;
    return contents;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

bool host_list(struct arena *arena, struct strings *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *path = rooted(arena, format, arguments);
    va_end(arguments);
    bool is_listed = folder_list(arena, path, list);
    if (!is_listed && is_shortage(errno))
        shortage = errno;
    return is_listed;
}

bool folder_list(struct arena *arena, const char *path, struct strings *list)
{
    *list = (struct strings){0};
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_visible, versionsort);
    for (int i = 0; i < count; i++) {
        strings_add(arena, list, arena_strdup(arena, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

const char *own_folder(struct arena *arena)
{
    char *path = arena_alloc(arena, PATH_MAX, 1);
    return readlink("/proc/self/exe", path, PATH_MAX - 1) > 0 ? dirname(path) : NULL;
}
