/* The soft limit on open files, which pfcount raises for itself alone. */
#pragma once

#include <stdbool.h>

/* False if it is at the hard limit already. */
bool file_limit_raise(void);

/* For a child: puts back the limit that pfcount was given. Returns false with errno set. */
bool file_limit_restore(void);
