#!/bin/bash
# What pfcount's own Valgrind tool counts.
# shellcheck source=test/cli/simulate_lib.sh disable=SC2016
. "$(dirname "$0")/simulate_lib.sh"

test_hand_counted_programs_are_exact() {
    need_own_tool
    local name status count events
    ulimit -c 0
    while read -r name status count; do
        for events in instructions instructions,branch-misses,cache-misses; do
            simulate "$status" --format json -e $events "exact-$name" "$(command -v "exact-$name")" - </dev/null
            expect_equal "$name $(value instructions)" "$name $count"
            expect_simulated
        done
        simulate "$status" --format json --by-function -e instructions "exact-$name" "$(command -v "exact-$name")" - </dev/null
        expect_json "[.results[].value] | .[-1] == $count and add == 2 * $count"
    done <"$FIXTURES/exact-counts"
}

test_a_repeated_string_instruction_counts_for_each_repeat() {
    need_own_tool
    need_x86_64
    simulate 0 -e instructions,stores exact-rep
    expect_equal "$(count_of instructions) $(count_of stores)" '106 100'
}

test_a_store_that_faults_is_counted_once() {
    need_own_tool
    simulate 0 -e stores exact-faults
    expect_equal "$(count_of stores)" 2000
}

test_every_event_equals_cachegrinds() {
    need_own_tool
    need_x86_64
    local events=instructions,L1-icache-load-misses,loads,L1-dcache-load-misses,LLC-load-misses
    events+=,stores,L1-dcache-store-misses,LLC-store-misses,branches,branch-misses,cache-misses
    valgrind -q --tool=cachegrind --cachegrind-out-file=peer --cache-sim=yes --branch-sim=yes \
        --vex-guest-chase=no --vex-iropt-level=0 --I1=32768,8,64 --D1=32768,8,64 \
        --LL=8388608,16,64 freestanding 2>err
    simulate 0 -e $events freestanding
    expect_equal "$(awk '{ print $1 }' out | xargs)" "$(awk '$1 == "summary:" {
        print $2, $3, $5, $6, $7, $8, $9, $10, $11 + $13, $12 + $14, $4 + $7 + $10 }' peer)"
    mv out all
    for event in ${events//,/ }; do
        simulate 0 -e "$event" freestanding
        expect_equal "$event $(count_of "$event")" "$event $(count_of "$event" all)"
    done
}

test_each_task_has_its_exact_share() {
    need_own_tool
    simulate 0 --format json --per-task -e instructions exact-threads
    expect_json '[.results[].value] == [2040, 2006, 2006, 2006, 2006] and
        ([.results[].tid] | unique | length) == 5'
    simulate 0 --format json --per-task -e instructions exact-fork "$(command -v exact-fork)" -
    expect_json '[.results[] | .program, .value] == ["exact-fork", 4023, "exact-fork", 2019]'
}

test_the_command_sees_nothing_of_valgrind() {
    need_own_tool
    local look='env | grep -v "^_=" | sort; exec bash -c "echo \$0; ulimit -Sn; ulimit -Ss"'
    export TMPDIR=$PWD LD_PRELOAD=
    ulimit -Sn 777
    sh -c "$look" >native
    run 0 pfcount --simulate -o counts -c "$look"
    diff native out
}

test_the_limits_can_be_raised() {
    need_own_tool
    [[ $(ulimit -Hn) -ge 4096 && $(ulimit -Hs) = unlimited ]] || skip "the hard limits are low"
    ulimit -Sn 256 -Ss 8192
    simulate 0 -o counts -c 'ulimit -Sn 4000 && ulimit -Ss 100000 &&
        bash -c "ulimit -Sn; exec 3000>many; deep() { ((\$1)) && deep \$((\$1 - 1)); }; deep 9000; :"'
    expect_equal "$(cat out)" 4000
}

test_descendants_that_outlive_the_command_or_drop_privileges_run_on() {
    need_own_tool
    mkfifo gate
    simulate 0 --by-function -c '(read -r _ <gate; env echo alive >proof) &'
    echo >gate
    wait_until test -s proof
    is_root || skip "dropping privileges needs root"
    simulate 0 --format json -o counts setpriv --reuid=65534 --regid=65534 --clear-groups sh -c 'id -u; :'
    expect_equal "$(cat out)" 65534
    expect_json '.results[0].quality == "simulated"' counts
}

# on_board LINE: simulates a shell line, in which $board is the path of the board.
on_board() {
    # shellcheck disable=SC2016
    simulate 0 -e instructions bash -c 'cd /proc/$PPID/fd && for fd in *; do
        [[ $(readlink $fd) != *pfcount-board* ]] || board=$fd; done; '"$1"
}

# shellcheck disable=SC2016
test_the_command_cannot_shrink_the_board_or_write_over_it_unmarked() {
    need_own_tool
    on_board '! true >$board'
    expect_match err 'not permitted'
    expect_match out 'instructions # simulated'
    on_board 'printf 1234 1<>$board'
    expect_match out 'partial.*wrote over'
}

test_what_valgrind_cannot_run_runs_natively_and_is_marked() {
    need_own_tool
    install -m 4755 "$(type -P echo)" privileged
    simulate 0 -e instructions -c './privileged ran'
    expect_match out '^ran$'
    expect_match out 'partial.*setuid'
    build_32_bit
    simulate 0 -e instructions -c './loop32 && echo ran'
    expect_match out '^ran$'
    expect_match out 'partial.*32-bit'
}

test_the_stock_tools_count_where_it_cannot_serve() {
    need_own_tool
    need_plain_build "the sanitizers need more address space"
    run 0 sh -c 'ulimit -v 2000000; pfcount --simulate -e instructions loop-100000'
    expect_match err 'ulimit -v allows, so cachegrind'
    expect_equal "$(count_of instructions)" 200004
    build_32_bit
    valgrind -q --tool=none ./loop32 || skip "this Valgrind has no 32-bit tools"
    simulate 0 -e instructions ./loop32
    expect_match err '32-bit program, so cachegrind'
    expect_match out '^2004 instructions|^200[0-9] instructions.*a few instructions off'
}

test_functions_clones_and_qualified_names_are_as_live() {
    need_own_tool
    local steps count function scenario
    while read -r steps count function scenario; do
        # shellcheck disable=SC2086
        simulate 0 --format json -e mem:step:x --function "$function" calls $scenario </dev/null
        expect_equal "$function $(value mem:step:x) $(value calls)" "$function $steps $count"
        expect_simulated
    done <<'END'
120 40 three threads 10
120 40 three forks 10
62 2 tree recursion 4
9 1 ping recursion 4
15 5 tail tail 5
10 5 library_work library 5
10 5 libcalls.so:library_work library 5
10 5 plugin_work plugin 5
END
    simulate 0 -e mem:step:x --trigger-code-start-address begin --trigger-code-stop-address finish \
        --trigger-code-repeat calls phases 5
    expect_equal "$(count_of mem:step:x) $(count_of calls)" '15 5'
    simulate 125 --function wrok -c 'calls plain 1'
    expect_match err wrok
    simulate 125 -e mem:no_such:x -c true
    expect_equal "$(count_of mem:no_such:x)" n/a
}

test_a_switch_of_stacks_inside_a_function_is_marked() {
    need_own_tool
    build_c switch <<'END'
#include <ucontext.h>
static ucontext_t first, second;
static char stack[1 << 16];
__attribute__((noinline)) void inside(void) { swapcontext(&second, &first); __asm__ volatile(""); }
static void coroutine(void) { inside(); __asm__ volatile(""); }
int main(void) {
    getcontext(&second);
    second.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    second.uc_link = &first;
    makecontext(&second, coroutine, 0);
    swapcontext(&first, &second);
    return swapcontext(&first, &second);
}
END
    simulate 0 -e instructions --function inside ./switch
    expect_match out 'instructions # partial'
}

test_debug_information_and_client_requests_change_nothing() {
    need_own_tool
    build_c asking -gdwarf-5 <<'END'
#include <valgrind/callgrind.h>
static void spin(void) { for (volatile int i = 0; i < 1000000; i++) continue; }
int main(void) { spin(); CALLGRIND_ZERO_STATS; CALLGRIND_STOP_INSTRUMENTATION; spin(); }
END
    simulate 0 --format json -e branches -c ./asking
    expect_json '.results[0] | .quality == "simulated" and .value > 2e6'
    use_stock_tools
    simulate 0 -e branches -c ./asking
    expect_match out 'approximate.*requests to callgrind'
}

test_it_is_found_beside_a_moved_installation() {
    need_own_tool
    install_pfcount 'other place'
    run 0 'other place/bin/pfcount' --simulate --format json true
    expect_json '.simulator.tool == "pfcount"'
}

run_tests "$@"
