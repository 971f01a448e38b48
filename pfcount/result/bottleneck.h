/* Checks the top-down trees at one point, and finds where each says that the time goes. */
#pragma once

#include "base/notes.h"
#include "pfcount/result/row.h"

/* Marks a share that lies outside 0 to 100%. */
void share_check(struct row *row, struct arena *arena, struct notes *notes);

/* Takes the rows of the point's metrics, in which each node comes before its children. */
void bottlenecks_find(struct rows rows, struct arena *arena, struct notes *notes);
