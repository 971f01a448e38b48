#!/bin/bash
# CPUs, running processes, single tasks, and time.
# shellcheck source=test/cli/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"

test_system_wide_has_a_row_for_each_cpu() {
    need_system_wide
    local cpus
    cpus=$(getconf _NPROCESSORS_ONLN)
    run 0 pfcount -a -t 0.1 -e cpu-clock
    expect_equal "$(grep -cE '^CPU[0-9]+ +[0-9]+ cpu-clock$' out)" "$cpus"
    local start=$EPOCHREALTIME
    run 0 pfcount -a --aggregate-results --format json -e cpu-clock sleep 0.3
    expect_json "(.results | length) == 1 and .results[0].place == null and
        (.results[0].value / $cpus / 1e9 | . >= 0.3 and . <= $EPOCHREALTIME - $start)"
}

test_idle_cpus_are_not_called_used() {
    need_system_wide
    run 0 pfcount -a true
    expect_match out '^CPU[0-9]+ +[0-9]+ page-faults'
    expect_no_match out cpus-used
}

test_a_pinned_command_runs_on_the_listed_cpu() {
    need_system_wide
    local cpu
    cpu=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)
    run 0 pfcount --cpu-list "$cpu" --pin-command -e page-faults \
        -c 'pages 3000; grep Cpus_allowed_list /proc/self/status'
    expect_match out "^Cpus_allowed_list:.$cpu\$"
    expect_between "$(awk -v row="CPU$cpu" '$1 == row { print $2 }' out)" 3000 1e9
    run 125 pfcount --cpu-list 8191 -e page-faults true
    expect_match err 'CPU 8191 is not online'
}

test_each_stage_of_a_pipeline_has_its_row() {
    need_perf_event
    run 0 pfcount --per-task --format json -e page-faults \
        -c 'echo $$ >pid; pages 2000 | cat | spin 1'
    expect_json '[.results[].place | sub("\\[.*"; "")] == ["sh", "pages", "cat", "spin"]'
    expect_json ".results[0].place == \"sh[$(cat pid)/$(cat pid)]\""
    expect_json '[.results[].value > 2000] == [false, true, false, false]'
}

test_pipeline_rows_sum_to_the_total_in_100_runs() {
    need_perf_event
    local events
    events=$(breakpoint hits hit0),$(breakpoint hits written w),page-faults,task-clock
    for _ in {1..100}; do
        pfcount --per-task --format json -e "$events" \
            -c 'hits forks 0 3 | hits forks 0 50 | hits forks 0 700'
    done >all
    jq -s '.' all >out
    expect_json 'length == 100 and all(.[]; all(.results[]; .quality == "exact") and
        [.results[] | select(.event | startswith("mem")).value] == [0, 0, 3, 3, 50, 50, 700, 700])'
}

test_rows_of_2000_threads_sum_to_the_total_in_100_runs() {
    need_perf_event
    local calls writes
    calls=$(breakpoint hits hit0) writes=$(breakpoint hits written w)
    for _ in {1..100}; do
        run 0 pfcount --per-task -e "$calls,$writes,page-faults" hits threads 2000 2
        expect_equal "$(awk '$2 ~ /^mem/ && NF == 4 { rows[$1]++ }
            END { print rows[0], rows[2], NR }' out)" "2 4000 6003"
    done
}

test_aggregated_tasks_are_one_row() {
    need_perf_event
    local calls
    calls=$(breakpoint hits hit0)
    run 0 pfcount --follow-all --aggregate-results -e "$calls" hits threads 5 2
    expect_equal "$(cat out)" "10 $calls"
}

# attach_to_pool THREADS MICROSECONDS OPTION...: leaves the true number of calls in `calls`.
attach_to_pool() {
    [ -e to ] || mkfifo to from
    pool "$1" "$2" <to >from &
    exec 3>to 4<from
    read -r _ <&4
    run 0 pfcount --format json -p $! -e "$(breakpoint pool hit)" "${@:3}" \
        -c 'echo >&3; cat <&4 >calls'
    exec 3>&- 4<&-
    wait $!
}

test_attaching_to_a_growing_pool_is_exact_or_partial_in_100_runs() {
    need_perf_event
    local round exact=0
    for round in {1..100}; do
        attach_to_pool 60 $((round * 7))
        expect_json ".results[0] | .quality == \"partial\" or .value == $(cat calls)"
        grep -q '"partial"' out || exact=$((exact + 1))
    done
    expect_between $exact 50 100
}

test_a_pool_that_keeps_growing_is_never_counted_twice() {
    need_perf_event
    attach_to_pool 1500 500
    expect_json ".results[0] | (.quality == \"partial\" and .value <= $(cat calls)) or
        .value == $(cat calls)"
}

test_threads_that_each_start_the_next_are_partial_or_whole() {
    need_perf_event
    local round partial=0 first_thread=(leave)
    for round in {1..12}; do
        rm -f go
        chain "${first_thread[@]:round%2}" &
        wait_until grep -q '^Threads:.[2-9]' /proc/$!/status
        run 0 pfcount --format json -p $! -e "$(breakpoint chain hit)" \
            -c "touch go; while grep -qs '^Threads:.[2-9]' /proc/$!/status; do sleep 0.01; done"
        wait $!
        expect_json '.results[0] | .value == 100 or (.quality == "partial" and .value < 100)'
        ! grep -q '"partial"' out || partial=$((partial + 1))
    done
    expect_between $partial 1 12
}

test_an_address_that_the_process_does_not_map_draws_a_note() {
    need_perf_event
    run 0 pfcount -p $$ -e mem:0x1000:x true
    expect_match err "process $$ has nothing mapped"
}

test_9000_threads_that_end_together_all_have_their_rows() {
    need_perf_event
    crowd 9000 0 || skip "this user may not start 9,000 threads"
    is_root || [ "$(ulimit -l)" = unlimited ] || [ "$(ulimit -l)" -ge 8192 ] ||
        skip "this user may lock too little memory for the records"
    run 0 pfcount --per-task -e "$(breakpoint crowd hit)" crowd 9000 0
    expect_equal "$(awk 'NF == 4 { rows[$1]++ } END { print rows[0], rows[1], NR }' out)" "1 9000 9001"
}

test_attached_threads_have_their_own_rows() {
    need_perf_event
    attach_to_pool 3 0 --per-task
    expect_json "([.results[].value] | add) == $(cat calls) and
        all(.results[]; .place | test(\"^pool.[0-9]+/[0-9]+.$\"))"
}

test_an_attach_ends_with_the_process_and_a_timeout_spares_it() {
    need_perf_event
    sh -c 'until [ -e go ]; do sleep 0.01; done; pages 3000' &
    local pid=$!
    run 0 pfcount -p $pid,$pid -t 0.05 -e page-faults
    kill -0 $pid
    pfcount -p $pid --print-interval 10 -e page-faults >out &
    wait_until grep -q ' at ' out
    touch go
    wait $!
    expect_between "$(awk '/total/ { print $1 }' out)" 3000 1e9
}

test_an_attach_that_cannot_work_says_why() {
    run 125 pfcount -p 2147483647 -e page-faults
    expect_match err 'no process 2147483647|paranoid'
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ] || skip "users may not count here"
    [ "$(stat -c %u /proc/1)" = 0 ] || skip "process 1 is not root's"
    run 125 as_user pfcount -p 1 -t 1 -e page-faults
    expect_match err 'process 1 belongs to another user'
}

test_a_timeout_ends_the_command_with_status_0() {
    run 0 pfcount -t 0.1 -e duration_time,page-faults -c 'sleep 60 | cat'
    expect_between "$(count_of duration_time)" 1e8 30e9
    expect_no_match out partial
}

test_a_start_delay_leaves_out_what_came_before() {
    need_perf_event
    local calls
    calls=$(breakpoint hits hit0)
    # The first interval is printed only after the delay, and the command waits for it.
    run 0 pfcount --trigger-start-delay 1.5 --print-interval 10 --format jsonl -o result -e "$calls" \
        -c 'hits forks 2 50; until [ -s result ]; do sleep 0.01; done; hits forks 2 3'
    expect_equal "$(jq 'select(.time == null).value' result)" 6
    run 125 pfcount --trigger-start-delay 60 -e page-faults true
    expect_match out 'n/a page-faults # not-counted.*start delay'
    run 125 pfcount --trigger-start-delay 1 -e max-rss true
}

test_intervals_sum_to_the_total_and_an_idle_one_is_0() {
    need_perf_event
    run 0 pfcount --print-interval 10 --format json -e "$(breakpoint hits hit0)" \
        -c 'hits forks 4 500; sleep 0.2; hits threads 4 500'
    expect_json '[.results[] | select(.time != null).value] | add == 4000 and any(. == 0)'
    expect_json '.results[-1] | .time == null and .value == 4000'
    expect_json 'all(.results[]; .quality == "exact")'
    expect_json '[.results[:-1][].time] | . == sort'
}

test_intervals_of_cpus_sum_to_their_totals() {
    need_system_wide
    run 0 pfcount -a -t 0.1 --print-interval 20 --format json -e cs
    expect_json '[.results[].time | numbers | select(. >= 0.1)] | unique | length == 1'
    expect_json '.results | group_by(.place) |
        all(.[]; (map(select(.time != null).value) | add) == map(select(.time == null).value)[0])'
}

test_each_tasks_intervals_sum_to_its_total() {
    need_perf_event
    run 0 pfcount --per-task --print-interval 10 --format json -e page-faults \
        -c 'spin 30; pages 999; true'
    expect_json '.results | (map(select(.time == null)) | length) == 3 and
        (map(select(.time != null).value) | add) == (map(select(.time == null).value) | add)'
    expect_json 'all(.results[]; .place != null)'
}

test_endless_intervals_stop_when_the_reader_is_gone() {
    need_perf_event
    timeout 30 pfcount -p $$ --print-interval 5 -e page-faults 2>err | head -1 >out
    expect_equal "${PIPESTATUS[0]}" 125
}

run_tests "$@"
