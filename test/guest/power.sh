#!/bin/bash
# The ppc64le build, on the emulated POWER9. QEMU's PMU there ignores the privilege level, so
# the kernel's work in exec, exit and interrupts adds to each count.
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

test_loop_is_counted_to_within_two_percent() {
    local event
    for event in instructions PM_INST_CMPL r2; do
        run 0 pfcount -e "$event" loop-50000000
        expect_between "$(count_of "$event")" 100000004 102000004
    done
}

test_counting_one_function_is_refused() {
    run 125 pfcount -e page-faults --function main true
    expect_match err 'only on x86-64 and arm64'
}

run_guest_tests --arch ppc64le --workloads loop-50000000 -- "$@"
