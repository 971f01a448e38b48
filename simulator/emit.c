#include "simulator/emit.h"

#include "simulator/tasks.h"

enum {
    OWED_PLACE = 16 /* In the first shadow area. */
};

/* A repeated string instruction is paid for before it can fault, so a debt may be negative. */
union debt {
    ULong word;
    struct {
        Long instructions : 10;
        ULong reads : 14, writes : 14, function : 26;
    };
};

struct emitter emitter_new(const IRSB *in, const VexGuestLayout *layout)
{
    return (struct emitter){.out = deepCopyIRSBExceptStmts(in),
                            .owed_offset = layout->total_sizeB + OWED_PLACE};
}

IRExpr *emit_value(struct emitter *emitter, IRType type, IRExpr *value)
{
    IRTemp temporary = newIRTemp(emitter->out->tyenv, type);
    addStmtToIRSB(emitter->out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

IRExpr *emit_word(UWord word)
{
    return IRExpr_Const(IRConst_U64(word));
}

IRExpr *emit_load(struct emitter *emitter, const void *address)
{
    return emit_value(emitter, Ity_I64, IRExpr_Load(Iend_LE, Ity_I64, emit_word((UWord)address)));
}

IRExpr *emit_row(const struct emitter *emitter)
{
    return emit_word((UWord)row_of(emitter->function));
}

void emit_call(struct emitter *emitter, IRExpr *guard, const HChar *name, void *function,
               IRExpr **arguments)
{
    IRDirty *call = unsafeIRDirty_0_N(0, name, function, arguments);
    if (guard)
        call->guard = guard;
    addStmtToIRSB(emitter->out, IRStmt_Dirty(call));
}

/* Without by_function, a task's counts are differences, and the counters need never stop. */
void emit_addition(struct emitter *emitter, enum cost cost, IRExpr *amount)
{
    const uint64_t *counter = &row_of(emitter->function)[columns[cost]];
    if (commons->by_function && commons->window != WINDOW_NONE)
        amount = emit_value(emitter, Ity_I64,
                            IRExpr_Binop(Iop_And64, emit_load(emitter, &counting_mask), amount));
    IRExpr *sum =
        emit_value(emitter, Ity_I64, IRExpr_Binop(Iop_Add64, emit_load(emitter, counter), amount));
    addStmtToIRSB(emitter->out, IRStmt_Store(Iend_LE, emit_word((UWord)counter), sum));
}

static void emit_owed(struct emitter *emitter, ULong owed)
{
    if (owed != emitter->owed)
        addStmtToIRSB(emitter->out, IRStmt_Put(emitter->owed_offset, emit_word(owed)));
    emitter->owed = owed;
}

void emit_payment(struct emitter *emitter)
{
    for (UInt cost = 0; cost < COST_COUNT; cost++) {
        if (emitter->due[cost] != 0 && wants(1U << cost))
            emit_addition(emitter, cost, emit_word((UWord)emitter->due[cost]));
        emitter->due[cost] = 0;
    }
    emit_owed(emitter, 0);
}

void emit_debt(struct emitter *emitter)
{
    union debt debt = {0};
    debt.instructions = wants(COST(IR)) ? (Char)(emitter->due[COST_IR] - 1) : 0;
    debt.reads = wants(COST(DR)) ? (UInt)emitter->due[COST_DR] & 0x3fff : 0;
    debt.writes = wants(COST(DW)) ? (UInt)emitter->due[COST_DW] & 0x3fff : 0;
    debt.function = debt.word ? emitter->function & (BOARD_MOST_FUNCTIONS - 1) : 0;
    emit_owed(emitter, debt.word);
}

void emit_collect_debt(ThreadId thread)
{
    union debt debt = {0};
    VG_(get_shadow_regs_area)(thread, (UChar *)&debt, 1, OWED_PLACE, sizeof debt);
    if (!debt.word)
        return;
    uint64_t *row = row_of(debt.function);
    row[columns[COST_IR]] += counting_mask & (ULong)debt.instructions;
    row[columns[COST_DR]] += counting_mask & debt.reads;
    row[columns[COST_DW]] += counting_mask & debt.writes;
    debt.word = 0;
    VG_(set_shadow_regs_area)(thread, 1, OWED_PLACE, sizeof debt, (const UChar *)&debt);
}
