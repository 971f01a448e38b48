#!/bin/bash
# What people type who know perf stat or hyperfine.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# expect_same_job 'THEIR OPTIONS' 'OUR OPTIONS'
expect_same_job() {
    local plan=(pfcount --check-events-only --format json -e faults)
    # shellcheck disable=SC2086
    expect_equal "$("${plan[@]}" $1 true | jq -ce .)" "$("${plan[@]}" $2 true | jq -ce .)"
    # shellcheck disable=SC2086
    [ "$("${plan[@]}" $1 true)" != "$("${plan[@]}" true)" ] || fail "$1 does nothing"
}

test_perfs_options_for_tasks() {
    need_perf_event
    mkfifo ctl
    expect_same_job '-D 250' '--trigger-start-delay 0.25'
    expect_same_job '--timeout 1500' '-t 1.5'
    expect_same_job '--control fifo:ctl -D -1' '--control fifo:ctl --start-disabled'
    expect_same_job "--pid $$" "-p $$"
    expect_same_job --per-thread --per-task
    expect_same_job '--event cs' '-e cs'
    expect_same_job '-M cpus-used' '-m cpus-used'
    run 0 pfcount -j -e faults --pre 'touch prepared' test -e prepared
    expect_json '.event == "faults" and .value > 0'
}

test_perfs_options_for_cpus() {
    need_system_wide
    expect_same_job '-C 0' '--cpu-list 0'
    expect_same_job '-a -A' -a
    expect_same_job --all-cpus -a
}

test_other_options_are_answered_with_our_spelling() {
    local pair
    for pair in '--post:--cleanup' '--for-each-cgroup:-G' '--metric-only:--format table' \
        '--log-fd:-o /dev/fd' '--runs:-r N' '-w:--warmup' '-N:--no-shell' '-P:--param' \
        '--export-json:--export json' '--command-name:--name'; do
        run 125 pfcount "${pair%%:*}" 3 touch ran
        expect_match err "${pair#*:}"
    done
    [ ! -e ran ] || fail "the command ran"
}

test_an_interval_for_info_draws_a_hint() {
    run 125 pfcount -I 1000 -e faults true
    expect_match err '--print-interval'
}

test_stat_is_still_a_command() {
    need_perf_event
    touch ls
    run 0 pfcount stat ls
    expect_match out 'File: ls'
    expect_match err 'this runs stat\(1\)'
    run 0 pfcount -- stat ls
    expect_no_match err 'stat\(1\)'
}

test_a_timeout_that_is_a_threads_id() {
    need_perf_event
    [ $$ -ge 300 ] || skip "this test's id is too low to draw the hint"
    run 0 pfcount -e faults -t $$ true
    expect_match err "write --tid $$"
    run 0 pfcount -e faults -t 5 true
    expect_equal "$(cat err)" ''
}

run_tests "$@"
