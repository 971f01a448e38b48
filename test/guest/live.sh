#!/bin/bash
# Multiplexing, groups and permissions, on the emulated Arm PMU: six counters and one for cycles.
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

# instructions COUNT: a list of so many events.
instructions() {
    yes instructions | head -n "$1" | tr '\n' , | sed 's/,$//'
}

TWELVE_ARE_SCALED='(.results | length) == 12 and
    all(.results[]; .quality == "scaled" and (.value / 200000004 - 1 | fabs) < 0.005)'

test_twelve_events_are_multiplexed_by_the_kernel() {
    run 0 pfcount --format json -e "$(instructions 12)" loop-100000000
    expect_json "$TWELVE_ARE_SCALED"
    jq -c '[.results[].value]' out
}

test_twelve_events_take_turns_by_a_timer() {
    run 0 pfcount --format json --switch-timeout 5 -e "$(instructions 6)" -e "$(instructions 6)" \
        loop-100000000
    expect_json "$TWELVE_ARE_SCALED"
    run 0 pfcount --format json --switch-timeout 5 -e "$(instructions 12)" loop-100000000
    expect_json "$TWELVE_ARE_SCALED"
}

test_twelve_events_are_exact_in_two_runs() {
    run 0 pfcount --format json --split runs -e "$(instructions 12)" loop-100000000
    expect_json '[.results[] | [.value, .quality]] == [range(12) | [200000004, "exact"]]'
    expect_match err 'each of the 2 runs'
}

test_events_that_never_ran_have_no_value() {
    run 125 pfcount --format json -e "$(instructions 12)" loop-100000
    expect_json 'any(.results[]; .quality == "not-counted" and .value == null) and
        all(.results[]; .value != 0)'
}

test_groups_of_seven_and_eight_are_refused() {
    run 0 pfcount -e "{$(instructions 6),cycles}" loop-100000
    expect_equal "$(grep -c '^ *200004 instructions$' out)" 6
    local size
    for size in 7 8; do
        run 125 pfcount -e "{$(instructions $size)}" touch ran
        expect_match err 'member 7, the group opens but never runs'
        [ ! -e ran ] || fail "the command ran"
    done
}

test_the_default_output_has_the_metrics_whose_inputs_it_has() {
    run 0 pfcount loop-100000
    expect_equal "$(count_of instructions)" 200004
    expect_between "$(count_of ipc)" 0.5 2
    expect_no_match out branch
    expect_match err 'left out branches, branch-misses'
}

test_each_task_has_its_exact_instructions() {
    run 0 pfcount --per-task --format json -e instructions,cycles -c 'loop-100000 | cat | cat'
    expect_json 'all(.results[]; .quality == "exact")'
    # The stage also runs the shell's code between its fork and its exec.
    expect_json '.results[] | select(.event == "instructions" and (.place | startswith("loop"))) |
        .value > 200004 and .value < 250000'
}

test_at_paranoid_3_resource_usage_stands_in() {
    run 0 as_user pfcount -e task-clock,page-faults ls
    expect_equal "$(grep -c '# approximate' out)" 2
    expect_match err 'paranoid is 3.*paranoid=2'
    run 125 as_user pfcount -e instructions loop-100000
    expect_match err 'paranoid=2'
    run 0 as_user pfcount ls
}

test_at_paranoid_2_only_user_level_counts() {
    set_paranoid 2
    run 0 as_user pfcount -e instructions,cs loop-100000
    expect_equal "$(count_of instructions)" 200004
    expect_match out 'cs # approximate'
    run 125 as_user pfcount -k -e instructions loop-100000
    expect_match err 'paranoid=1'
}

test_at_paranoid_1_kernel_level_counts_too() {
    set_paranoid 1
    run 0 as_user pfcount -e instructions:u,instructions:k,cs loop-100000
    expect_equal "$(count_of instructions:u)" 200004
    expect_between "$(count_of instructions:k)" 1000 1e8
    expect_no_match out approximate
    run 125 as_user pfcount -a -e instructions loop-100000
    expect_match err 'paranoid=0'
}

test_at_paranoid_0_whole_cpus_count() {
    set_paranoid 0
    run 0 as_user pfcount -a --aggregate-results -e instructions loop-100000
    expect_between "$(count_of instructions)" 200004 300000
}

test_a_setuid_command_is_partial() {
    set_paranoid 2
    cp /usr/bin/loop-100000 setuid-loop
    chmod 4777 setuid-loop
    run 0 as_user pfcount -e instructions ./setuid-loop
    expect_match out 'partial.*setuid'
}

test_cap_perfmon_counts_but_is_not_passed_on() {
    set_paranoid 2
    cp /usr/bin/pfcount capable
    setcap cap_perfmon=ep capable
    run 0 as_user ./capable -e instructions:k grep ^Cap /proc/self/status
    expect_between "$(count_of instructions:k)" 1000 1e9
    expect_equal "$(grep -cE '^Cap(Inh|Prm|Eff|Amb):.0+$' out)" 4
}

test_with_cap_perfmon_the_callers_variables_are_ignored() {
    set_paranoid 2
    cp /usr/bin/pfcount capable
    setcap cap_perfmon=ep capable
    local variable
    for variable in PFCOUNT_SYSROOT=/nowhere LIBPFM_DISABLED_PMUS=arm LIBPFM_FORCE_PMU=arm_ac53; do
        run 0 as_user env $variable ./capable -e INST_RETIRED,armv8_pmuv3/event=8/ loop-100000
        expect_equal "$(grep -c '^200004 ' out)" 2
    done
    run 125 as_user env PFCOUNT_SYSROOT=/nowhere pfcount -e armv8_pmuv3/event=8/ loop-100000
}

run_guest_tests --workloads 'loop-100000 loop-100000000' -- "$@"
