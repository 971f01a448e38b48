#include "pfcount/output/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

bool is_flushed(int fd)
{
    int copy = dup(fd);
    return copy < 0 || close(copy) == 0;
}

static bool write_at(int fd, size_t offset, const char *bytes, size_t size)
{
    return lseek(fd, (off_t)offset, SEEK_SET) >= 0 && file_write_all(fd, bytes, size) &&
           is_flushed(fd);
}

/* What lies past the old end goes first, since only that needs room. */
static bool overwrite(int fd, size_t old_size, const char *bytes, size_t size)
{
    size_t head = MIN(old_size, size);
    if (!write_at(fd, head, bytes + head, size - head)) {
        int cause = errno;
        if (ftruncate(fd, (off_t)old_size) == 0)
            errno = cause;
        return false;
    }
    return old_size == 0 || (write_at(fd, 0, bytes, head) && ftruncate(fd, (off_t)size) == 0 &&
                             lseek(fd, 0, SEEK_END) >= 0);
}

/* A new file that can take the old one's place unnoticed; or -1. */
static int open_successor(char *name, const char *path)
{
    struct stat old;
    if (lstat(path, &old) != 0 || !S_ISREG(old.st_mode) || old.st_nlink != 1)
        return -1;
    int fd = mkostemp(name, O_CLOEXEC);
    if (fd >= 0 && (fchown(fd, old.st_uid, old.st_gid) != 0 || fchmod(fd, old.st_mode) != 0)) {
        unlink(name);
        file_close(&fd);
    }
    return fd;
}

/* A file system that copies on write needs room even to overwrite, so a rename is safer. */
bool replace_contents(const char *path, int *fd, const char *bytes, size_t size)
{
    struct stat old;
    if (fstat(*fd, &old) != 0)
        return false;
    struct arena scratch = {0};
    char *name = old.st_size > 0 ? arena_printf(&scratch, "%s.XXXXXX", path) : NULL;
    int successor = name ? open_successor(name, path) : -1;
    bool has_room = successor < 0 || write_at(successor, 0, bytes, size);
    int cause = errno;
    bool is_renamed = successor >= 0 && has_room && rename(name, path) == 0;
    if (successor >= 0 && !is_renamed)
        unlink(name);
    file_close(is_renamed ? fd : &successor);
    if (is_renamed)
        *fd = successor;
    arena_release(&scratch);
    errno = cause;
    return is_renamed || (has_room && overwrite(*fd, (size_t)old.st_size, bytes, size));
}
