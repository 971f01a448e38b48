#include "pfcount/job/choice.h"

bool choice_open(struct case_choice *choice, const char *pattern, struct error *error)
{
    int failure = pattern ? regcomp(&choice->regex, pattern, REG_EXTENDED | REG_NOSUB) : 0;
    choice->has_pattern = pattern && failure == 0;
    if (failure == 0)
        return true;
    char why[128];
    regerror(failure, &choice->regex, why, sizeof why);
    error_set(error, "--only: '%s' is not a regular expression: %s", pattern, why);
    return error_remedy(error, "write it as for grep -E, as in '^gzip-.*'");
}

bool choice_takes(const struct case_choice *choice, const char *name)
{
    return !choice->has_pattern || regexec(&choice->regex, name, 0, NULL, 0) == 0;
}

void choice_close(struct case_choice *choice)
{
    if (choice->has_pattern)
        regfree(&choice->regex);
}
