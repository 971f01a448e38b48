#include <stdlib.h>

#include "pfcount/symbols/names.h"
#include "pfcount/symbols/symbols.h"
#include "test/unit/unit.h"

static struct symbol_match match;

static const char *workload(const char *name)
{
    const char *build = getenv("BUILD_DIR");
    return arena_printf(arena, "%s/test/workloads/%s", build ? build : "build", name);
}

static enum symbol_result find(const char *program, const char *typed)
{
    struct symbol_query query = symbol_query_parse(arena, typed, SYMBOL_CODE);
    return symbol_find_in_program(arena, program, &query, &match, &error);
}

UNIT_TEST(query_has_file_name_and_version)
{
    struct symbol_query query = symbol_query_parse(arena, "lib/a.so:space::f@@V2", SYMBOL_CODE);
    ck_assert_str_eq(query.file, "a.so");
    ck_assert_str_eq(query.name, "space::f");
    ck_assert_str_eq(query.version, "V2");
    query = symbol_query_parse(arena, "space::f", SYMBOL_CODE);
    ck_assert_ptr_null(query.file);
    query = symbol_query_parse(arena, "a:0x0000000000401136", SYMBOL_CODE);
    ck_assert_ptr_null(query.name);
    ck_assert_uint_eq(query.address, 0x401136);
}

static const char *demangled(const char *name)
{
    return name_forms(arena, name).plain;
}

/* As c++filt prints them, less parameters, anonymous namespaces, tags and Rust's hash. */
UNIT_TEST(plain_names)
{
    ck_assert_str_eq(demangled("_Z4work3Foo"), "work");
    ck_assert_str_eq(demangled("_ZL4workv"), "work");
    ck_assert_str_eq(demangled("_ZN5spaceL4workEv"), "space::work");
    ck_assert_str_eq(demangled("_ZNK1a1b4sizeEv"), "a::b::size");
    ck_assert_str_eq(demangled("_ZN12_GLOBAL__N_14workEv"), "work");
    ck_assert_str_eq(demangled("_ZN1a4nameB5cxx11Ev"), "a::name");
    ck_assert_str_eq(demangled("_ZN5crate4work17h0123456789abcdefE"), "crate::work");
    ck_assert_str_eq(demangled("_ZN3FooC2Ev"), "Foo::Foo");
    ck_assert_str_eq(demangled("_ZNKR3Foo3getEv"), "Foo::get");
    ck_assert_str_eq(demangled("_Z5twiceIiET_S0_"), "twice<int>");
    ck_assert_str_eq(demangled("_ZN3FooclEv"), "Foo::operator()");
    ck_assert_str_eq(demangled("_Z99999999999999999999999x"), "_Z99999999999999999999999x");
}

UNIT_TEST(an_abi_of_rusts_has_dashes)
{
    ck_assert_str_eq(demangled("_RINvC1a1fFK8C_unwindEuE"), "a::f::<extern \"C-unwind\" fn()>");
}

UNIT_TEST(a_star_in_a_name_makes_no_pattern)
{
    static const char *const names[] = {"f(char*)", "A::operator*",  "A::operator[]",
                                        "g<int*>",  "main.(*T).Run", "a::name[abi:cxx11]()"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_msg(!symbol_is_pattern(names[i]), "%s", names[i]);
    ck_assert(symbol_is_pattern("hit[0-3]"));
    ck_assert(symbol_is_pattern("libz:deflate*"));
}

UNIT_TEST(function_comes_before_its_clones)
{
    ck_assert_int_eq(find(workload("calls"), "cloned"), SYMBOL_FOUND);
    ck_assert_uint_eq(match.count, 2);
    ck_assert_str_eq(match.items[0].name, "cloned");
    ck_assert_str_eq(match.items[1].name, "cloned.constprop.0");
}

/* Named as Go's linker names a function, its closure, its wrapper and a part of its runtime. */
#define GO_SYMBOL(name) ".type " name ", %function\n" name ": nop\n"
__asm__(".pushsection .text\n" GO_SYMBOL("main.work") GO_SYMBOL("main.work.func1")
            GO_SYMBOL("main.work.abi0") GO_SYMBOL("runtime.morestack")
                GO_SYMBOL("from_c.isra.0") ".popsection");

UNIT_TEST(a_closure_in_go_is_no_clone)
{
    ck_assert_int_eq(find("/proc/self/exe", "main.work"), SYMBOL_FOUND);
    ck_assert_uint_eq(match.count, 1);
    ck_assert_int_eq(find("/proc/self/exe", "main.work.func1"), SYMBOL_FOUND);
    ck_assert_int_eq(find("/proc/self/exe", "from_c"), SYMBOL_FOUND);
}

UNIT_TEST(library_is_found_through_origin)
{
    ck_assert_int_eq(find(workload("calls"), "library_work"), SYMBOL_FOUND);
    assert_contains(match.path, "/libcalls.so");
}

/* x86-64's C library has two versions of this function. */
UNIT_TEST(default_version_wins)
{
    ck_assert_int_eq(find(workload("hits"), "pthread_cond_wait@NO_SUCH"), SYMBOL_ABSENT);
    ck_assert_int_eq(find(workload("hits"), "pthread_cond_wait"), SYMBOL_FOUND);
#ifdef __x86_64__
    uint64_t unversioned = match.items->address;
    ck_assert_int_eq(find(workload("hits"), "pthread_cond_wait@@GLIBC_2.3.2"), SYMBOL_FOUND);
    ck_assert_uint_eq(match.items->address, unversioned);
    ck_assert_int_eq(find(workload("hits"), "pthread_cond_wait@GLIBC_2.2.5"), SYMBOL_FOUND);
    ck_assert_uint_ne(match.items->address, unversioned);
#endif
}

UNIT_TEST(absence_is_sure_only_without_dlopen_and_exec)
{
    unsetenv("LD_PRELOAD");
    ck_assert_int_eq(find(workload("hits"), "hit7"), SYMBOL_ABSENT);
    ck_assert_int_eq(find(workload("calls"), "hit7"), SYMBOL_UNSURE);
    ck_assert_int_eq(find(workload("calls-static"), "hit7"), SYMBOL_UNSURE);
    ck_assert_int_eq(find("/dev/null", "hit7"), SYMBOL_UNSURE);
    ck_assert_int_eq(find("/", "hit7"), SYMBOL_UNSURE);
    setenv("LD_PRELOAD", "a.so", 1);
    ck_assert_int_eq(find(workload("hits"), "hit7"), SYMBOL_UNSURE);
}

UNIT_TEST(label_in_assembly_is_code)
{
    ck_assert_int_eq(find(workload("calls"), "countdown"), SYMBOL_FOUND);
}

UNIT_TEST(programs_that_run_alone)
{
    unsetenv("LD_PRELOAD");
    ck_assert(program_runs_alone(arena, workload("loop-100000")));
    ck_assert(!program_runs_alone(arena, workload("hits")));
    ck_assert(!program_runs_alone(arena, workload("calls-static")));
}
