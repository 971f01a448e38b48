#!/bin/bash
# An event that cannot be counted is refused before the command starts, with its real cause.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

EPERM=1 EACCES=13 ENOSYS=38

# refuses PATTERN COMMAND...: the command ends in pfcount's options.
refuses() {
    run 125 "${@:2}" touch ran
    [ ! -e ran ] || fail "the command ran"
    tr '\n' ' ' <err >message
    expect_match message "$1"
    expect_equal "$(cat out)" ""
}

test_no_pmu() {
    need_no_pmu
    refuses 'cannot count instructions: .*no PMU.*--simulate' pfcount -e instructions
}

test_no_pmu_says_whether_this_is_a_virtual_machine() {
    start_sysroot 1
    refuses 'kernel has found no PMU' no-perf 2 pfcount -e cycles
    put proc/cpuinfo 'flags : fpu hypervisor'
    refuses 'this virtual machine has no PMU' no-perf $EACCES pfcount -e cycles
}

test_a_seccomp_filter() {
    local number
    for number in $EPERM $ENOSYS; do
        refuses 'seccomp.*--cap-add PERFMON' no-perf "$number" pfcount -e cpu-migrations
    done
}

test_under_a_seccomp_filter_resource_usage_stands_in() {
    run 0 no-perf $EPERM pfcount --format json -e task-clock,page-faults,cs -c 'pages 3000; spin 20'
    expect_json '[.results[].quality] == ["approximate", "approximate", "approximate"]'
    expect_json '.results[0].value > 19e6 and .results[1].value >= 3000 and .results[1].value < 4000'
    expect_json 'any(.notes[]; test("resource usage.*seccomp"))'
    refuses seccomp no-perf $EPERM pfcount -u -e page-faults
    refuses 'any of the default events.*seccomp' no-perf $EPERM pfcount --per-task
}

test_the_paranoid_level_with_the_smallest_remedy() {
    start_sysroot 1
    put proc/sys/kernel/perf_event_paranoid 3
    refuses 'paranoid is 3.*paranoid=2' no-perf $EACCES pfcount -e page-faults:u
    refuses 'paranoid is 3.*paranoid=1' no-perf $EACCES pfcount -e page-faults:k
    put proc/sys/kernel/perf_event_paranoid 2
    refuses 'user level alone, or .*paranoid=1' no-perf $EACCES pfcount -e page-faults:k
    refuses 'whole CPUs.*paranoid=0' no-perf $EACCES pfcount -a -e page-faults
    refuses 'SELinux' no-perf $EACCES pfcount -e page-faults:u
}

test_a_kernel_without_perf_event() {
    start_sysroot 1
    refuses 'no perf_event' no-perf $ENOSYS pfcount -e cpu-migrations
    rm root/proc/sys/kernel/perf_event_paranoid
    run 0 no-perf $ENOSYS pfcount -e page-faults true
    expect_match out 'page-faults # approximate'
}

test_other_refusals_of_the_kernel() {
    alder_lake_sysroot
    refuses 'PMU does not have the event' no-perf 2 pfcount -e cycles
    refuses 'another program' no-perf 16 pfcount -e cycles
    refuses 'does not accept this encoding' no-perf 22 pfcount -e cycles
}

test_the_soft_file_limit_is_raised_and_the_hard_one_named() {
    need_perf_event
    local events
    events=$(printf 'faults,%.0s' {1..99})faults
    run 0 sh -c 'ulimit -Sn 20; exec "$@"' sh pfcount -e "$events" -c 'ulimit -Sn'
    expect_equal "$(head -1 out) $(grep -c faults out)" "20 100"
    refuses 'hard limit of 20.*ulimit' sh -c 'ulimit -n 20; exec "$@"' sh pfcount -e "$events"
}

test_breakpoint_slots_and_the_member_that_broke_the_group() {
    need_perf_event
    [ "$(uname -m)" = x86_64 ] || skip "only x86 is known to have four slots"
    refuses 'mem:0x5000:w, member 5: .*slots are used up.*--split runs' \
        pfcount -e '{mem:0x1000:w,mem:0x2000:w,mem:0x3000:w,mem:0x4000:w,mem:0x5000:w}'
}

test_a_breakpoint_that_the_cpu_cannot_set() {
    need_perf_event
    [ "$(uname -m)" = x86_64 ] || skip "only x86 is known to lack read breakpoints"
    run 125 pfcount -e mem:0x1000:r true
    expect_match err 'w, rw or x|:rw'
}

test_tracefs_not_mounted() {
    start_sysroot 1
    refuses 'tracefs, which is not mounted.*mount -t tracefs' pfcount -e sched:sched_switch
}

test_the_nmi_watchdog_holding_a_counter() {
    xeon_sysroot 0
    put proc/sys/kernel/nmi_watchdog 1
    refuses 'r4, member 4, .*never runs.*nmi_watchdog=0' pfcount-fake -e '{r1,r2,r3,r4}'
    run 0 pfcount-fake -e '{r1,r2,r3}' true
    expect_no_match err 'nmi_watchdog=0'
    run 0 pfcount-fake -e r1,r2,r3,r4 true
    expect_match err 'nmi_watchdog=0'
    put proc/sys/kernel/nmi_watchdog 0
    refuses 'r4, member 4, .*never runs.*make the group smaller' pfcount-fake -e '{r1,r2,r3,r4,r5}'
}

test_a_misspelt_name() {
    refuses 'page-falts.*page-faults' pfcount -e page-falts
    refuses 'page-falts' pfcount --skip-missing -e page-falts
}

test_another_cpus_event_is_never_opened() {
    refuses 'event of itanium2, not of this CPU' pfcount --pmu itanium2 -e BACK_END_BUBBLE_ALL
}

run_tests "$@"
