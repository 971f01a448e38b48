/* Where libpfm4's tables disagree with Intel's, and Intel's names that they lack. */
#pragma once

#include <stdint.h>

/* Mends only the very code that is known to be wrong. `spelling` is EVENT:MASK and modifiers. */
void libpfm_correct(const char *pmu, const char *spelling, uint64_t *config, uint64_t *config1);

/* libpfm4's name for what one of Intel's fixed counters counts, or NULL. Takes EVENT and MASK. */
const char *libpfm_name_of_fixed(const char *event, const char *mask);
