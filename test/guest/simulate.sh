#!/bin/bash
# pfcount's Valgrind tool on arm64, beside a PMU.
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

test_hand_counted_programs_are_exact() {
    local name status count
    while read -r name status count; do
        run "$status" pfcount --simulate -e instructions "exact-$name" "$(command -v "exact-$name")" - </dev/null
        expect_equal "$name $(cat out)" "$name $count instructions # simulated"
    done <"$FIXTURES/exact-counts"
}

test_a_function_has_the_count_of_the_pmu() {
    local function scenario
    while read -r function scenario; do
        # shellcheck disable=SC2086
        set -- -e instructions --function "$function" calls $scenario
        pfcount "$@" >live </dev/null
        run 0 pfcount --simulate "$@" </dev/null
        expect_equal "$function $(sed 's/ # simulated$//' out | xargs)" "$function $(xargs <live)"
    done <<'END'
countdown countdown 100
three threads 10
three forks 10
tree recursion 4
tail tail 5
END
}

test_a_longjmp_is_marked() {
    run 0 pfcount --simulate -e instructions --function leap calls longjmp
    expect_match out 'instructions # partial'
}

test_functions_and_caches_are_counted_reproducibly() {
    run 0 pfcount --simulate --reproducible --by-function --format json \
        -e instructions,loads,cache-misses calls countdown 2
    expect_json '.results[] | select(.at.function == "countdown" and .event == "instructions").value == 6002'
    mv out first
    run 0 env MORE=1 pfcount --simulate --baseline first --max-increase 0 \
        -e instructions,loads,cache-misses --format json calls countdown 2
    expect_json '.moves == []'
}

run_guest_tests --workloads "calls libcalls.so $(sed 's/^/exact-/; s/ .*//' "$FIXTURES/exact-counts" | xargs)" -- "$@"
