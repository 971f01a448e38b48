/* Finds what is to be counted in a block of code. The rules for each event are cachegrind's. */
#pragma once

#include "simulator/core.h"

/* Sets the options of Valgrind's translator that the wanted costs need. */
void instrument_prepare(void);
/* From now on every register is right at a fault, as a handler that resumes needs. */
void instrument_for_fault_handlers(void);

IRSB *instrument_block(const IRSB *in, const VexGuestLayout *layout);
