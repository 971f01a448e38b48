#!/bin/bash
# max-rss, user_time and system_time are the command's own, or they are marked.
# shellcheck source=test/cli/function_lib.sh disable=SC2016
. "$(dirname "$0")/function_lib.sh"

CPU_TIME='([.results[] | select(.event | endswith("_time")).value] | add)'

test_peak_memory_is_the_commands_whatever_pfcount_holds() {
    need_plain_build "the sanitizers make every child large before its exec"
    pfcount --format json -e max-rss true |
        jq '.results += [range(40000) as $i | .results[0] | .place = "t\($i)"]' >large.json
    run 0 pfcount --format json -r 3 -e max-rss --baseline large.json true
    expect_json '.results[0].max < 3e6'
    run 0 pfcount --format json -e max-rss --baseline large.json pages 2000
    expect_json ".results[0] | .quality == \"exact\" and
        (.value - 2000 * $(getconf PAGESIZE) | . > 0 and . < 3e6)"
}

test_peak_memory_does_not_grow_with_the_runs() {
    need_plain_build "the sanitizers make every child large before its exec"
    local events
    events=max-rss$(printf ',user_time%.0s' {1..200})
    pfcount --format json -r 3 -e "$events" -o few true
    run 0 pfcount --format json -r 1500 -e "$events" true
    expect_json ".results[0].max < $(jq '.results[0].max' few) + 5e5"
}

test_followed_threads_do_not_multiply_the_cpu_time() {
    need_traps
    for _ in {1..25}; do
        run 0 pfcount --format json -e task-clock,user_time,system_time,mem:hit:x crowd 8 30
        expect_json "$CPU_TIME / .results[0].value < 1.5 and .results[3].value == 8"
    done
}

test_children_that_nobody_waits_for_are_missed_and_marked() {
    need_perf_event
    need python3
    run 0 pfcount --format json -e task-clock,user_time,system_time python3 -Sc 'if 1:
        import os, signal
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        os.system("spin 600")'
    expect_json '.results[0].value > 6e8 and .results[1].quality == "partial"'
}

test_without_inheritance_the_times_are_marked() {
    need_perf_event
    run 0 pfcount --format json --no-inherit -e task-clock,user_time,max-rss -c 'spin 100; true'
    expect_json '.results[0].value < 5e7 and all(.results[1:][]; .quality == "approximate")'
}

test_an_orphan_of_the_preparation_is_not_the_commands() {
    run 0 pfcount --format json -e user_time,system_time \
        --prepare '(until [ -e go ]; do sleep 0.01; done; spin 300; touch spun) &' \
        -c 'touch go; until [ -e spun ]; do sleep 0.2; done; sleep 0.1'
    expect_json "$CPU_TIME < 1.5e8 and all(.results[]; .quality == \"exact\")"
}

run_tests "$@"
