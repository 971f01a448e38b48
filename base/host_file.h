/* The host's /sys and /proc, or the copy below PFCOUNT_SYSROOT. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/strings.h"

/* The path to open for an absolute path in /sys or /proc. */
char *host_path(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* The trimmed contents of a file, or NULL with errno set. */
char *host_read(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* A folder's entries in version order, without dot files; false with errno set on failure. */
bool folder_list(struct arena *arena, const char *path, struct strings *list);

/* folder_list for a folder of /sys or /proc. */
bool host_list(struct arena *arena, struct strings *list, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Callers take a failure of those for an absent file. False if one lacked a descriptor or memory.
 */
bool host_was_readable(struct error *error);

/* Like host_read, but never from the copy: running processes are always the real ones. */
char *process_read(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* The number after `label` in the text of /proc/PID/status; 0 if that is NULL or lacks it. */
uint64_t status_field(const char *status, const char *label, int base);

/* The folder that holds this program; NULL if /proc does not tell. */
const char *own_folder(struct arena *arena);
