#!/bin/bash
# What --function counts. test/workloads/calls.c gives the expected values.
# shellcheck source=test/cli/function_lib.sh
. "$(dirname "$0")/function_lib.sh"

test_page_faults_of_a_pie_as_an_ordinary_user() {
    need_traps
    run 0 as_user pfcount -e page-faults --function work calls pages
    expect_between "$(count_of page-faults)" 1000 1005
    expect_equal "$(count_of calls)" 1
    run 0 as_user pfcount -e page-faults --function work calls pages 4
    expect_between "$(count_of page-faults)" 4000 4005
    expect_equal "$(count_of calls)" 4
}

test_traps_add_no_page_faults() {
    need_traps
    run 0 pfcount -e page-faults --function countdown calls countdown 500
    expect_equal "$(count_of page-faults) $(count_of calls)" '0 500'
}

test_static_function() {
    expect_steps 30 10 --function three calls plain 10
    expect_steps 30 10 --function three calls-static plain 10
}

test_threads_and_forks() {
    expect_steps 120 40 --function three calls threads 10
    expect_steps 120 40 --function three calls forks 10
    expect_steps 0 0 --no-inherit --function three calls threads 10
    expect_steps 30 10 --no-inherit --function three calls plain 10
}

test_two_thousand_tasks() {
    need_traps
    for kind in threads forks; do
        run 0 pfcount -e mem:written:w --function hit0 hits $kind 2000 1
        expect_equal "$(count_of mem:written:w) $(count_of calls)" '2000 2000'
    done
}

test_recursion_is_part_of_the_outermost_call() {
    expect_steps 62 2 --function tree calls recursion 4
    expect_steps 9 1 --function ping calls recursion 4
    run 0 pfcount -e mem:tree:x --function tree calls recursion 4
    expect_equal "$(count_of mem:tree:x)" 62
}

test_tail_calls() {
    expect_steps 15 5 --function tail calls tail 5
    expect_steps 15 5 --function three calls tail 5
}

test_longjmp_is_partial() {
    count_steps 0 --function leap calls longjmp
    expect_json '[.results[].quality] == ["partial", "partial"] and .results[1].value == 2'
    expect_json '.notes | any(test("did not return"))'
}

test_exception_is_partial_only_if_it_leaves_the_function() {
    need g++
    cat >throw.cc <<'END'
extern "C" void step() {}
namespace space {
void thrower() { step(); throw 1; }
void catcher() { try { thrower(); } catch (int) { step(); } }
}
int main() { for (int i = 0; i < 3; i++) { space::catcher(); step(); } }
END
    g++ -o throw throw.cc
    expect_steps 6 3 --function space::catcher ./throw
    count_steps 0 --function space::thrower ./throw
    expect_json '.results[0].quality == "partial" and .results[1].value == 3'
}

test_exit_inside_is_partial_and_keeps_its_status() {
    count_steps 7 --function quit calls quit 7
    expect_json '.results[0] | .value == 3 and .quality == "partial"'
}

test_child_forked_inside_counts_until_it_returns() {
    expect_steps 7 1 --function split calls split
}

test_threads_and_programs_started_inside_get_a_note() {
    expect_steps 1 1 --function spawn calls spawn 1
    expect_json '.notes | any(test("started a thread or a program"))'
}

test_exec_shells_and_wrappers() {
    expect_steps 9 3 --function three calls exec
    expect_steps 15 5 --function three -c 'calls plain 2 | calls-static plain 3'
    expect_steps 6 2 --function three env calls plain 2
    printf '#!/bin/sh\nexec calls plain 4\n' >wrapper
    chmod +x wrapper
    expect_steps 12 4 --function three ./wrapper
}

test_shared_libraries() {
    expect_steps 10 5 --function library_work calls library 5
    expect_steps 10 5 --function libcalls.so:library_work calls library 5
    expect_steps 0 1 --function libc:fork calls split
}

test_dlopen_and_dlclose() {
    expect_steps 10 5 --function plugin_work calls plugin 5
}

test_indirect_function() {
    expect_steps 20 5 --function picked calls library 5
    run 125 pfcount -e page-faults --function picked calls-static library 5
    expect_match err IFUNC
}

test_clones_and_qualified_names() {
    expect_steps 3 2 --function cloned calls names
    expect_steps 2 1 --function cloned.constprop.0 calls names
    expect_steps 5 1 --function space::method calls names
    expect_steps 7 1 --function _Z8overloadi calls names
    expect_steps 8 1 --function calls.c:twin calls names
    expect_steps 9 1 --function calls-twin.c:twin calls names
}

test_target_clones() {
    need gcc
    [ "$(uname -m)" = x86_64 ] || skip "the clones are those of x86-64"
    cat >clones.c <<'END'
void step(void) {}
__attribute__((target_clones("avx2", "default"))) void work(void) { step(); }
__attribute__((target_clones("avx2", "avx", "sse4.2", "sse3", "default"))) void many(void) {}
int main(void) { work(); step(); work(); many(); }
END
    gcc -o clones clones.c
    expect_steps 2 2 --function work ./clones
    run 125 pfcount -e page-faults --function many ./clones
    expect_match err '5 compiled copies'
}

test_ambiguous_name_lists_the_choices() {
    need_traps
    run 125 pfcount -e page-faults --function twin calls names
    expect_match err 'calls.c:twin .*calls-twin.c:twin'
    run 125 pfcount -e page-faults --function overload -c 'calls names'
    expect_match err _Z8overloadi
}

test_unknown_function_stops_the_command_from_starting() {
    need_traps
    run 125 pfcount -e page-faults --function no_such_function touch made
    [ ! -e made ] || fail "the command ran"
    run 125 pfcount -e page-faults --function hitt1 hits threads 0 1
    expect_match err "did you mean 'hit1'"
    run 125 pfcount -e page-faults --function tally calls plain 1
    expect_match err 'a variable, not a function'
}

test_unknown_function_behind_a_shell() {
    need_traps
    run 125 pfcount -e page-faults --function countdwn -c 'calls plain 1'
    expect_match err "no function 'countdwn'.*"
    expect_match err "did you mean 'countdown'"
    run 3 pfcount -e page-faults --function work -c 'exit 3'
    expect_equal "$(count_of page-faults)" n/a
    run 127 pfcount -e page-faults --function work ./no-such-command
}

test_function_that_is_never_called() {
    expect_steps 0 0 --function unused calls plain 1
    expect_json '.notes | any(test("unused. was never called"))'
}

test_groups_and_default_events() {
    need_traps
    run 0 pfcount --format json -e '{page-faults,mem:step:x,task-clock}' --function three calls plain 4
    expect_json '.results[1].value == 12 and .results[2].value > 0'
    expect_json '.results[2].quality == "approximate"'
    run 0 pfcount --function work calls pages
    expect_between "$(count_of page-faults)" 1000 1005
}

test_context_switches_of_the_traps_are_taken_off() {
    need_traps
    is_root || skip "counting context switches needs root"
    run 0 pfcount -e cs --function three calls plain 1000
    expect_between "$(count_of cs)" 0 900
}

test_system_calls() {
    need_traps
    need_tracefs
    run 0 with_tracefs pfcount --format json -e raw_syscalls:sys_enter --function hit0 hits threads 2 50
    expect_json '.results[0] | .value == 100 and .quality == "exact"'
}

test_repeats_and_comparisons() {
    count_steps 0 -r 3 --function three -c 'calls plain 1' -c 'calls threads 1'
    expect_json '[.results[].runs] == [[3, 3, 3], [1, 1, 1], [12, 12, 12], [4, 4, 4]]'
}

test_rows_per_task() {
    count_steps 0 --per-task --function three calls threads 5
    expect_json '[.results[] | select(.place != null and (.place | test("calls"))) | .value]
        == [15, 5, 15, 5, 15, 5, 15, 5]'
}

test_intervals_sum_to_the_total() {
    need_traps
    run 0 pfcount --format jsonl --print-interval 5 -e mem:step:x --function three calls threads 300
    jq -s 'map(select(.event == "mem:step:x"))' out >rows
    expect_json 'map(select(.time) | .value) | length > 1 and add == 3600' rows
}

test_what_cannot_be_confined_is_refused() {
    need_traps
    run 125 pfcount -e duration_time --function work calls pages
    expect_match err 'cannot be confined'
}

test_a_denied_event_has_no_stand_in_inside_a_function() {
    need_traps
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -ge 2 ] || skip "users may count the kernel here"
    run 125 as_user pfcount -e cs --function work calls pages
    expect_match err paranoid
}

test_too_few_debug_registers() {
    need_traps
    [ "$(uname -m)" = x86_64 ] || skip "only x86-64 is known to have four debug registers"
    run 125 pfcount -e mem:hit1:x,mem:hit2:x,mem:hit3:x,mem:hit4:x --function hit0 hits threads 0 1
    expect_match err 'each trap takes a slot'
    # The clone needs one more. Behind a shell, that shows only once the program runs.
    run 125 pfcount -e mem:step:x,mem:begin:x,mem:finish:x --function cloned calls names
    expect_match err 'slots are used up'
    run 125 pfcount -e mem:step:x,mem:begin:x,mem:finish:x --function cloned -c 'calls names'
    expect_equal "$(count_of mem:step:x)" n/a
}

test_the_times_of_intervals_never_go_back() {
    need_traps
    for _ in {1..10}; do
        pfcount --format jsonl --print-interval 1 -e faults --function hit crowd 100 5 |
            jq -s 'map(.time // empty)' >out
        expect_json 'length > 4 and . == sort'
    done
}

test_the_plan_that_is_printed_is_the_one_that_runs() {
    need_traps
    local count=(--split runs -e "$(echo mem:hit{1..5}:x | tr ' ' ,)" --function main hits threads 0 7)
    run 0 pfcount --check-events-only "${count[@]}"
    mv out plan
    expect_match plan '^Plan: [2-9] sets, [2-9] runs'
    expect_match plan '^Job: user level, in function main$'
    run 0 pfcount -v "${count[@]}"
    grep -v '^pfcount: ' err | diff - plan
    expect_equal "$(awk 'NF == 2 { print $1 }' out | xargs)" "7 7 7 7 7 1"
    run 125 pfcount --check-events-only -e faults --function no_such_function loop-100000
    run 127 pfcount --check-events-only -e faults no-such-command
}

run_tests "$@"
