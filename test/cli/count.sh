#!/bin/bash
# Counts of a launched command, against workloads whose counts are known.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_breakpoints_are_exact_over_2000_forks_and_2000_threads() {
    need_perf_event
    local calls writes kind
    calls=$(breakpoint hits hit0) writes=$(breakpoint hits written w)
    for kind in forks threads; do
        run 0 pfcount -e "$calls,$writes" hits $kind 2000 3
        expect_equal "$(cat out)" "6000 $calls"$'\n'"6000 $writes"
    done
}

test_a_tracepoint_is_exact_over_2000_forks_and_2000_threads() {
    need_tracefs
    local kind
    for kind in forks threads; do
        run 0 with_tracefs pfcount -e syscalls:sys_enter_getppid hits $kind 2000 3
        expect_equal "$(cat out)" "6000 syscalls:sys_enter_getppid"
    done
}

test_a_glob_gives_a_row_for_each_tracepoint() {
    need_tracefs
    run 0 with_tracefs pfcount -e 'syscalls:sys_e*_getppid' hits forks 0 7
    expect_equal "$(cat out)" $'7 syscalls:sys_enter_getppid\n7 syscalls:sys_exit_getppid'
}

test_page_faults_rise_by_the_pages_touched() {
    need_perf_event
    run 0 pfcount -e page-faults pages 1000
    local few
    few=$(count_of page-faults)
    run 0 pfcount -e page-faults pages 6000
    expect_between $(($(count_of page-faults) - few)) 4990 5010
}

test_an_event_whose_code_is_0_counts() {
    need_perf_event
    run 0 pfcount -e software/config=0/,cpu-clock,duration_time spin 100
    expect_between "$(count_of software/config=0/)" 95e6 "$(count_of duration_time)"
    expect_between "$(count_of cpu-clock)" 95e6 "$(count_of duration_time)"
}

test_a_sysfs_event_counts() {
    [ -e /sys/bus/event_source/devices/msr/events/tsc ] || skip "there is no msr PMU"
    need_system_wide
    run 0 pfcount -e msr/tsc/ spin 30
    expect_between "$(count_of msr/tsc/)" 1e7 1e13
}

test_a_group_counts_each_member() {
    need_perf_event
    local first second
    first=$(breakpoint hits hit1) second=$(breakpoint hits hit2)
    run 0 pfcount -e "{task-clock, $first, $second}:u" hits threads 3 5
    expect_equal "$(count_of "$first") $(count_of "$second")" "15 15"
}

test_levels_split_the_page_faults() {
    is_root || skip "counting at kernel level needs root"
    local fill=(dd if=/dev/zero of=/dev/null bs=1M count=1 status=none) user kernel
    run 0 pfcount -e faults,page-faults,minor-faults --priv-levels u,k,uk "${fill[@]}"
    user=$(count_of faults) kernel=$(count_of page-faults)
    # The kernel is the first to touch the buffer's 256 pages.
    expect_between "$kernel" 250 300
    expect_between "$(count_of minor-faults)" $((user + kernel - 20)) $((user + kernel))
    run 0 pfcount -k -e page-faults "${fill[@]}"
    expect_between "$(count_of page-faults)" 250 300
    run 0 pfcount -u -k -e page-faults,faults:u,minor-faults:k "${fill[@]}"
    expect_between "$(count_of page-faults)" $(($(count_of faults:u) + 250)) 1000
}

test_no_inherit_counts_the_first_task_alone() {
    need_perf_event
    local calls
    calls=$(breakpoint hits hit0)
    run 0 pfcount --no-inherit -e "$calls" hits forks 5 3
    expect_equal "$(cat out)" "0 $calls"
    run 0 pfcount --no-inherit -e "$calls" hits forks 0 3
    expect_equal "$(cat out)" "3 $calls"
}

test_the_default_events_work_on_any_host() {
    run 0 pfcount true
    expect_match out '^ *[0-9]+ task-clock'
    expect_match out '^ *[0-9]+ page-faults'
    expect_match out '^ *[0-9.]+ cpus-used'
    expect_no_match out 'unsupported|denied|duration_time'
}

test_defaults_that_need_a_pmu_are_left_out_in_one_line() {
    need_no_pmu
    need_perf_event
    run 0 pfcount true
    expect_equal "$(wc -l <err)" 1
    expect_match err 'left out cycles, instructions, branches, branch-misses: .*no PMU'
}

test_instructions_are_near_the_known_count_on_a_real_pmu() {
    has_pmu || skip "this machine has no PMU"
    need_perf_event
    run 0 pfcount -e instructions loop-1000000
    # x86 counts one more for each interrupt and page fault.
    expect_between "$(count_of instructions)" 2000004 2020000
}

test_skip_missing_runs_and_marks_the_gap() {
    run 0 pfcount --skip-missing --format json -e page-faults,nosuchpmu/event=1/ touch ran
    [ -e ran ] || fail "the command did not run"
    expect_json '.results[1] | .value == null and .quality == "unsupported"'
    expect_json '.results[0].value > 0'
}

test_thousands_are_grouped_by_an_abbreviated_option() {
    run 0 pfcount --us-c -epage-faults pages 2000
    expect_match out '^2,[0-9]{3} page-faults'
}

test_times_and_memory_can_be_asked_for_like_events() {
    run 0 pfcount -e duration_time,user_time,system_time,max-rss -c 'sleep 0.1; spin 50; pages 5000'
    expect_between "$(count_of duration_time)" 150e6 1e12
    expect_between $(($(count_of user_time) + $(count_of system_time))) 50e6 1e12
    expect_between "$(count_of max-rss)" $((5000 * $(getconf PAGESIZE))) 1e9
}

test_a_link_time_address_in_a_pie_draws_a_note() {
    need_perf_event
    [ "$(od -An -j16 -N1 -tu1 /bin/true)" -eq 3 ] || skip "true is no PIE here"
    run 0 pfcount -e mem:0x1130:x /bin/true
    expect_match err 'never hit.*position-independent.*mem:SYMBOL'
}

run_tests "$@"
