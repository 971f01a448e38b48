#!/bin/bash
# Exact counts from a real PMU driver, on the emulated Cortex-A57.
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

expect_exact_loops() {
    local turns
    for turns in 100000 1000000 10000000; do
        run 0 pfcount -e "$1" "loop-$turns"
        expect_equal "$(cat out)" "$((2 * turns + 4)) $1"
    done
}

test_loop_is_exact_by_generic_name() {
    expect_exact_loops instructions
}

test_loop_is_exact_by_libpfm4_name() {
    expect_exact_loops INST_RETIRED
}

test_loop_is_exact_by_raw_code() {
    expect_exact_loops r8
}

test_code_zero_counts_alone() {
    local event increments
    for event in SW_INCR:k r0:k; do
        for increments in 0 1 12345 1000000; do
            run 0 pfcount -e "$event" sw-incr "$increments"
            expect_equal "$(cat out)" "$increments $event"
        done
    done
}

test_code_zero_counts_beside_other_events() {
    local events
    for events in instructions,SW_INCR:k,cycles,r0:k '{r0:k,instructions,SW_INCR:k,cycles}'; do
        run 0 pfcount -e "$events" sw-incr 12345
        expect_equal "$(count_of SW_INCR:k)" 12345
        expect_equal "$(count_of r0:k)" 12345
        expect_between "$(count_of instructions)" 1000 100000000
        expect_no_match out '#'
    done
}

test_code_zero_obeys_the_privilege_level() {
    run 0 pfcount -e SW_INCR:u,SW_INCR:k sw-incr 12345
    expect_equal "$(count_of SW_INCR:u)" 0
    expect_equal "$(count_of SW_INCR:k)" 12345
}

run_guest_tests --workloads 'loop-100000 loop-1000000 loop-10000000' -- "$@"
