/* This process's end of the board, and of the desk at which pfcount answers questions. */
#pragma once

#include "simulator/board.h"
#include "simulator/core.h"

extern struct board_commons *commons;
extern struct board_slate *slate; /* Its address is in the translations, and never changes. */
extern UInt process_number;

/* For each cost that is wanted, its column; and the number of those. */
extern UInt columns[COST_COUNT];
extern UInt column_count;

Bool link_take_option(const HChar *option);

/* Maps the board. Gives the task that this program goes on as after an exec, or NULL. */
struct board_task *link_open(void);
/* For a forked child: puts a slate of its own in the place of its parent's. */
void link_renew_slate(void);
struct board_task *link_new_task(void);

/* ANSWER_NONE if pfcount has gone. */
UInt link_ask(enum question question, const HChar *path);

/* Hands the link on to the tool that an exec will start, or with NULL takes it back. */
void link_hand_on(const struct board_task *task, const HChar *argv0);

/* NULL unless it was given. */
const HChar *link_argv0(void);

static inline Bool wants(UInt costs)
{
    return (commons->costs & costs) != 0;
}

/* Where the counts of a function go. */
static inline uint64_t *row_of(UInt function)
{
    return commons->by_function ? slate->functions + (SizeT)function * column_count : slate->counts;
}
