#!/bin/bash
# More events than there are counters.
# shellcheck source=test/cli/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

six_breakpoints() {
    local i
    for i in {0..5}; do
        breakpoint hits "hit$i"
    done | paste -sd,
}

need_four_slots() {
    need_perf_event
    [ "$(uname -m)" = x86_64 ] || skip "only x86 is known to have four slots"
}

test_six_breakpoints_are_exact_in_two_runs() {
    need_four_slots
    run 0 pfcount --format json --split runs -e "$(six_breakpoints)" -c 'echo >>runs; hits forks 4 25'
    expect_json '[.results[] | [.value, .quality]] == [range(6) | [100, "exact"]]'
    expect_json 'any(.notes[]; test("alike.*from 100 to 100"))'
    expect_equal "$(wc -l <runs)" 2
}

test_runs_that_differ_draw_a_warning() {
    need_four_slots
    run 0 pfcount --split runs -e "$(six_breakpoints)" \
        -c 'echo >>runs; hits forks "$(wc -l <runs)" 50'
    expect_match err 'warning: the runs differ.*from 50 to 100'
}

test_without_room_for_a_witness_page_faults_serve() {
    need_four_slots
    run 0 pfcount --split runs -e "$(six_breakpoints),mem:0x1000:w,mem:0x2000:w" \
        -c 'echo >>runs; pages "$(wc -l <runs)000"'
    expect_match err 'warning: the runs differ: page-faults'
}

test_each_run_gets_the_same_stdin_and_its_own_preparation() {
    need_four_slots
    seq 50000 | pfcount -o result --split runs --prepare 'echo prepared; cat' \
        -e "$(six_breakpoints)" cksum >out 2>err
    expect_equal "$(cat out)" "$(for _ in 1 2; do echo prepared && seq 50000 | cksum; done)"
}

test_a_failed_run_leaves_the_later_sets_uncounted() {
    need_four_slots
    run 3 pfcount --format json --split runs -e "$(six_breakpoints)" -c 'hits forks 0 5; exit 3'
    expect_json '[.results[].value] == [5, 5, 5, 5, null, null]'
}

test_six_breakpoints_take_turns_in_threads_and_children() {
    need_four_slots
    local kind
    for kind in threads forks; do
        run 0 pfcount --format json --split time -e "$(six_breakpoints)" hits $kind 2 20000
        expect_json 'all(.results[]; .quality == "scaled" and .raw > 0 and .raw < 40000 and
            .coverage > 0 and .coverage < 1 and .value > 20000 and .value < 80000)'
        # Two turns share every round between them, but for the gaps of switching.
        expect_json '.results[0].raw + .results[5].raw | . > 20000 and . < 42000'
    done
}

test_a_rotated_breakpoint_gets_no_hits_of_another() {
    need_four_slots
    run 0 pfcount --format json -e "$(six_breakpoints | cut -d, -f1-3)" \
        -e mem:0x1000:x,mem:0x2000:x,mem:0x3000:w hits threads 0 20000
    expect_json '[.results[].raw > 0] == [true, true, true, false, false, false]'
}

test_with_a_switch_timeout_each_list_is_a_set() {
    need_perf_event
    run 0 pfcount --format json --switch-timeout 5 -e task-clock -e cpu-clock,faults spin 300
    expect_json 'all(.results[]; .quality == "scaled")'
    expect_json '.results[0].coverage + .results[1].coverage | . > 0.5 and . <= 1'
    expect_json '.results[0].value | . > 280e6'
}

test_a_set_that_never_ran_is_not_counted() {
    need_perf_event
    run 125 pfcount --switch-timeout 60000 -e task-clock -e page-faults true
    expect_match out 'n/a page-faults # not-counted'
    expect_match err '--split runs'
}

test_the_itanium_stall_events_need_two_sets() {
    run 0 pfcount --pmu itanium2 --check-events-only --format json -m stall-breakdown
    expect_json '(.sets | length) == 2 and
        ([.sets[].events[].config] | unique | length) == 6'
    expect_json 'all(.sets[]; [.events[].counter] | . == (map(select(. >= 4 and . <= 7))) and
        (unique | length) == length)'
    expect_json '.collisions[0] | test("for 4 counters")'
    # Each ratio has its denominator beside it.
    expect_json 'all(.sets[]; any(.events[]; .event | test("^BACK_END_BUBBLE_ALL(#2)?$")))'
}

test_a_plan_runs_nothing() {
    run 0 pfcount --check-events-only -e page-faults,duration_time touch ran
    expect_match out 'duration_time: needs no counter'
    [ ! -e ran ] || fail "the command ran"
}

test_a_group_that_the_model_cannot_fit_is_refused() {
    run 125 pfcount --pmu netburst_p --check-events-only \
        -e '{instr_retired:NBOGUSNTAG,instr_completed:NBOGUS}'
    expect_match err 'both need the register'
}

test_a_metrics_inputs_share_a_group() {
    xeon_sysroot 0
    run 0 pfcount-fake --check-events-only --format json -e cycles,r1,r2,r3,instructions -m ipc
    expect_json '.sets[0].events[0:2] | map([.event, .group]) == [["cycles", 1], ["instructions", 1]]'
    expect_json '(.sets | length) == 2'
}

run_tests "$@"
