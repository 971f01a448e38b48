#!/bin/bash
# --regions on arm64, with a PMU. test/workloads/marked.c gives the expected values.
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

# expect_counts 'COUNT...' ARGUMENT...
expect_counts() {
    run 0 "${AS[@]}" pfcount --regions "${@:2}"
    expect_equal "$(awk '{ print $1 }' out | xargs)" "$1"
    expect_no_match out 'scaled|partial|approximate'
}

test_instructions_are_exact_as_an_ordinary_user() {
    set_paranoid 2
    local AS=(as_user)
    expect_counts '0 1 11115 5 10110 5' -e instructions marked loops
    expect_counts '0 3 33345 15 30330 15' -e instructions marked loops-everywhere
    expect_counts '130 1 30 3' -e page-faults marked nested
}

test_every_counter_can_be_used() {
    run 0 pfcount --regions -e r8,r8,r8,r8,r8,instructions marked loops
    expect_equal "$(grep -c '^ *11115 .* # outer$' out)" 6
    run 0 pfcount --regions --split runs -e r8,r8,r8,r8,r8,r8,r8,r8 marked loops
    expect_equal "$(grep -c '^ *11115 .* # outer$' out)" 8
}

test_cycles_of_short_regions_are_marked() {
    run 0 pfcount --regions -e cycles marked loops
    expect_match out 'cycles # outer, approximate, includes the markers'
}

test_shared_counters_are_scaled() {
    run 0 pfcount --regions --format json -e r8,r8,r8,r8,r8,r8,r8,r8 marked long-loop
    expect_json '.results[:8] | all(.quality == "scaled" and (.value / 200012000 - 1 | fabs) < 0.01)'
    run 0 pfcount -o outer -e '{r8,r8,r8,r8,r8,r8}' \
        pfcount --regions --format json -e instructions marked long-loop
    expect_json '.results[0] | .quality == "scaled" and (.value / 200012000 - 1 | fabs) < 0.01'
}

test_the_same_binary_under_simulation() {
    expect_counts '0 1 11115 5 10110 5' --simulate -e instructions marked loops
}

run_guest_tests --workloads marked -- "$@"
