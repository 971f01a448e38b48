/* A history for programs. CSV and JSON Lines have a line for each point. */
#pragma once

#include "pfcount/report/format.h"

void history_print_csv(const struct writer *writer, const struct history *history);
void history_print_lines(const struct writer *writer, const struct history *history);
void history_print_json(const struct writer *writer, const struct history *history);
