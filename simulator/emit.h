/*
 * Adds the counting to a translation. What is known when translating is added in one go, before
 * each way out. An instruction that may fault first notes in a shadow register what is still owed.
 */
#pragma once

#include "simulator/link.h"

struct emitter {
    IRSB *out;
    Int owed_offset; /* Of that register. */
    UInt function;
    Int due[COST_COUNT]; /* Since the last emit_payment. */
    ULong owed;          /* What the register holds. */
};

struct emitter emitter_new(const IRSB *in, const VexGuestLayout *layout);

void emit_payment(struct emitter *emitter);
/* Before a statement that may fault. Its instruction is among those due, but has not ended. */
void emit_debt(struct emitter *emitter);
/* Pays what a thread owes, if a fault has stopped it in the middle of a translation. */
void emit_collect_debt(ThreadId thread);

IRExpr *emit_value(struct emitter *emitter, IRType type, IRExpr *value);
IRExpr *emit_load(struct emitter *emitter, const void *address);
IRExpr *emit_word(UWord word);
IRExpr *emit_row(const struct emitter *emitter);
/* `guard` may be NULL. */
void emit_call(struct emitter *emitter, IRExpr *guard, const HChar *name, void *function,
               IRExpr **arguments);
#define EMIT_CALL(emitter, guard, function, arguments)                                             \
    emit_call(emitter, guard, #function, (void *)(function), arguments)
/* Adds a word to a cost at once. */
void emit_addition(struct emitter *emitter, enum cost cost, IRExpr *amount);
