#!/bin/bash
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_pmus_events_can_be_counted() {
    local name
    for name in INST_RETIRED SW_INCR:k r8 r0:k instructions armv8_pmuv3/inst_retired/; do
        run 0 pfcount -i $name
        expect_match out '^Status   : can be counted here$'
    done
}

test_code_zero_is_an_event() {
    run 0 pfcount -i SW_INCR:k
    expect_match out '^PMU      : arm_ac57$'
    expect_match out '^Encoding : config=0x0 '
    run 0 pfcount -i 0
    expect_match out '^Name     : SW_INCR$'
}

test_a_level_in_libpfm4s_spelling_is_refused_not_dropped() {
    run 125 pfcount -e INST_RETIRED:hv true
    expect_match err "no modifier 'hv'"
}

test_an_event_that_the_pmu_lacks_cannot_be_counted() {
    run 0 pfcount -i L1-dcache-load-misses
    expect_match out '^Status   : cannot be counted here'
    run 0 pfcount -i arm_n1::INST_RETIRED
    expect_match out '^Status   : .*event of arm_n1'
}

test_an_architected_event_is_opened_on_big_and_little_cores() {
    local name device
    for name in a53 a72; do
        device=root/sys/bus/event_source/devices/armv8_cortex_$name
        mkdir -p $device
        echo "${name#a}" >$device/type
        echo 0 >$device/cpus
    done
    # The kernel has no PMU of these synthetic types, so only the plain raw type would open.
    PFCOUNT_SYSROOT=$PWD/root run 0 pfcount -i INST_RETIRED
    expect_match out '^Status   : cannot be counted here'
    # A code that is private to the first core goes to that core's PMU.
    cat /sys/bus/event_source/devices/armv*/type >"${device/a72/a53}/type"
    PFCOUNT_SYSROOT=$PWD/root run 0 pfcount -i L1D_READ_ACCESS
    expect_match out '^Status   : can be counted here'
}

test_other_architectures_events_are_explained() {
    run 0 pfcount -iinstr_completed
    expect_match out '^Code     : 0x7$'
    expect_match out '^Counters : \[ 6 7 8 15 16 17 \]$'
    expect_match out '^Umask    : 0x02 : \[BOGUS\]'
    run 0 pfcount --pmu netburst -i replay_event:NBOGUS:L1_LD_MISS
    expect_match out 'config=0x4a0002050003b001 '
    run 125 pfcount --pmu snbep -e cycles true
    expect_match err 'libpfm4 has the tables of snbep only'
}

test_the_status_is_this_users() {
    run 0 as_user pfcount -i INST_RETIRED
    expect_match out '^Status   : cannot be counted here.*paranoid'
    set_paranoid 2
    run 0 as_user pfcount -I --format json
    expect_json '.status | .hardware.countable and (.kernel_level.countable | not)'
    set_paranoid 1
    run 0 as_user pfcount -I --format json
    expect_json '.status | .kernel_level.countable and (.whole_cpus.countable | not)'
}

test_a_binary_with_capabilities_ignores_libpfm4s_variables() {
    cp /usr/bin/pfcount .
    LIBPFM_FORCE_PMU=arm_n1 run 0 as_user ./pfcount -i INST_RETIRED
    expect_match out '^PMU      : arm_n1$'
    setcap cap_perfmon=ep pfcount
    LIBPFM_FORCE_PMU=arm_n1 run 0 as_user ./pfcount -i INST_RETIRED
    expect_match out '^PMU      : arm_ac57$'
}

run_guest_tests -- "$@"
