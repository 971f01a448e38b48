#!/bin/bash
# A PMU and Valgrind, side by side.
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

test_an_assembly_loop_has_no_gap() {
    run 0 pfcount --reconcile -e instructions --format json loop-100000
    expect_json '.gaps | map([.hardware, .simulated, .gap, .unexplained]) == [[200004, 200004, 0, 0]]'
}

test_live_instructions_are_gated() {
    run 0 pfcount -e instructions --format json -o base.json loop-100000
    run 0 pfcount -e instructions --baseline base.json --max-increase 0 loop-100000
    run 124 pfcount -e instructions --baseline base.json --max-increase 1 loop-102000
}

run_guest_tests --workloads 'loop-100000 loop-102000' -- "$@"
