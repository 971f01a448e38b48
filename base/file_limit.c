#include "base/file_limit.h"

#include <sys/resource.h>

static struct rlimit given;
static bool is_raised;

bool file_limit_raise(void)
{
    if (is_raised || getrlimit(RLIMIT_NOFILE, &given) != 0 || given.rlim_cur == given.rlim_max)
        return false;
    is_raised = true;
    return setrlimit(RLIMIT_NOFILE, &(struct rlimit){given.rlim_max, given.rlim_max}) == 0;
}

bool file_limit_restore(void)
{
    return !is_raised || setrlimit(RLIMIT_NOFILE, &given) == 0;
}
