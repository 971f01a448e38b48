/* What a finished result comes to. It is settled before anything is published. */
#pragma once

#include "pfcount/result/result.h"

struct conclusion {
    int status;
    bool has_error; /* The status is pfcount's own, and `error` says why. */
    bool is_sound;  /* It is fit to replace its baseline. */
    struct error error;
};

/* `status` is the command's. A failure of its own outranks a missing value, and that a limit. */
void conclude(struct conclusion *conclusion, const struct job *job, struct result *result,
              struct result *baseline, int status);
