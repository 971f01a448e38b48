#!/bin/bash
# Several functions, and a function's children. test/workloads/calls.c gives the expected values.
# shellcheck source=test/cli/function_lib.sh
. "$(dirname "$0")/function_lib.sh"

FIVE=(--function=hit{0..4})

# expect_both 'ROWS' ARGUMENT...: live and simulated.
expect_both() {
    count_steps 0 "${@:2}"
    expect_rows_at function "$1"
    need_own_tool
    count_steps 0 --simulate "${@:2}"
    expect_rows_at function "$1"
}

test_each_function_has_rows() {
    expect_both 'three 30 10; step 130 130' --function three --function step calls plain 10
    expect_both 'three 15 5; tail 15 5' --function three --function tail --function three calls tail 5
    expect_both 'three 120 40; unused 0 0' --function three --function unused calls threads 10
    expect_json '.notes | any(test("unused.? was never called"))'
    expect_both 'split 7 1; tree 0 0' --function split --function tree calls split
}

test_text_saved_results_and_sums() {
    need_traps
    local both=(-e mem:step:x -m 'each={mem:step:x}/calls' --function three --function step)
    run 0 pfcount "${both[@]}" calls threads 10
    expect_equal "$(grep three out | xargs)" '120 mem:step:x # three 40 calls # three 3 each # three'
    sort out >direct
    pfcount "${both[@]}" --per-task --format json -o saved.json calls threads 10
    expect_json '.results | length == 24' saved.json
    pfcount --report --aggregate-results saved.json | sort | diff direct -
}

test_the_gate_names_the_function() {
    count_steps 0 --function three --function tree -c 'calls plain 10; calls recursion 4'
    mv out base.json
    local gate=(--function tree --function three --baseline base.json --max-increase 5)
    count_steps 124 "${gate[@]}" -c 'calls plain 11; calls recursion 4'
    expect_match err 'mem:step:x on three changed by \+10%'
    count_steps 125 "${gate[@]}" calls plain 10
    expect_match err 'tree was never called'
}

test_more_than_the_registers_take_runs() {
    need_traps
    [ "$(uname -m)" = x86_64 ] || skip "only x86-64 is known to have four debug registers"
    run 0 pfcount --format json -e mem:written:w "${FIVE[@]:2}" hits threads 0 7
    expect_json '[.results[] | select(.event == "calls").value] == [7, 7, 7]'
    run 125 pfcount -e faults "${FIVE[@]}" hits threads 0 7
    expect_match err 'only 4 of the functions'
    expect_match err 'split runs'
    run 0 pfcount --format json --split runs -e mem:hit4:x,mem:hit1:x "${FIVE[@]}" hits threads 0 7
    expect_rows_at function 'hit0 0 0 7; hit1 0 7 7; hit2 0 0 7; hit3 0 0 7; hit4 7 0 7'
    run 0 pfcount --check-events-only --split runs -e faults "${FIVE[@]}" hits threads 0 7
    expect_match out '^Plan: 1 set, 2 runs'
}

test_patterns_under_simulation() {
    need_own_tool
    count_steps 0 --simulate --function 't[ah]*' --function 'calls:p?ng' calls tail 5
    expect_json '[.results[] | select(.event == "calls" and (.place | IN("tail", "three"))).value] == [5, 5]'
    count_steps 0 --simulate --function 'calls:p?ng' calls recursion 4
    expect_rows_at function 'pong 10 1; ping 9 1'
    run 0 pfcount --simulate --format json -e instructions --function '*' calls plain 3
    cp out all.json
    run 0 pfcount --simulate -e instructions --function main calls plain 3
    expect_json "[.results[] | select(.place == \"main\").value] == [$(count_of instructions), 1]" all.json
    expect_json '.results | length > 60' all.json
    count_steps 125 --simulate --function 'nothing*' calls plain 1
    count_steps 125 --function 'thr*' calls plain 1
    expect_match err 'use --simulate'
}

write_starter() {
    need gcc
    cat >starter.c <<'END'
#include <pthread.h>
#include <stdlib.h>
__attribute__((noipa)) void step(void) {}
static void *steps(void *count) { for (long i = 0; i < (long)count; i++) step(); return 0; }
static void in_thread(long count) { pthread_t t; pthread_create(&t, 0, steps, (void *)count); pthread_join(t, 0); }
__attribute__((noipa)) void bench(void) { step(); in_thread(20); if (system("./starter again")) abort(); }
int main(int argc, char **argv) { if (argc > 1) in_thread(300); else bench(), in_thread(4000); }
END
    gcc -O1 -pthread -o starter starter.c
}

test_children_are_noted_or_counted() {
    write_starter
    count_steps 0 --function bench ./starter
    expect_match err 'started a thread or a program.*--function-children'
    expect_both '- 321 1' --function bench --function-children ./starter
    expect_no_match err 'started a thread'
    expect_both 'bench 321 1; step 4321 4321' --function bench --function step --function-children ./starter
    expect_both '- 1 1' --function bench ./starter
    expect_match err 'started a thread or a program.*--function-children'
    need valgrind
    PFCOUNT_VALGRIND_TOOL=none run 0 pfcount --simulate -e instructions --function bench ./starter
    expect_match err "any thread or program that 'bench' started is left out"
}

run_tests "$@"
