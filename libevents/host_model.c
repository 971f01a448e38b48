#include "libevents/host_model.h"

#include <string.h>

#include "base/file.h"
#include "base/host_file.h"
#include "base/text.h"

static struct arena lasting;

static void take_field(struct cpu_identity *cpu, const char *key, const char *value)
{
    /* x86 has "model name", POWER has "cpu", and Itanium has "family". */
    if (text_same(key, "model name") || text_same(key, "cpu") || text_same(key, "family"))
        cpu->name = arena_strdup(&lasting, value);
    else if (text_same(key, "vendor_id") || text_same(key, "CPU implementer"))
        cpu->vendor = arena_strdup(&lasting, value);
    else if (text_same(key, "cpu family") || text_same(key, "CPU architecture"))
        text_to_u64(value, &cpu->family);
    else if (text_same(key, "model") || text_same(key, "CPU part"))
        text_to_u64(value, &cpu->model);
    else if (text_same(key, "stepping"))
        text_to_u64(value, &cpu->stepping);
}

/* Stops after the first CPU, since the kernel takes long to describe hundreds. */
static void read_identity(struct cpu_identity *cpu)
{
    struct arena scratch = {0};
    struct line_reader reader;
    struct error unused;
    if (line_reader_open(&reader, &scratch, host_path(&scratch, "/proc/cpuinfo"), &unused)) {
        size_t length = 0;
        for (char *line; (line = line_reader_next(&reader, &length, &unused)) && length > 0;) {
            char *key = strsep(&line, ":");
            if (line)
                take_field(cpu, text_trim(key), text_trim(line));
        }
        line_reader_close(&reader);
    }
    arena_release(&scratch);
}

const struct cpu_identity *host_identity(void)
{
    static struct cpu_identity cpu;
    if (!cpu.name) {
        cpu.name = cpu.vendor = "";
        read_identity(&cpu);
    }
    return &cpu;
}

const struct cpu_model *host_model(void)
{
    return cpu_model_of(host_identity());
}
