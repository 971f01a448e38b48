#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "pfcount/cmd_count.h"
#include "pfcount/cmd_plan.h"
#include "pfcount/cmd_report.h"
#include "pfcount/lookup/lookup.h"
#include "pfcount/publish.h"
#include "pfcount/request/help.h"
#include "pfcount/request/settle.h"
#include "pfcount/say.h"

/*
 * A closed standard stream must not become the outfile or a counter. Its stand-in cannot be written
 * to, and is closed again in the command.
 */
static void reserve_standard_streams(void)
{
    struct pollfd streams[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    poll(streams, COUNT_OF(streams), 0);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (streams[i].revents & POLLNVAL)
            open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static int print_help_or_version(struct arena *arena, const struct job *job, FILE *out,
                                 struct error *error)
{
    (void)arena;
    (void)error;
    if (job->mode == MODE_HELP)
        help_print(out);
    else
        fputs(PACKAGE_STRING "\n", out);
    return 0;
}

static int run_mode(struct arena *arena, const struct job *job)
{
    switch (job->mode) {
    case MODE_COUNT:
        return cmd_count(arena, job);
    case MODE_REPORT:
        return cmd_report(arena, job);
    case MODE_PLAN:
        return publish_text(arena, job, cmd_plan);
    case MODE_HELP:
    case MODE_VERSION:
        return publish_text(arena, job, print_help_or_version);
    default:
        return publish_text(arena, job, cmd_lookup);
    }
}

int main(int argc, char **argv)
{
    /* Static, so that it need not be released: freeing it piece by piece would only cost time. */
    static struct arena arena;
    struct job job;
    struct error error;
    reserve_standard_streams();
    if (!settle_job(&arena, argc, argv, &job, &error))
        return say_error(&error);
    return run_mode(&arena, &job);
}
