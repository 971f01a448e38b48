/* Intel's top-down events, which are shares of a fixed counter called slots. */
#pragma once

#include "libevents/event.h"
#include "libevents/vendor/chip.h"

/* Tells them by their codes, however they were spelt. `paper` is the other CPU, or NULL. */
void slots_recognise(struct event *event, const struct chip *paper);
