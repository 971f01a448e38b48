#!/bin/bash
# Cgroups on the emulated Arm PMU, and CPUs that come and go.
# shellcheck source=test/guest/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"

ROOT=/sys/fs/cgroup
SECOND_CPU=/sys/devices/system/cpu/cpu1/online

# The tests run in the order of their names, and this one needs a machine on which none has run.
test_a_bare_hierarchy_without_the_controller_is_explained() {
    mount -t cgroup2 none $ROOT
    mkdir $ROOT/early
    run 125 pfcount -G early -e instructions true
    expect_match err 'cgroup.subtree_control'
}

set_up() {
    grep -q cgroup2 /proc/mounts || mount -t cgroup2 none $ROOT
    grep -q tracefs /proc/mounts || mount -t tracefs none /sys/kernel/tracing
    echo +pids >$ROOT/cgroup.subtree_control
    mkdir -p $ROOT/a $ROOT/b
    printf '%s\n' '#!/bin/sh' "echo \$\$ >$ROOT/\$1/cgroup.procs" 'shift; exec "$@"' >within
    chmod +x within
}

# A loop of N is 2N + 4 instructions. Moving a shell and the calls add some 0.2 million.
test_two_cgroups_count_their_own_processes_as_those_come_and_go() {
    set_up
    local work='
        for i in 1 2 3; do ./within a loop-20000000; ./within a hits forks 3 10; done &
        for i in 1 2; do ./within b loop-20000000; ./within b hits threads 4 5; done &
        loop-20000000; hits forks 1 1000; wait'
    run 0 pfcount --format json -G a,b -e syscalls:sys_enter_getppid,instructions -c "$work"
    expect_json '[.results[] | select(.event != "instructions") | [.place, .value, .quality]] ==
        [["/a", 90, "exact"], ["/b", 40, "exact"]]'
    # QEMU gives a CPU the instructions of the other too, so that one must be idle.
    run 0 pfcount --format json -G a,b -e instructions taskset 2 sh -c "$work"
    expect_json '[.results[].value] |
        (.[0] / 120000012 - 1 | fabs) < 0.01 and (.[1] / 80000008 - 1 | fabs) < 0.01'
}

# On one CPU: a visit to the other that gave some events no turn would make those partial.
test_multiplexed_events_in_a_cgroup_are_scaled() {
    set_up
    run 0 pfcount --format json -G a -e "$(yes instructions | head -n 12 | xargs | tr ' ' ,)" \
        taskset 2 ./within a loop-100000000
    expect_json 'all(.results[]; .quality == "scaled" and (.value / 200000004 - 1 | fabs) < 0.05)'
}

test_a_cpu_that_goes_offline_is_marked() {
    set_up
    local away="sleep 0.1; echo 0 >$SECOND_CPU; sleep 0.1; echo 1 >$SECOND_CPU; sleep 0.1"
    run 0 pfcount --format json -a -e cpu-clock -c "$away"
    expect_json '[.results[].quality] == ["exact", "partial"]'
    expect_match err 'CPU 1 went offline'
    run 0 pfcount --format json -G a -e instructions -c "$away"
    expect_json '[.results[].quality] == ["partial"]'
}

test_a_cpu_that_comes_online_spoils_a_sum() {
    echo 0 >$SECOND_CPU
    run 0 pfcount --format json --per-socket -e cpu-clock -c "echo 1 >$SECOND_CPU"
    expect_json '[.results[].quality] == ["partial"]'
    expect_match err 'CPU 1 came online'
}

test_with_a_hierarchy_of_version_1() {
    set_up
    rmdir $ROOT/*/
    mkdir v1
    wait_until mount -t cgroup -o perf_event none v1
    mkdir v1/old
    run 0 pfcount -G old -e syscalls:sys_enter_getppid \
        -c 'echo $$ >v1/old/cgroup.procs; exec hits forks 2 4'
    expect_match out '^8 syscalls'
    rmdir v1/old
    umount v1
}

run_guest_tests --cpus 2 --workloads 'hits loop-20000000 loop-100000000' -- "$@"
