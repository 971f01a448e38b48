/* SYSTEM:NAME, where either part may be a glob. */
#pragma once

#include "base/strings.h"
#include "libevents/entry.h"
#include "libevents/query.h"

/* Whether the name has that form, which an event with one unit mask has too. */
bool tracefs_claims(const char *name);
enum resolution tracefs_resolve(const struct query *query);

/* Nothing, where tracefs cannot be read. */
void tracefs_list(struct arena *arena, struct entries *entries);
void tracefs_describe(struct arena *arena, const char *name, struct entries *entries);

/* Whether tracepoints can be named here, and if not, why. */
bool tracefs_usable(struct arena *arena, struct error *why);
/* The fields that a filter on SYSTEM:EVENT may name; and those of them that point at text. */
struct strings tracefs_fields(struct arena *arena, const char *name);
struct strings tracefs_string_fields(struct arena *arena, const char *name);
