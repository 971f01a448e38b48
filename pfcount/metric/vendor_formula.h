/* Settles what a vendor's formula asks of the machine, before any event is chosen. */
#pragma once

#include "pfcount/metric/formula.h"
#include "pfcount/metric/vendor_event.h"

/* What is left of it, in our own syntax, with each of the vendor's names in braces. */
const char *vendor_formula_settle(const struct formula_site *site, const struct formula *formula,
                                  struct reservations *reservations);
