#include "pfcount/request/help.h"

#include "pfcount/request/options.h"

enum {
    HELP_COLUMN = 38
};

static const char *const headings[OPTION_IDS] = {
    [OPT_EVENTS] = "What to count",  [OPT_SHELL] = "Where and when",
    [OPT_REGIONS] = "Which part",    [OPT_SIMULATE] = "Other sources",
    [OPT_REPEAT] = "Benchmarks",     [OPT_NAME] = "Sweeps and suites",
    [OPT_EVENT_INFO] = "Looking up", [OPT_OUTFILE] = "Output",
};

static const char *heading_before(const struct option_info *option)
{
    if (option->traits & IS_PERFS)
        return option[-1].traits & IS_PERFS ? NULL : "As in perf stat";
    return headings[option->id];
}

static int print_names(FILE *out, const struct option_info *option)
{
    int width = fprintf(out, option->letters[0] ? "  " : "      ");
    for (const char *letter = option->letters; *letter; letter++)
        width += fprintf(out, "-%c, ", *letter);
    width += fprintf(out, "--%s", option->name);
    if (option->traits & MAY_OMIT_ARGUMENT)
        return width + fprintf(out, "[=%s", option->argument + 1);
    return option->argument ? width + fprintf(out, " %s", option->argument) : width;
}

void help_print(FILE *out)
{
    fputs("Usage: pfcount [OPTION]... [--] COMMAND [ARG]...\n"
          "       pfcount [OPTION]... -c LINE [-c LINE]...\n"
          "       pfcount [OPTION]... -p PID | -a | -G CGROUP [COMMAND [ARG]...]\n"
          "       pfcount [OPTION]... --replay LOG | --trace FILE | --report RESULT...\n"
          "       pfcount [OPTION]... --suite FILE | --history RESULT...\n"
          "       pfcount [--pmu MODEL] -i EVENT | -l[REGEX] | -L[REGEX] | -I\n"
          "       pfcount --self-test | --import-tables PATH\n"
          "Run a command and print how many times each event happened.\n",
          out);
    struct arena scratch = {0};
    for (const struct option_info *option = options; option < options + option_count; option++) {
        if (heading_before(option))
            fprintf(out, "\n%s:\n", heading_before(option));
        fprintf(out, "%*s", HELP_COLUMN - print_names(out, option), "");
        fprintf(out, "%s\n", option_help(&scratch, option));
    }
    arena_release(&scratch);
    fputs("\nThe exit status is the command's own, 124 past a limit, 125 if pfcount failed,\n"
          "or 126 or 127 if the command cannot be run or found. See pfcount(1).\n",
          out);
}
