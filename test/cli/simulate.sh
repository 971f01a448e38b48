#!/bin/bash
# --simulate with either kind of tool, and what is particular to cachegrind and callgrind.
# shellcheck source=test/cli/simulate_lib.sh
. "$(dirname "$0")/simulate_lib.sh"

test_a_loop_is_exact_in_every_run() {
    simulate 0 -e instructions -r 3 --format json loop-100000
    expect_json '.source == "simulate" and .results[0].runs == [200004, 200004, 200004]'
    expect_simulated
}

test_data_dependent_branches_are_exact() {
    need_x86_64
    simulate 0 branchy
    expect_equal "$(count_of instructions) $(count_of branches)" '575004 200000'
    expect_between "$(count_of branch-misses)" 1 1000
}

test_caches_have_a_fixed_size_and_see_unused_loads() {
    need_x86_64
    simulate 0 -e L1-dcache-loads,stores,L1-dcache-load-misses,LLC-load-misses,LLC-store-misses \
        strides
    expect_equal "$(awk '{ print $1 }' out | xargs)" '8192 4096 8192 4096 0'
}

# As pfcount(1) states: the 2 instructions that lead to the fork count in both processes, and the
# last straight run of each program is missed: 2 before the exec, and 3 before each of two exits.
test_fork_and_exec_cost_only_the_stated_instructions() {
    use_stock_tools
    need_x86_64
    local expected=$((800037 + 2 - 2 - 2 * 3))
    simulate 0 -e instructions -r 3 --format json "$(command -v relay)"
    expect_json ".results[0].runs == [$expected, $expected, $expected]"
    expect_simulated
}

# A count of the work alone is the difference between two lengths of it.
test_no_kind_of_task_is_doubled_or_lost() {
    need_x86_64
    local program rounds one=() all=()
    program=$(command -v spawner)
    for rounds in 100000 200000; do
        simulate 0 -e instructions --format json "$program" $rounds work
        one+=("$(value instructions)")
        simulate 0 -e instructions --format json -c \
            "$program $rounds work fork vfork spawn exec fork exec work | $program $rounds work"
        expect_simulated
        all+=("$(value instructions)")
    done
    # The shell does a little more or less, depending on which child ends first.
    local expected=$((7 * (one[1] - one[0])))
    expect_between $((all[1] - all[0])) $((expected - 2000)) $((expected + 2000))
}

test_work_that_cannot_be_followed_is_marked() {
    use_stock_tools
    local program
    program=$(command -v spawner)
    simulate 0 -e instructions "$program" 1 fork raw-fork
    expect_match out 'partial.*missed a fork'
    simulate 0 -e instructions "$program" 1 fork raw-exec
    expect_match out 'partial.*missed an exec'
    simulate 0 -e instructions "$program" 1 killed
    expect_match out 'partial.*SIGKILL'
}

test_a_stripped_static_program_that_execs_gets_no_count() {
    use_stock_tools
    need_x86_64
    strip -o stripped "$(command -v relay)"
    simulate 125 -e instructions ./stripped
    expect_match out '^n/a instructions'
}

test_a_survivor_makes_the_count_partial() {
    mkfifo gate
    simulate 0 -e instructions -c 'read -r _ <gate &'
    echo >gate
    expect_match out 'partial.*outlived'
    simulate 0 -e instructions --wait-all --format json -c 'sleep 0.2 &'
    expect_simulated
}

test_streams_and_status_pass_through() {
    echo in | simulate 3 -o counts -c 'cat; echo error >&2; exit 3'
    expect_equal "$(cat out err | grep -v 'so cachegrind or callgrind counts' | xargs)" 'in error'
    simulate 139 -e instructions -c 'kill -SEGV $$'
    expect_match out '^[0-9]+ instructions'
    expect_no_match err '^=='
    simulate 127 no-such-command
    simulate 126 "$FIXTURES/psim-clear.s"
    printf '#!/no/such/shell\n' >script
    chmod +x script
    simulate 126 ./script
}

test_the_users_valgrind_options_change_nothing() {
    echo --tool=memcheck --no-such-option >.valgrindrc
    HOME=$PWD VALGRIND_OPTS='--no-such-option' simulate 0 -e instructions loop-100000
    expect_equal "$(count_of instructions)" 200004
}

test_a_signal_gives_counts_and_leaves_no_file() {
    need valgrind
    mkdir tmp
    TMPDIR=tmp pfcount --simulate -e instructions -c ': >started; while :; do :; done' >out 2>err &
    wait_until test -e started
    kill -TERM $!
    local status=0
    wait $! || status=$?
    expect_equal $status 143
    expect_match out '^[0-9]+ instructions'
    expect_equal "$(ls -A tmp)" ''
}

test_what_cannot_be_simulated_is_refused_before_the_start() {
    use_stock_tools
    simulate 125 -e instructions,task-clock touch x
    expect_match err 'task-clock would measure Valgrind'
    simulate 125 -m ipc touch x
    expect_match err 'has no event cycles'
    simulate 125 -k touch x
    expect_match err 'user level only'
    simulate 125 --no-inherit touch x
    TMPDIR=missing run 125 pfcount --simulate touch x
    expect_match err 'TMPDIR'
    run 125 env PATH=. "$(command -v pfcount)" --simulate /bin/touch x
    expect_match err 'apt install valgrind'
    [ ! -e x ] || fail "the command ran"
    simulate 0 -e instructions:u,cycles --skip-missing loop-100000
    expect_equal "$(count_of instructions:u) $(count_of cycles)" '200004 n/a'
}

test_one_function_is_counted_wherever_it_runs() {
    need_x86_64
    local program once
    program=$(command -v spawner)
    simulate 0 -e instructions --function work "$program" 1000 work
    once=$(count_of instructions)
    expect_between "$once" 3000 10000
    expect_equal "$(count_of calls)" 1
    simulate 0 -e instructions --function also_work "$program" 1000 work thread fork spawn exec work
    expect_equal "$(count_of instructions) $(count_of calls)" "$((5 * once)) 5"
    simulate 0 -e calls,instructions --function work -c "$program 1000 recurse"
    expect_between "$(count_of instructions)" $((3 * once)) $((3 * once + 20))
    expect_equal "$(count_of calls)" 1
}

test_a_function_that_does_not_run_is_said_so() {
    use_stock_tools
    need_x86_64
    simulate 0 -e instructions --function idle spawner 1 work
    expect_equal "$(count_of instructions) $(count_of calls)" '0 0'
    expect_match err 'idle was never called'
    simulate 125 --function wrok spawner 1 work
    expect_match err 'no function named wrok ran'
    simulate 125 --function wrok loop-100000
    expect_match err wrok
    simulate 125 --function _start loop-100000
    expect_match err 'would not see _start as a function'
    simulate 125 --function space::work -c true
    expect_match err 'mangled'
}

test_an_instruction_that_valgrind_lacks_makes_the_count_partial() {
    need_x86_64
    ulimit -c 0
    build_c wide <<<'int main(void) { __asm__ volatile("vpxord %zmm0, %zmm0, %zmm0"); }'
    simulate 0 -e instructions --format json -o base.json -c 'loop-100000 | cat'
    simulate 125 -e instructions --baseline base.json --max-increase 1 -c './wide | cat'
    expect_match out 'instructions # partial.*AVX-512'
    build_c trap <<<'int main(void) { __builtin_trap(); }'
    simulate 132 -e instructions ./trap
    [ -n "${PFCOUNT_VALGRIND_TOOL:-}" ] || expect_no_match out partial
}

test_the_stock_tools_mark_what_they_miss() {
    use_stock_tools
    ulimit -c 0
    simulate 139 -e instructions exact-fault
    expect_match out 'approximate.*fault'
    expect_match err 'so cachegrind or callgrind counts'
    simulate 0 -e instructions exact-faults
    expect_match out 'approximate.*fault'
    simulate 0 -e instructions -c true
    expect_match out 'a few instructions off'
    simulate 125 --by-function true
    expect_match err 'tool is not at /missing'
    need_x86_64
    simulate 0 -e instructions --function libcalls.so:library_work calls library 5
    expect_match out 'approximate.*every function of that name'
}

test_the_stock_tools_spare_survivors_and_ask_no_server() {
    use_stock_tools
    need valgrind
    mkfifo gate
    TMPDIR=$PWD DEBUGINFOD_URLS=file:///nowhere run 0 pfcount --simulate \
        -c '(read -r _ <gate; env >proof) &'
    echo >gate
    wait_until grep -qs PATH proof
    expect_no_match proof DEBUGINFOD
}

test_the_stock_tools_do_all_that_either_can() {
    use_stock_tools
    test_a_loop_is_exact_in_every_run
    test_streams_and_status_pass_through
    test_a_signal_gives_counts_and_leaves_no_file
    test_the_users_valgrind_options_change_nothing
    test_data_dependent_branches_are_exact
    test_caches_have_a_fixed_size_and_see_unused_loads
    test_no_kind_of_task_is_doubled_or_lost
    test_one_function_is_counted_wherever_it_runs
    test_an_instruction_that_valgrind_lacks_makes_the_count_partial
}

run_tests "$@"
