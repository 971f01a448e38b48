#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "pfcount/cmd_count.h"
#include "pfcount/cmd_history.h"
#include "pfcount/cmd_import.h"
#include "pfcount/cmd_plan.h"
#include "pfcount/cmd_report.h"
#include "pfcount/cmd_self_test.h"
#include "pfcount/lookup/lookup.h"
#include "pfcount/publish.h"
#include "pfcount/request/completion.h"
#include "pfcount/request/help.h"
#include "pfcount/request/intake.h"
#include "pfcount/say.h"
#include "pfcount/selftest/work.h"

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
    case MODE_HISTORY:
        return cmd_history(arena, job);
    case MODE_PLAN:
        return publish_text(arena, job, cmd_plan);
    case MODE_IMPORT:
        return publish_text(arena, job, cmd_import);
    case MODE_SELF_TEST:
        return cmd_self_test(arena, job, intake_job);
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
    if (argc == 4 && strcmp(argv[1], WORK_WORD) == 0)
        return work_do(argv[2], argv[3]);
    reserve_standard_streams();
    if (argc > 2 && strcmp(argv[1], COMPLETION_WORD) == 0)
        return completion_print(&arena, (struct strings){(const char **)argv + 2, (size_t)argc - 2},
                                stdout);
    bool is_taken = intake_job(&arena, argc, argv, &job, &error);
    say_notes(&(struct notes){NULL, job.hints.items, job.hints.count});
    return is_taken ? run_mode(&arena, &job) : say_error(&error);
}
