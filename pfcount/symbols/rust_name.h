/* Rust's two schemes of mangling, for which the C++ library has no reader. */
#pragma once

#include "base/arena.h"
#include <stdbool.h>

/* As nm -C prints it; NULL if it is in neither scheme, or has a part that is not ASCII. */
char *rust_name(struct arena *arena, const char *mangled);

bool name_is_rust(const char *mangled);
