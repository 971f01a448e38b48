/* A row as a JSON object. */
#pragma once

#include "pfcount/report/columns.h"
#include "pfcount/report/json.h"

/* With the columns that have any of `uses`. */
void json_put_row(struct json_writer *json, const struct result *result, const struct row *row,
                  unsigned uses);
