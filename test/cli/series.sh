#!/bin/bash
# How repeated runs are carried out. Their statistics are tested with the results.
# shellcheck source=test/cli/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"

test_warmups_and_preparation_are_run_but_not_counted() {
    run 0 pfcount --format json -r 2 --warmup 1 --prepare 'pages 5000; printf p >>log' \
        -e page-faults -c 'printf r >>log'
    expect_equal "$(cat log)" prprpr
    expect_json '.results[0] | (.runs | length) == 2 and .max < 5000'
}

test_a_failed_preparation_or_warmup_stops_everything() {
    run 125 pfcount --prepare 'exit 5' -e page-faults touch ran
    expect_match err '--prepare failed with status 5'
    [ ! -e ran ] || fail "the command ran"
    run 6 pfcount --warmup 1 -e page-faults -c 'exit 6'
    expect_match err 'warm-up run 1 of 2 .*failed with status 6'
}

test_the_order_changes_each_round() {
    run 0 pfcount -r 3 -e page-faults -c 'printf a >>log' -c 'printf b >>log' -c 'printf c >>log'
    expect_equal "$(cat log)" abcbcacab
}

test_each_run_gets_the_same_stdin_from_a_file_or_a_pipe() {
    local sum
    seq 100000 >input
    sum=$(tail -n +2 input | cksum)
    { read -r _ && pfcount -r 3 -o result -e page-faults cksum; } <input >out
    expect_equal "$(uniq -c out | xargs)" "3 $sum"
    tail -n +2 input | TMPDIR=$PWD pfcount -r 3 -o result -e page-faults cksum >out
    expect_equal "$(uniq -c out | xargs)" "3 $sum"
    expect_equal "$(echo *)" "input out result"
}

test_an_input_that_never_ends_holds_nothing_up() {
    expect_equal "$(yes | timeout 30 pfcount -r 2 -o result -e page-faults head -1 | xargs)" "y y"
    mkfifo silent
    run 0 timeout 30 pfcount -r 2 -e page-faults true <>silent
}

test_an_earlier_runs_survivor_is_not_counted_in_the_next() {
    need_perf_event
    run 0 pfcount --format json -r 2 -e "$(breakpoint hits hit0)" -c '
        if mkdir first 2>/dev/null; then
            (until [ -e second ]; do sleep 0.01; done; hits forks 0 9; touch over) &
        else
            touch second; until [ -e over ]; do sleep 0.01; done; hits forks 0 2
        fi'
    expect_json '.results[0] | .runs == [0, 2] and .quality == "partial"'
}

test_sigint_prints_what_the_finished_runs_gave() {
    run 130 env --default-signal pfcount --format json -r 100 -e page-faults \
        -c 'echo >>log; [ "$(wc -l <log)" -lt 3 ] || { kill -INT $PPID; exec sleep 30; }'
    expect_json '(.results[0].runs | length) == 2'
    expect_match err 'run 3 of 100 .*interrupted'
}

test_a_progress_bar_is_drawn_on_a_terminal_and_not_in_a_pipe() {
    need script
    local series=(pfcount -r 4 -e page-faults sleep 0.06)
    script -qec "${series[*]}" /dev/null >out
    expect_match out '\[#+ +\] [0-9]/4 runs, 0:[0-9]{2} left'
    run 0 "${series[@]}"
    expect_no_match err left
}

test_input_that_the_runs_do_not_read_is_left_for_the_script() {
    seq 3 | while read -r round; do
        pfcount -r 2 -e duration_time true >/dev/null
        echo "$round"
    done >out
    expect_equal "$(xargs <out)" "1 2 3"
}

test_a_small_stack_is_enough() {
    need_plain_build "the sanitizers need a larger stack"
    run 0 sh -c 'ulimit -s 64; echo word | pfcount --format json -o result -r 2 -e faults cat'
    expect_equal "$(xargs <out)" "word word"
}

run_tests "$@"
