#include "pfcount/source/valgrind/stock/requests.h"

#include <string.h>
#include <sys/param.h>

#include "pfcount/symbols/elf_file.h"

enum {
    REQUEST_REACH = 128
};

/* The code of such a request is 'C', 'T' and a number, and the rotations of its preamble follow. */
bool instructs_callgrind(const char *program)
{
    static const char preamble[] = "\x48\xc1\xc7\x03\x48\xc1\xc7\x0d";
    struct elf_file file;
    if (!elf_file_open(&file, program))
        return false;
    size_t size = 0;
    const char *start = elf_rawfile(file.elf, &size);
    bool instructs = false;
    for (const char *at = start;
         at && !instructs &&
         (at = memmem(at, size - (size_t)(at - start), preamble, sizeof preamble - 1));
         at++) {
        size_t reach = MIN(REQUEST_REACH, (size_t)(at - start));
        instructs = memmem(at - reach, reach, "\0TC", 3) != NULL;
    }
    elf_file_close(&file);
    return instructs;
}
