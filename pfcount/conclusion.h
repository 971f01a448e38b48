/* What a finished result comes to. It is settled before anything is published. */
#pragma once

#include "pfcount/result/referee.h"

struct conclusion {
    int status;
    bool has_error; /* `error` says why the status is not 0. */
    bool is_sound;  /* It is fit to replace its baseline. */
    struct error error;
};

/* `status` is the command's. A failure of its own outranks a missing value, and that a limit. */
void conclude(struct conclusion *conclusion, const struct job *job, struct result *result,
              const struct referee *referee, int status);
