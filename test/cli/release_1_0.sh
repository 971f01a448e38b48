#!/bin/bash
# What release 1.0 saved and accepted. Each NAME.txt is what it printed for NAME.json.
# shellcheck source=test/cli/results_lib.sh disable=SC2016
. "$(dirname "$0")/results_lib.sh"

OLD=$FIXTURES/release-1.0

test_every_result_prints_as_it_did_and_loses_no_key() {
    local file count=0
    for file in "$OLD"/*.json; do
        run 0 pfcount --format json -o again.json --report "$file"
        expect_holds again.json "$file"
        for saved in "$file" again.json; do
            run 0 pfcount --with-header --report "$saved"
            grep -v '^# pfcount: ' out | diff - "${file%.json}.txt"
        done
        count=$((count + 1))
    done
    expect_equal $count 16
}

test_old_places_become_points() {
    run 0 pfcount --format json --report "$OLD/cpus.json"
    expect_json '[.results[].at] == [{cpu: 0}, {cpu: 1}]'
    run 0 pfcount --format json --report "$OLD/ranks.json"
    expect_json '[.results[].at] == [{rank: 0}, {rank: 1}]'
    run 0 pfcount --format json --report "$OLD/tasks.json"
    expect_json 'all(.results[]; .program == "hits" and .at.task == .place)'
    run 0 pfcount --aggregate-results --report "$OLD/rank0.json" "$OLD/rank1.json"
    expect_equal "$(cat out)" '40 mem:hit0:x'
}

# old_gate STATUS NAME ARGUMENT...: against that result, as if this machine had saved it.
old_gate() {
    jq 'del(.host)' "$OLD/$2.json" >base.json
    run "$1" pfcount --baseline base.json --max-increase 5 "${@:3}"
}

test_an_old_baseline_is_judged_by_what_it_records() {
    need_breakpoints
    old_gate 0 live -e mem:hit0:x hits threads 2 5
    old_gate 124 live -e mem:hit0:x hits threads 2 6
    old_gate 125 live --no-inherit -e mem:hit0:x hits threads 2 5
    old_gate 0 function --function hit0 -e mem:written:w hits threads 2 5
    old_gate 125 function --function hit1 -e mem:written:w hits threads 2 5
    old_gate 125 first-task --no-inherit -e page-faults pages 100
    expect_match err 'user and kernel level'
    old_gate 0 commands -e mem:hit0:x -c 'hits threads 0 20' -c 'hits threads 0 10'
    old_gate 0 trace --trace "$FIXTURES/psim-clear.trace" -e instructions,loads
}

test_an_old_simulation_is_a_baseline() {
    need valgrind
    [ "$(uname -m)" = x86_64 ] || skip "it is of x86-64 code"
    old_gate 0 simulate --simulate -e instructions,branches --max-increase 0 loop-100000
    old_gate 124 simulate --simulate -e instructions --max-increase 1 loop-102000
}

# The refusal of an argument names the option that was understood.
test_every_abbreviation_keeps_its_meaning() {
    local shortest name length tried=0
    while read -r shortest name; do
        [[ $name != follow-* ]] || name=$name:per-task
        for ((length = ${#shortest}; length <= ${#name}; length++)); do
            [ "${name:length-1:1}" != : ] || break
            pfcount "--${name#*:}=" --pmu none -I >expected 2>&1 || true
            pfcount "--${name:0:length}=" --pmu none -I >out 2>&1 || true
            cmp -s expected out || fail "--${name:0:length} is not --${name#*:}"
            tried=$((tried + 1))
        done
    done < <(grep -v '^#' "$OLD/abbreviations")
    expect_equal $tried 494
    run 0 pfcount --per --fi=, --sw 5 --events page-faults --no-c true
    expect_match out '^true\[[0-9/]+\],[0-9]+,,page-faults,'
}

run_tests "$@"
