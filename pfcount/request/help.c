#include "pfcount/request/help.h"

#include "pfcount/request/options.h"

enum {
    HELP_COLUMN = 38
};

static int print_names(FILE *out, const struct option_info *option)
{
    int width = fprintf(out, option->letters[0] ? "  " : "      ");
    for (const char *letter = option->letters; *letter; letter++)
        width += fprintf(out, "-%c, ", *letter);
    width += fprintf(out, "--%s", option->name);
    if (option_has_optional_argument(option->id))
        return width + fprintf(out, "[=%s", option->argument + 1);
    return option->argument ? width + fprintf(out, " %s", option->argument) : width;
}

void help_print(FILE *out)
{
    fputs("Usage: pfcount [OPTION]... [--] COMMAND [ARG]...\n"
          "       pfcount [OPTION]... -c LINE [-c LINE]...\n"
          "       pfcount [OPTION]... -p PID | --system-wide [COMMAND [ARG]...]\n"
          "       pfcount [OPTION]... --replay LOG | --trace FILE | --report RESULT...\n"
          "       pfcount [OPTION]... --suite FILE | --history RESULT...\n"
          "       pfcount [--pmu MODEL] -i EVENT | -l[REGEX] | -L[REGEX] | -I\n"
          "       pfcount --self-test | --import-tables PATH\n"
          "Run a command and print how many times each event happened.\n",
          out);
    for (const struct option_info *option = options; option < options + option_count; option++) {
        if (option->heading)
            fprintf(out, "\n%s:\n", option->heading);
        fprintf(out, "%*s", HELP_COLUMN - print_names(out, option), "");
        if (option->help)
            fprintf(out, "%s\n", option->help);
        else
            fprintf(out, "pfmon's name for --%s\n", option_name(option->id));
    }
    fputs("\nThe exit status is the command's own, 124 past a limit, 125 if pfcount failed,\n"
          "or 126 or 127 if the command cannot be run or found. See pfcount(1).\n",
          out);
}
