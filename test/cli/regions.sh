#!/bin/bash
# --regions. test/workloads/marked.c gives the expected values.
# shellcheck source=test/cli/function_lib.sh
. "$(dirname "$0")/function_lib.sh"

# expect_regions 'ROWS' ARGUMENT...
expect_regions() {
    need_traps
    run 0 as_user pfcount --regions --format json "${@:2}"
    expect_rows_at region "$1"
}

expect_faults() {
    expect_regions "$1" -e page-faults marked "${@:2}"
}

# compile COMPILER ARGUMENT...
compile() {
    need "$1"
    run 0 "$1" -I"$SOURCE_DIR/markers" "${@:2}"
}

test_nested_and_overlapping_regions() {
    expect_faults 'outer 130 1; inner 30 3' nested
    expect_faults 'a 21 1; b 320 1' overlapping
}

test_recursion_200_deep() {
    expect_faults 'deep 2000 1' recursion
}

test_threads() {
    expect_faults 'work 2000 4' threads
    ulimit -n 600
    expect_faults 'work 200000 400' threads 100
}

test_rows_for_each_thread() {
    expect_regions "$(printf 'work 500 1; %.0s' {1..11})work 500 1" --per-task -e faults marked threads 3
    expect_json '[.results[].tid] | unique | length == 12'
    expect_regions 'work 2000 4' --per-task --aggregate-results -e faults marked threads
}

test_a_killed_child() {
    expect_faults 'parent 7 1; child 500 1' killed-child
    expect_faults 'parent 7 1; child 500 partial 2 partial' killed-child 1
}

# Each process also copies the few pages that it writes to after the fork.
test_a_child_forked_inside_counts_if_it_ends_the_region() {
    need_traps
    run 0 pfcount --regions -e page-faults marked fork-inside
    expect_between "$(count_of page-faults)" 1300 1330
    expect_match out '^ *1 calls # both$'
}

test_what_never_ends_or_ends_twice_is_marked() {
    expect_faults 'twice 5 partial 1 partial; fine 6 1; open 0 partial 1 partial' unbalanced
    expect_json '[.results[0, 4].reason] == ["it was ended more often than begun",
        "it was begun and never ended"]'
}

test_lost_counters_are_marked() {
    expect_faults 'blind 0 partial 1 partial' closes-all
    run 0 pfcount --regions -e page-faults,minor-faults -c 'ulimit -n 513; marked recursion'
    expect_match out 'page-faults # deep, partial'
    expect_match err 'ulimit -n'
}

test_markers_in_a_signal_handler_give_the_count_or_a_mark() {
    need_traps
    run 0 pfcount --regions --format json -e page-faults marked alarms 20000
    expect_json '.results | map(select(.place == "pair"))[1] | .value == 20000'
    expect_json '.results[0] | .quality == "partial" or .value < 5'
}

test_exceptions_through_the_scope_guard() {
    cat >throw.cc <<'END'
#include <pfcount.h>
#include <string>
#include <sys/mman.h>
void touch(int pages) {
    char *memory = (char *)mmap(0, pages << 16, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, pages << 16, MADV_NOHUGEPAGE);
    for (int i = 0; i < pages; i++) memory[i << 16] = 1;
}
void attempt(const char *name) {
    try { PFCOUNT_SCOPE(std::string(name).c_str()); touch(10); throw 1; } catch (int) { touch(3); }
}
int main() { attempt("warm-up"); for (int i = 0; i < 50; i++) attempt("thrown"); }
END
    compile g++ -O2 -o throw throw.cc
    need_traps
    run 0 as_user pfcount --regions -e page-faults ./throw
    expect_equal "$(grep thrown out | xargs)" '500 page-faults # thrown 50 calls # thrown'
}

write_program_and_libraries() {
    cat >library.c <<'END'
#include <pfcount.h>
__attribute__((visibility("default"))) void ENTRY(void) {
    PFCOUNT_BEGIN("shared");
    PFCOUNT_END("shared");
    PFCOUNT_END("handed over");
}
END
    cat >main.c <<'END'
#include <dlfcn.h>
#include <pfcount.h>
void linked(void), second_file(void);
int main(void) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW | RTLD_LOCAL);
    void (*entries[])(void) = {linked, second_file, (void (*)(void))dlsym(plugin, "plugged")};
    for (int i = 0; i < 3; i++) { PFCOUNT_BEGIN("handed over"); entries[i](); }
    dlclose(plugin);
    PFCOUNT_BEGIN("shared");
    PFCOUNT_END("shared");
}
END
    compile gcc -shared -fPIC -O0 -fvisibility=hidden -DENTRY=linked -o liblinked.so library.c
    compile gcc -shared -fPIC -O2 -DENTRY=plugged -o plugin.so library.c
    compile gcc -O2 -flto -DENTRY=second_file -o main main.c library.c ./liblinked.so -ldl
}

test_source_files_and_libraries() {
    write_program_and_libraries
    need_traps
    run 0 pfcount --regions -e page-faults ./main
    expect_equal "$(grep calls out | xargs)" '3 calls # handed over 4 calls # shared'
    expect_no_match out partial
}

test_names_are_data() {
    need_traps
    run 0 pfcount --regions --format json -e page-faults marked names 3000
    expect_json '.results[:6000] | all(.quality == "exact") and (map(.value) | add) == 9000'
    expect_json '.results[-2] | .quality == "approximate" and (.at.region | length) == 255'
    run 0 pfcount --regions --format csv -e page-faults marked names
    expect_match out "^page-faults,3,.*,\"'=1\\+\"\"2\"\","
}

test_wrappers_that_close_descriptors() {
    need python3
    need_traps
    run 0 pfcount --regions --format json -e faults python3 -c \
        'import subprocess; subprocess.run(["marked", "nested"])'
    expect_rows_at region 'outer 130 1; inner 30 3'
}

test_a_program_without_markers_has_no_value() {
    need_traps
    run 125 pfcount --regions -e page-faults true
    expect_equal "$(count_of page-faults)" n/a
    expect_match err 'no marker ran'
}

test_only_regions_adds_to_the_environment_and_descriptors() {
    need_traps
    export pfcount_regions_1=another
    local show='env | grep -v ^_= | sort; ls /proc/self/fd; marked nested'
    sh -c "$show" >alone
    mkfifo ctl
    run 0 pfcount -o counts --control fifo:ctl -e faults -c "$show"
    diff alone out
    run 0 pfcount -o counts --regions -e faults -c "$show"
    expect_equal "$(diff alone out | grep -c '^>')" 2
    expect_match out '^PFCOUNT_REGIONS_1=/'
    expect_match out '^pfcount_regions_1=another'
}

test_outside_pfcount_they_make_no_system_call() {
    need strace
    PFCOUNT_REGIONS_1=/nowhere/0 run 0 marked nested
    strace -o none marked pairs 0
    strace -o many marked pairs 1000
    expect_equal "$(wc -l <many)" "$(wc -l <none)"
}

test_the_header_is_clean_and_can_be_compiled_away() {
    local compiler
    cat >use.c <<'END'
#include <pfcount.h>
#include <pfcount.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
#ifdef __cplusplus
    PFCOUNT_SCOPE("a"); PFCOUNT_SCOPE("b");
#endif
    PFCOUNT_BEGIN(argv[0]);
    if (argc > 1) PFCOUNT_END("x"); else PFCOUNT_END(argv[0]);
    return 0;
}
END
    echo '#include <pfcount.h>' >unused.c
    for compiler in 'gcc -std=c99' 'clang -std=c99' 'g++ -std=c++11 -xc++' 'clang++ -std=c++11 -xc++'; do
        # shellcheck disable=SC2086
        set -- $compiler -Wall -Wextra -pedantic -Wshadow -Wconversion -Werror use.c unused.c
        compile "$@" -O0 -o on
        compile "$@" -O2 -o on
        compile "$@" -O2 -DPFCOUNT_DISABLE -o off
        grep -q PFCOUNT_REGIONS on || fail "$compiler left the markers out"
        ! grep -qi pfcount off || fail "$compiler left the markers in"
    done
}

test_metrics_repeats_and_the_gate_go_by_region() {
    expect_regions 'outer 130 1 130; inner 30 3 10' -r 3 -e faults -m each=faults/calls marked nested
    cp out base.json
    local gate=(pfcount --regions -r 3 -e faults --baseline base.json --max-increase 25 marked)
    run 0 "${gate[@]}" nested 1
    run 124 "${gate[@]}" nested 5
    expect_match err 'faults on inner changed by \+50%'
    expect_no_match err 'on outer'
    run 125 "${gate[@]}" recursion
    expect_match err 'on outer: it is missing here'
    run 0 "${gate[@]/marked/-c}" 'marked nested; marked recursion'
    expect_match err 'deep is new'
    run 125 pfcount -e faults --baseline base.json --max-increase 25 marked nested
    expect_match err 'another scope'
}

test_clocks_are_approximate_and_the_rest_is_refused() {
    need_traps
    run 0 pfcount --regions marked nested
    expect_match out 'task-clock # inner, approximate.*includes the markers'
    expect_match out '^ *30 page-faults # inner$'
    run 125 pfcount --regions -e max-rss marked nested
    run 125 pfcount --regions -a marked nested
    expect_match err 'use --control'
}

test_the_markers_system_calls_are_taken_off() {
    need_traps
    need_tracefs
    run 0 with_tracefs pfcount --regions --format json -e raw_syscalls:sys_enter marked nested
    expect_rows_at region 'outer 12 1; inner 9 3'
}

test_balance_over_the_ranks() {
    need mpirun
    need_traps
    run 0 mpirun --allow-run-as-root --oversubscribe -n 4 \
        pfcount --regions -e faults --format json -o 'r%r.json' marked ranks
    run 0 pfcount --report --format json r?.json
    expect_json '[.balance[] | select(.event == "faults") | [.region, .min, .mean, .max, .max_place]]
        == [["solve", 100, 250, 400, "rank3"], ["write", 0, 20, 40, "rank0"]]'
    run 0 pfcount --report --format json --aggregate-results r?.json
    expect_rows_at region 'solve 1000 4; write 80 2'
}

test_simulated_instructions_are_exact() {
    need_own_tool
    run 0 pfcount --simulate --regions --format json -e instructions,branches,stores marked loops
    expect_rows_at region 'empty 0 0 0 1; outer 11115 5550 0 5; inner 10110 5050 0 5'
    run 0 pfcount --simulate --reproducible --regions --format json -e instructions marked loops-everywhere
    expect_rows_at region 'empty 0 3; outer 33345 15; inner 30330 15'
    run 0 pfcount --simulate --regions --format json -e instructions marked unbalanced
    expect_json '[.results[0, 2, 4].quality] == ["partial", "simulated", "partial"]'
}

test_the_constant_is_the_same_however_it_is_compiled() {
    local way
    need_own_tool
    for way in 'gcc -O0' 'gcc -Os -fPIC' 'clang -O0' 'clang -O3'; do
        # shellcheck disable=SC2086
        compile $way -D_GNU_SOURCE -I"$SOURCE_DIR" -pthread -o other "$SOURCE_DIR/test/workloads/marked.c"
        run 0 pfcount --simulate --regions --format json -e instructions ./other loops
        expect_rows_at region 'empty 0 1; outer 11115 5; inner 10110 5'
    done
}

# write_book STATEMENT...: a record, by the layout in pfcount.h(3), and then those statements.
write_book() {
    need python3
    need_traps
    run 0 pfcount --regions --format json -e page-faults python3 -c "
import mmap, os, random, struct
fd = os.open(os.environ['PFCOUNT_REGIONS_1'], os.O_RDWR)
book = mmap.mmap(fd, 0)
magic, end, used, orders = struct.unpack_from('8sQQI', book)
assert (magic, used, orders) == (b'pfcount1', 40 + 256, 1)
struct.pack_into('iiIIQ16s256sQQQ', book, used, 1, 1, 0, 0, 7, b'task', b'by hand', 50, 20, 10)
struct.pack_into('Q', book, 16, used + 296 + 24)
$(printf '%s\n' "$@")"
}

test_layout_1_is_read_and_shared_counters_are_scaled() {
    write_book
    expect_rows_at region 'by hand 100 scaled 7'
}

test_a_program_may_write_anything() {
    write_book 'struct.pack_into("Q", book, 16, 2 ** 64 - 1)'
    expect_json '.results[0].reason | test("wrote over")'
    write_book 'random.seed(1)' 'book[:100000] = random.randbytes(100000)'
    expect_json '.results | length > 20 and all(.quality == "partial" or .value == null)'
    write_book 'try: os.ftruncate(fd, 0)' 'except PermissionError: pass'
    expect_rows_at region 'by hand 100 scaled 7'
}

run_tests "$@"
