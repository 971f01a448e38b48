/* The measure that an option names. */
#pragma once

#include "pfcount/measure/measure.h"

/* The first that answers to the name, or NULL. */
const struct measure *named_measure(const struct measures *measures, const char *name);
/* Gives the error its remedy where there is none such. Returns false. */
bool named_remedy(const struct measures *measures, const char *name, struct error *error);
