/* Gives a regular file new contents. If there is no room for them, it keeps the old. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* `*fd` is open on `path`, and is left at its end; it may be another. Fails with errno set. */
bool replace_contents(const char *path, int *fd, const char *bytes, size_t size);

/* A network file system reports a failed write only when a descriptor is closed. */
bool is_flushed(int fd);
