#pragma once

#include "pfcount/measure/scope.h"
#include "pfcount/report/json.h"

/* The keys `scope`, in words, and `counted`, as data. */
void json_put_scope(struct json_writer *json, const struct scope *scope);
