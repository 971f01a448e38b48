#!/bin/bash
# The table, the terminal's text, and --sort, --top and --hide-zero.
# shellcheck source=test/cli/results_lib.sh
. "$(dirname "$0")/results_lib.sh"

# on_terminal COLUMNS LINE
on_terminal() {
    need script
    run 0 env -u COLUMNS NO_COLOR=1 script -qec "stty cols $1 rows 24; $2" /dev/null
    tr -d '\r' <out >lines
    mv lines out
}

squeezed() {
    sed -E 's/ +/ /g; s/^ //' out
}

# Three synthetic CPUs, with faults of 5, 0 and 9, and context switches of 70, 0 and 30.
three_cpus() {
    # shellcheck disable=SC2016
    synthetic saved.json faults=5 cs=70 faults=0 cs=0 faults=9 cs=30 -- \
        '.results |= [range(6) as $i | .[$i] | .place = "CPU\($i / 2 | floor)"]'
}

# A log whose column `a` grows by 1,000 in each half second.
steady_log() {
    awk -v rows="$1" 'BEGIN { print "time,a"; for (i = 0; i <= rows; i++) print i / 2 "," i * 1000 }' \
        >log.csv
}

test_a_table_has_a_column_for_each_event() {
    three_cpus
    run 0 pfcount --format table --report saved.json
    expect_equal "$(squeezed)" $'faults cs\nCPU0 5 70\nCPU1 0 0\nCPU2 9 30'
}

test_a_table_has_units_and_marks() {
    synthetic saved.json task-clock=324348578 max-rss=8598323 cycles=1234567 -- '
        .results[0].unit = "ns" | .results[1].unit = "bytes" | .results[2].quality = "scaled"'
    run 0 pfcount --format table --report saved.json
    expect_match out '^ *324 ms +8.20? MiB +1.23M~$'
    expect_match out '^# ~ scaled'
}

test_intervals_are_rates_under_a_header_that_comes_again() {
    steady_log 60
    run 0 pfcount --format table --counter-width 32 --print-interval 500 -e a --replay log.csv
    expect_equal "$(grep -Ec '^ *[0-9.]+ +2.00k$' out)" 60
    expect_between "$(grep -c '/s$' out)" 3 4
    expect_match out '^ *total +60.0k$'
}

test_a_table_fits_any_terminal_and_loses_no_value() {
    local width events=()
    for width in {1..14}; do
        events+=("a-rather-long-name-$width=$((700 + width))")
    done
    synthetic saved.json "${events[@]}" -- '.results[].place = "a task with a very long name[1/2]"'
    for width in 30 80 132; do
        on_terminal $width 'pfcount --format table --report saved.json'
        expect_between "$(wc -L <out)" $((width / 2)) $width
        expect_equal "$(grep -oE '\b7[0-9]{2}\b' out | xargs)" "$(seq 701 714 | xargs)"
    done
}

test_a_terminal_gets_readable_values_and_a_file_does_not() {
    synthetic saved.json task-clock=324348578 -- '.results[0].unit = "ns"'
    on_terminal 80 'pfcount --report saved.json'
    expect_match out '^324348578 task-clock +# 324 ms$'
    run 0 pfcount --report saved.json
    expect_equal "$(cat out)" '324348578 task-clock'
    need_perf_event
    on_terminal 80 'pfcount -e faults sleep 0.2'
    expect_match out '^# ([2-9][0-9]{2} ms|[0-9.]+ s) elapsed$'
}

test_the_note_on_left_out_events_is_one_line_in_a_job() {
    need_no_pmu
    need_perf_event
    printf '[%s]\ncommand = true\n' a b c >three.suite
    run 0 pfcount --suite three.suite -r 2
    expect_equal "$(grep -c 'left out' err) $(wc -l <err)" '1 1'
    expect_between "$(wc -L <err)" 20 100
}

test_places_are_sorted_by_the_first_event_or_the_named_one() {
    three_cpus
    run 0 pfcount --sort --report saved.json
    expect_equal "$(cut -c1-4 out | uniq | xargs)" 'CPU2 CPU0 CPU1'
    run 0 pfcount --sort=context-switches --report saved.json
    expect_equal "$(cut -c1-4 out | uniq | xargs)" 'CPU0 CPU2 CPU1'
    run 125 pfcount --sort=fault --report saved.json
    expect_match err 'did you mean faults'
}

test_events_are_sorted_where_there_are_no_places() {
    synthetic saved.json a=1 b=0 c=30 d=7
    run 0 pfcount --top 2 --report saved.json
    expect_equal "$(xargs <out)" '30 c 7 d'
    expect_match err 'top 2 left out 2 rows'
}

test_every_format_is_trimmed_and_says_so() {
    local format
    three_cpus
    for format in text table csv jsonl markdown html junit bmf prometheus; do
        run 0 pfcount --format $format --hide-zero --report saved.json
        expect_match out 'CPU0|cpu="0"'
        expect_no_match out 'CPU1|cpu="1"'
        cat err >>out
        expect_match out 'hide-zero left out 2 rows'
        run 0 pfcount --format $format --top 1 --report saved.json
        expect_match out 'CPU2|cpu="2"'
        expect_no_match out 'CPU0|cpu="0"'
    done
    run 0 pfcount -x, --top 1 --report saved.json
    expect_equal "$(cut -d, -f1,2 out | xargs)" 'CPU2,9 CPU2,30'
}

test_a_trimmed_result_is_saved_whole() {
    three_cpus
    run 0 pfcount --format json --top 1 --report saved.json
    expect_json '[.results[].place] == ["CPU2", "CPU2"] and (.left_out | length) == 4'
    mv out trimmed.json
    run 0 pfcount --aggregate-results --report trimmed.json
    expect_equal "$(count_of faults) $(count_of cs)" '14 100'
}

test_trimming_hides_neither_a_failure_nor_a_doubtful_zero() {
    synthetic old.json instructions=1000 branches=10
    synthetic new.json instructions=1000 branches=20
    run 124 pfcount --top 1 --baseline old.json --max-increase 5 --report new.json
    expect_equal "$(count_of branches)" 20
    synthetic zeros.json a=0 b=0 -- '.results[1].quality = "partial"'
    run 0 pfcount --hide-zero --report zeros.json
    expect_equal "$(awk '{ print $2 }' out)" b
}

test_the_system_calls_that_were_made() {
    need_tracefs
    run 0 with_tracefs pfcount -e 'syscalls:sys_enter_getp*' --hide-zero hits threads 0 50
    expect_equal "$(xargs <out)" '50 syscalls:sys_enter_getppid'
}

run_tests "$@"
