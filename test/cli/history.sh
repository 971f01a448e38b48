#!/bin/bash
# shellcheck source=test/cli/results_lib.sh
. "$(dirname "$0")/results_lib.sh"

# day NUMBER EVENT=RUNS: a synthetic result of that day of January, tagged with it.
day() {
    synthetic day.json "$2" -- ".date = \"2026-01-$(printf %02d "$1")T12:00:00Z\" |
        .tags = {commit: \"c$1\"} | .commands[0].name = \"parse\" |
        if .results[0].event == \"instructions\" then .source = \"simulate\" else . end"
    cat day.json
}

# days EVENT VALUE...
days() {
    local number=0 value
    for value in "${@:2}"; do
        day $((++number)) "$1=$value"
    done
}

steps() {
    run 0 pfcount --history "$@" --format jsonl
    jq -r 'select(.step) | .tags.commit' out | xargs
}

test_the_first_result_of_a_step_is_named() {
    days instructions 1000000 1000000 1000001 1030000 1030000 >history
    expect_equal "$(steps history)" c4
    run 0 pfcount --history history
    expect_match out 'parse .*\+3\.0+%.*commit=c4'
}

test_noise_and_a_spike_are_no_step_but_a_shift_is() {
    days task-clock 100 104 97 102 99 160 101 96 103 100 98 102 >history
    expect_equal "$(steps history)" ''
    days task-clock 100 104 97 102 99 101 96 131 127 133 129 130 128 >history
    expect_equal "$(steps history)" c8
}

test_files_are_put_in_the_order_of_their_dates() {
    day 3 instructions=2000 >a.json
    day 1 instructions=1000 >b.json
    day 2 instructions=1000 >c.json
    expect_equal "$(steps a.json b.json c.json)" c3
    jq -s . a.json b.json c.json >list.json
    expect_equal "$(steps list.json)" c3
}

test_a_cut_off_result_is_reported_and_the_rest_is_read() {
    days instructions 1000 1000 2000 >history
    day 4 instructions=3000 | head -c 200 >>history
    expect_equal "$(steps history)" c3
    expect_match err 'history.*cut off'
    expect_equal "$(wc -l <out)" 3
}

test_results_of_release_1_0() {
    cat "$FIXTURES"/release-1.0/{simulate,simulate,live,replay}.json >history
    run 0 pfcount --history history --format json
    expect_json '.entries | length == 4'
    expect_equal "$(jq -c 'first(.courses[] | select(.source == "simulate")) | [.points[].value]' out)" \
        "$(jq -c '.results[0] | [.value, .value]' "$FIXTURES/release-1.0/simulate.json")"
}

test_appended_runs_carry_their_case_date_and_tags() {
    need_breakpoints
    local calls
    for calls in 10 10 10 10 20 20 20; do
        run 0 pfcount --name work --tag "commit=n$calls" --append -e "$(calls_of hit0)" \
            --export json:all.json --export csv:all.csv --export jsonl:all.jsonl hits forks 1 $calls
    done
    expect_equal "$(steps all.json)" n20
    jq -s . all.jsonl >rows
    expect_json 'length == 7 and (.[4] | .case == "work" and .tags == {commit: "n20"} and
        (now - (.date | fromdate) | fabs) < 600)' rows
    expect_match all.csv '^event,value,.*,case,date,tags'
    expect_match all.csv ',20,.*,work,20[-0-9]+T[:0-9]+Z,commit=n20'
}

test_a_metric_has_its_course_where_its_inputs_are() {
    synthetic a.json instructions=600 cycles=200
    synthetic b.json instructions=600
    synthetic c.json instructions=600 cycles=400
    run 0 pfcount --history {a,b,c}.json -m ipc --format json
    expect_json '[.courses[] | select(.event == "ipc") | .points[].value] == [3, 1.5]'
    expect_match err 'in some results: .*cycles'
    run 125 pfcount --history a.json -m nonsense
    expect_match err 'no metric named'
}

test_only_picks_cases_and_other_files_are_refused() {
    days instructions 1 2 >history
    run 125 pfcount --history history --only nothing
    echo 'event,value' >rows.csv
    run 125 pfcount --history rows.csv
    expect_match err 'rows.csv'
}

run_tests "$@"
