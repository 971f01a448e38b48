/* Finds where a course moves to another level, and stays there. */
#pragma once

#include "pfcount/history/history.h"

enum {
    FEWEST_VARYING_RESULTS = 6
};

/* Flawed points play no part. Returns false if there are too few others to tell. */
bool steps_find(struct arena *arena, struct course *course);
