#!/bin/bash
# shellcheck source=test/cli/results_lib.sh
. "$(dirname "$0")/results_lib.sh"

PATH+=:$SOURCE_DIR/build/tools

# sample NAME [FILE]: the values of the series of that name.
sample() {
    awk -v start="$1{" 'index($0, start) == 1 { print $NF }' "${2:-out}" | xargs
}

test_counts_are_counters_with_their_axes_and_quality() {
    synthetic saved.json faults=5 task-clock=1500000000 -- '.results[].place = "CPU3" |
        .results[0].quality = "scaled" | .results[1].unit = "ns"'
    run 0 pfcount --format prometheus --report saved.json
    expect_match out '^# TYPE pfcount_events_total counter$'
    expect_match out '^pfcount_events_total\{event="faults",.*cpu="3"\} 5$'
    expect_match out '^pfcount_quality\{event="faults",.*cpu="3",quality="scaled"\} 1$'
    expect_equal "$(sample pfcount_time_seconds_total)" 1.5
}

test_a_command_that_is_given_twice_has_two_series() {
    need_breakpoints
    run 0 pfcount --format prometheus -e "$(calls_of hit0)" -c 'hits forks 0 7' -c 'hits forks 0 7'
    expect_equal "$(sample pfcount_events_total)" '7 7'
    expect_match out 'case="hits forks 0 7 \(command 1\)"'
}

test_a_missing_value_has_a_quality_and_no_sample() {
    synthetic saved.json faults=5 -- '.results[0] |= (.value = null | .runs = [] |
        .quality = "not-counted")'
    pfcount --format prometheus --report saved.json >out || true
    expect_equal "$(sample pfcount_events_total)" ''
    expect_match out 'quality="not-counted"'
}

test_promtool_accepts_hostile_names() {
    need promtool
    need_perf_event
    local hostile=$'a"} 1\n\\n{b=\xff\t\\'
    cp "$(type -P true)" "./${hostile}"
    run 0 pfcount --format prometheus --per-task -e faults,faults,task-clock,max-rss \
        -m 'none=faults/0' -m 'half=faults/2' --tag "x.1=$hostile" --tag 'a-b=1' --tag 'a.b=2' \
        --tag event=mine --name "$hostile" "./$hostile"
    promtool check metrics <out
    expect_between "$(sample pfcount_events_total)" 10 10000
    expect_equal "$(grep -v '^#' out | sed 's/ [^ ]*$//' | sort | uniq -d)" ''
}

test_the_file_is_whole_at_every_moment_and_its_counters_only_grow() {
    need_perf_event
    mkdir metrics
    mkfifo stop
    pfcount --format prometheus -o metrics/live.prom --print-interval 2 -e task-clock,faults \
        -c 'spin 300; cat stop' &
    wait_until test -s metrics/live.prom
    for _ in $(seq 100); do
        cat metrics/live.prom >copy
        expect_equal "$(wc -l <copy)" 10
        sample pfcount_time_seconds_total copy >>seen
    done
    : >stop
    wait $!
    sort -gc seen
    expect_between "$(uniq seen | wc -l)" 2 100
    expect_between "$(sample pfcount_time_seconds_total metrics/live.prom)" 0.25 3
    expect_equal "$(ls -A metrics)" live.prom
}

test_intervals_of_a_log_leave_the_totals() {
    printf '%s\n' time,a 0,0 1,10 2,30 3,60 >log.csv
    run 0 pfcount --format prometheus -o live.prom --print-interval 1000 --counter-width 32 -e a \
        --replay log.csv
    expect_equal "$(sample pfcount_events_total live.prom)" 60
}

run_tests "$@"
