#include "simulator/chance.h"

enum {
    RANDOM_DEVICE = 1 << 8 | 8,
    URANDOM_DEVICE = 1 << 8 | 9,
    /* Floating point and SIMD, on arm64. x86-64's programs ask CPUID instead. */
    BASIC_HWCAP = 3,
};

ULong chance_state;

/* SplitMix64. */
static ULong draw(void)
{
    ULong word = chance_state += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

void chance_fill(void *bytes, SizeT size)
{
    for (SizeT done = 0; done < size; done += sizeof(ULong)) {
        ULong word = draw();
        VG_(memcpy)((UChar *)bytes + done, &word, VG_MIN(sizeof word, size - done));
    }
}

void chance_fork(Bool is_child)
{
    ULong seed = draw();
    if (is_child)
        chance_state = seed;
}

static Bool is_random_device(Int fd)
{
    struct vg_stat file;
    return VG_(fstat)(fd, &file) == 0 && VKI_S_ISCHR(file.mode) &&
           (file.rdev == RANDOM_DEVICE || file.rdev == URANDOM_DEVICE);
}

void chance_fix_result(UInt number, const UWord *arguments, UWord result)
{
    if (number == __NR_getrandom)
        chance_fill((void *)arguments[0], result);
    else if ((number == __NR_read || number == __NR_pread64) && is_random_device((Int)arguments[0]))
        chance_fill((void *)arguments[1], result);
}

/* Valgrind shows one model on every CPU that has AVX2, but for the host's RDRAND and RDSEED. */
void chance_fix_cpu(IRDirty *call)
{
    if (VG_(strcmp)(call->cee->name, "amd64g_dirtyhelper_CPUID_avx2") != 0)
        return;
    for (UInt i = 1; call->args[i]; i++)
        if (i == 2 || i == 3)
            call->args[i] = IRExpr_Const(IRConst_U64(0));
}

/* Later kernels add entries, and the C library goes through them all. */
Bool chance_fix_auxiliary(UWord type, UWord *value)
{
    if (type == AUXILIARY_HWCAP)
        *value = BASIC_HWCAP;
    return type < AUXILIARY_HWCAP2 || type == AUXILIARY_EXECFN;
}
