#include "simulator/instrument.h"

#include "simulator/chance.h"
#include "simulator/code_map.h"
#include "simulator/emit.h"
#include "simulator/models.h"
#include "simulator/tasks.h"

#ifdef VGA_amd64
#include <libvex_guest_amd64.h>
#define LINK_REGISTER_OFFSET offsetof(VexGuestAMD64State, guest_RSP) /* Unused. */
#else
#include <libvex_guest_arm64.h>
#define LINK_REGISTER_OFFSET offsetof(VexGuestARM64State, guest_X30)
#endif

struct walk {
    struct emitter emitter;
    const VexGuestLayout *layout;
    Addr address; /* Of the instruction in hand; 0 in the block's preamble. */
    UInt length;
    UWord fetched_line;
    Bool has_debt;
    const IRExpr *read_address; /* If the instruction's last access was a read. */
    Int read_size;
};

void instrument_prepare(void)
{
    /* Chasing would count the instructions that a branch skips. */
    VG_(clo_vex_control).guest_chase = False;
    /* The optimiser drops loads whose values go unused. */
    if (wants(COST(DR) | COST(DW) | DATA_MODEL_COSTS))
        VG_(clo_vex_control).iropt_level = 0;
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtMemAccess;
    VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
}

/*
 * A short run is mostly translation, and a quarter of that is Valgrind checking its own work, and
 * tidying after the tool. Code that was optimised before needs no tidying after this one.
 */
void __wrap_sanityCheckIRSB(void)
{
}

IRSB *__wrap_cprop_BB(IRSB *block)
{
    return VG_(clo_vex_control).iropt_level > 0 ? block : __real_cprop_BB(block);
}

void __wrap_do_deadcode_BB(IRSB *block)
{
    if (VG_(clo_vex_control).iropt_level == 0)
        __real_do_deadcode_BB(block);
}

void instrument_for_fault_handlers(void)
{
    if (VG_(clo_px_file_backed) == VexRegUpdAllregsAtMemAccess)
        return;
    VG_(clo_px_file_backed) = VexRegUpdAllregsAtMemAccess;
    VG_(discard_translations)(VKI_PAGE_SIZE, 1ULL << 62, "a fault handler");
}

static IRExpr *guest_register(struct walk *walk, Int offset)
{
    return emit_value(&walk->emitter, Ity_I64, IRExpr_Get(offset, Ity_I64));
}

static void take_mark(struct walk *walk, UInt mark)
{
    struct emitter *emitter = &walk->emitter;
    if (mark == MARK_STOP)
        EMIT_CALL(emitter, NULL, tasks_reach_stop, mkIRExprVec_0());
    else if (mark == MARK_START)
        EMIT_CALL(emitter, NULL, tasks_reach_start, mkIRExprVec_1(emit_row(emitter)));
    else if (mark < MARK_FIRST_WINDOW)
        emit_addition(emitter, COST_FIRST_HIT + mark - MARK_FIRST_HIT, emit_word(1));
    else
        EMIT_CALL(emitter, NULL, tasks_reach_function,
                  mkIRExprVec_4(emit_word(mark - MARK_FIRST_WINDOW), emit_row(emitter),
                                guest_register(walk, walk->layout->offset_SP),
                                guest_register(walk, LINK_REGISTER_OFFSET)));
}

/* The line that a set had last is a hit that changes nothing, and nearly every fetch is of that. */
static void take_fetch(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    UWord first = walk->address >> LINE_BITS;
    UWord last = (walk->address + walk->length - 1) >> LINE_BITS;
    if (last == walk->fetched_line && first == last)
        return;
    IRExpr *guard = NULL;
    if (first == last || first == walk->fetched_line)
        guard = emit_value(emitter, Ity_I1,
                           IRExpr_Binop(Iop_CmpNE64, emit_load(emitter, models_latest_fetch(last)),
                                        emit_word(last)));
    EMIT_CALL(emitter, guard, models_fetch,
              mkIRExprVec_3(emit_row(emitter), emit_word(walk->address), emit_word(walk->length)));
    walk->fetched_line = last;
}

static void take_instruction(struct walk *walk, const IRStmt *mark)
{
    struct emitter *emitter = &walk->emitter;
    walk->address = mark->Ist.IMark.addr;
    walk->length = mark->Ist.IMark.len;
    walk->has_debt = False;
    walk->read_address = NULL;
    if (walk->length == 0)
        return;
    struct code_facts facts = code_map_find(walk->address);
    if (facts.function != emitter->function || facts.mark_count > 0)
        emit_payment(emitter);
    emitter->function = facts.function;
    for (UInt i = 0; i < facts.mark_count; i++)
        if (code_map_holds(&facts, &facts.marks[i]))
            take_mark(walk, facts.marks[i].mark);
    emitter->due[COST_IR]++;
    if (wants(FETCH_MODEL_COSTS))
        take_fetch(walk);
}

static void expect_fault(struct walk *walk)
{
    if (!walk->has_debt)
        emit_debt(&walk->emitter);
    walk->has_debt = True;
}

/* A write of what the instruction has just read is no second access. `guard` may be NULL. */
static void take_access(struct walk *walk, enum cost cost, IRExpr *address, Int size, IRExpr *guard)
{
    struct emitter *emitter = &walk->emitter;
    Bool modifies = cost == COST_DW && !guard && walk->read_address && walk->read_size == size &&
                    eqIRAtom(walk->read_address, address);
    if (modifies)
        return;
    walk->read_address = cost == COST_DR && !guard ? address : NULL;
    walk->read_size = size;
    if (!guard)
        emitter->due[cost]++;
    else if (wants(1U << cost))
        emit_addition(emitter, cost, emit_value(emitter, Ity_I64, IRExpr_Unop(Iop_1Uto64, guard)));
    if (!wants(DATA_MODEL_COSTS))
        return;
    IRExpr **arguments =
        mkIRExprVec_3(emit_row(emitter), address, emit_word((UWord)VG_MIN(size, LINE_SIZE)));
    if (cost == COST_DR)
        EMIT_CALL(emitter, guard, models_read, arguments);
    else
        EMIT_CALL(emitter, guard, models_write, arguments);
}

struct access {
    IRExpr *address; /* NULL for a statement that has none. */
    Int size;
    Bool reads, writes;
    IRExpr *guard;
};

static Int size_of(const struct walk *walk, const IRExpr *value)
{
    return sizeofIRType(typeOfIRExpr(walk->emitter.out->tyenv, value));
}

static struct access guarded_load(const IRLoadG *load)
{
    IRType widened = Ity_INVALID;
    IRType loaded = Ity_INVALID;
    typeOfIRLoadGOp(load->cvt, &widened, &loaded);
    return (struct access){load->addr, sizeofIRType(loaded), True, False, load->guard};
}

static struct access access_of(const struct walk *walk, const IRStmt *statement)
{
    const __typeof__(statement->Ist) *as = &statement->Ist;
    switch (statement->tag) {
    case Ist_WrTmp:
        if (as->WrTmp.data->tag != Iex_Load)
            return (struct access){0};
        return (struct access){as->WrTmp.data->Iex.Load.addr, size_of(walk, as->WrTmp.data),
                               .reads = True};
    case Ist_Store:
        return (struct access){as->Store.addr, size_of(walk, as->Store.data), .writes = True};
    case Ist_LoadG:
        return guarded_load(as->LoadG.details);
    case Ist_StoreG:
        return (struct access){as->StoreG.details->addr, size_of(walk, as->StoreG.details->data),
                               False, True, as->StoreG.details->guard};
    case Ist_CAS:
        return (struct access){as->CAS.details->addr,
                               size_of(walk, as->CAS.details->dataLo) *
                                   (as->CAS.details->dataHi ? 2 : 1),
                               True, True, NULL};
    case Ist_LLSC:
        if (as->LLSC.storedata)
            return (struct access){as->LLSC.addr, size_of(walk, as->LLSC.storedata),
                                   .writes = True};
        return (struct access){as->LLSC.addr, size_of(walk, IRExpr_RdTmp(as->LLSC.result)),
                               .reads = True};
    case Ist_Dirty:
        return (struct access){as->Dirty.details->mAddr, as->Dirty.details->mSize,
                               as->Dirty.details->mFx != Ifx_Write,
                               as->Dirty.details->mFx != Ifx_Read, NULL};
    default:
        return (struct access){0};
    }
}

static Bool is_branch(IRJumpKind kind)
{
    return kind == Ijk_Boring || kind == Ijk_Call || kind == Ijk_Ret;
}

static Bool is_fault(IRJumpKind kind)
{
    return kind == Ijk_SigSEGV || kind == Ijk_SigBUS || kind == Ijk_SigILL || kind == Ijk_SigFPE ||
           kind == Ijk_SigFPE_IntDiv || kind == Ijk_SigFPE_IntOvf;
}

static void take_exit(struct walk *walk, const IRStmt *exit)
{
    struct emitter *emitter = &walk->emitter;
    walk->read_address = NULL;
    if (is_fault(exit->Ist.Exit.jk)) {
        expect_fault(walk);
        return;
    }
    emitter->due[COST_BC] += is_branch(exit->Ist.Exit.jk);
    emit_payment(emitter);
    walk->has_debt = False;
    if (!is_branch(exit->Ist.Exit.jk) || !wants(COST(BCM)))
        return;
    IRExpr *taken = emit_value(emitter, Ity_I64, IRExpr_Unop(Iop_1Uto64, exit->Ist.Exit.guard));
    /* The translator may have turned the branch round, so that its exit is the next instruction. */
    if (exit->Ist.Exit.dst->Ico.U64 == walk->address + walk->length)
        taken = emit_value(emitter, Ity_I64, IRExpr_Binop(Iop_Xor64, taken, emit_word(1)));
    EMIT_CALL(emitter, NULL, models_branch,
              mkIRExprVec_3(emit_row(emitter), emit_word(walk->address), taken));
}

static Bool divides(const IRStmt *statement)
{
    const IRExpr *value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
    IROp operation = value && value->tag == Iex_Binop ? value->Iex.Binop.op : Iop_INVALID;
    return operation == Iop_DivModU64to32 || operation == Iop_DivModS64to32 ||
           operation == Iop_DivModU128to64 || operation == Iop_DivModS128to64;
}

/* A result that is used only once may be computed later, after a later debt is noted. */
static void keep_in_place(struct walk *walk, IRTemp result)
{
    struct emitter *emitter = &walk->emitter;
    IRExpr *value = IRExpr_RdTmp(result);
    if (size_of(walk, value) > (Int)sizeof(ULong))
        value = emit_value(emitter, Ity_I64, IRExpr_Unop(Iop_128to64, value));
    addStmtToIRSB(emitter->out, IRStmt_Put(emitter->owed_offset + (Int)sizeof(ULong), value));
}

static void take_statement(struct walk *walk, IRStmt *statement)
{
    struct access access = access_of(walk, statement);
    if (access.address || divides(statement))
        expect_fault(walk);
    if (statement->tag == Ist_Exit)
        take_exit(walk, statement);
    if (statement->tag == Ist_Dirty && commons->is_reproducible)
        chance_fix_cpu(statement->Ist.Dirty.details);
    addStmtToIRSB(walk->emitter.out, statement);
    if (divides(statement))
        keep_in_place(walk, statement->Ist.WrTmp.tmp);
    if (access.address && access.reads)
        take_access(walk, COST_DR, access.address, access.size, access.guard);
    if (access.address && access.writes)
        take_access(walk, COST_DW, access.address, access.size, access.guard);
}

/* ud2 and udf are meant to be undefined, and no fault of Valgrind's. */
static void meet_unknown_instruction(const UChar *code)
{
#ifdef VGA_amd64
    Bool is_meant = code[0] == 0x0f && (code[1] == 0x0b || code[1] == 0xb9 || code[1] == 0xff);
#else
    Bool is_meant = code[2] == 0 && code[3] == 0;
#endif
    if (!is_meant)
        tasks_current()->mishaps |= MISHAP_UNKNOWN_INSTRUCTION;
}

static void watch_for_leaving(struct walk *walk, IRExpr *target, Bool is_call)
{
    struct emitter *emitter = &walk->emitter;
    IRExpr *sp = guest_register(walk, walk->layout->offset_SP);
    IRExpr *guard = emit_value(emitter, Ity_I1,
                               IRExpr_Binop(Iop_CmpLE64U, emit_load(emitter, &leaving_sp), sp));
    EMIT_CALL(emitter, guard, tasks_jump, mkIRExprVec_3(sp, target, emit_word(is_call)));
}

/* Only arm64's calls matter, and there Valgrind takes a plain jump for one too. */
static Bool is_linking_call(Addr address)
{
#ifdef VGA_amd64
    (void)address;
    return False;
#else
    UInt code = *(const UInt *)address;
    return (code & 0xfc000000) == 0x94000000 || (code & 0xfffffc1f) == 0xd63f0000;
#endif
}

static void take_end(struct walk *walk, IRJumpKind kind, IRExpr *target)
{
    struct emitter *emitter = &walk->emitter;
    Bool is_computed = target->tag != Iex_Const;
    Bool is_indirect = is_computed && (kind == Ijk_Boring || kind == Ijk_Call);
    emitter->due[COST_BI] += is_indirect;
    emitter->due[COST_IR] -= walk->length > 0 && (is_fault(kind) || kind == Ijk_NoDecode);
    emit_payment(emitter);
    if (is_indirect && wants(COST(BIM)))
        EMIT_CALL(emitter, NULL, models_indirect_branch,
                  mkIRExprVec_3(emit_row(emitter), emit_word(walk->address), target));
    if (kind == Ijk_NoDecode)
        EMIT_CALL(emitter, NULL, meet_unknown_instruction, mkIRExprVec_1(emit_word(walk->address)));
    Bool is_call = kind == Ijk_Call && is_linking_call(walk->address);
    if (commons->window == WINDOW_FUNCTION &&
        (is_call || kind == Ijk_Ret || (is_indirect && kind == Ijk_Boring)))
        watch_for_leaving(walk, target, is_call);
}

IRSB *instrument_block(const IRSB *in, const VexGuestLayout *layout)
{
    struct walk walk = {.emitter = emitter_new(in, layout), .layout = layout};
    for (Int i = 0; i < in->stmts_used; i++) {
        IRStmt *statement = in->stmts[i];
        if (statement->tag == Ist_IMark) {
            addStmtToIRSB(walk.emitter.out, statement);
            take_instruction(&walk, statement);
        } else if (!walk.address) {
            addStmtToIRSB(walk.emitter.out, statement);
        } else if (statement->tag != Ist_NoOp && statement->tag != Ist_AbiHint) {
            take_statement(&walk, statement);
        }
    }
    take_end(&walk, in->jumpkind, in->next);
    return walk.emitter.out;
}
