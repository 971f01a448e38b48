#!/bin/bash
# --function and mem:SYMBOL in a server that is running.
# shellcheck source=test/cli/function_lib.sh disable=SC2016
. "$(dirname "$0")/function_lib.sh"

ask() {
    redis-cli -s socket "$@"
}

answers() {
    [ "$(timeout 10 redis-cli -s socket ping 2>&1)" = PONG ]
}

start_server() {
    need redis-check-rdb redis-cli
    # One program has both names, and the package of the other would start a service.
    ln -s "$(command -v redis-check-rdb)" redis-server
    need_traps
    need_to_attach
    ./redis-server --port 0 --unixsocket socket --save '' >log &
    server=$!
    trap 'kill -KILL $server' EXIT
    wait_until answers
}

need_to_attach() {
    is_root || [ "$(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null || echo 0)" = 0 ] ||
        skip "Yama lets this user trace only its own children"
}

is_traced() {
    ! grep -q '^TracerPid:.0' "/proc/$server/status"
}

expect_unharmed() {
    answers || fail "the server does not answer"
    ! is_traced || fail "the server is still traced"
}

test_calls_equal_the_requests() {
    start_server
    run 0 pfcount --format json -p $server -e page-faults --function getCommand \
        --function setCommand -c 'redis-cli -s socket -r 150 get a; redis-cli -s socket -r 7 set a b'
    expect_json '[.results[] | select(.event == "calls") | [.place, .value, .quality]] ==
        [["getCommand", 150, "exact"], ["setCommand", 7, "exact"]]'
    expect_unharmed
}

test_a_symbol_needs_no_tracing() {
    start_server
    run 0 pfcount -o counts -p $server -e mem:getCommand:x,mem:libc:accept4:x \
        -c "redis-cli -s socket -r 150 get a; grep TracerPid /proc/$server/status"
    expect_match out '^TracerPid:.0$'
    expect_equal "$(count_of mem:getCommand:x counts)" 150
    expect_no_match counts '#'
    run 125 pfcount -p $server -e mem:getComand:x true
    expect_match err "did you mean 'getCommand'"
    run 125 pfcount -p $server -e faults --function getComand true
    expect_unharmed
}

test_a_timeout_a_signal_or_a_kill_leaves_it_running() {
    local signal
    start_server
    ask -r -1 get a >/dev/null 2>&1 &
    run 0 pfcount -p $server -t 0.3 -e page-faults --function getCommand --function readQueryFromClient
    expect_match out '^ *[1-9][0-9]* calls # readQueryFromClient$'
    expect_unharmed
    for signal in TERM HUP KILL{,,,,,,,,,}; do
        pfcount -p $server -e page-faults --function getCommand >out &
        wait_until is_traced
        kill -TSTP $!
        answers || fail "the server froze with pfcount"
        kill -s "$signal" $!
        wait $! || true
        expect_unharmed
    done
}

test_threads_that_come_and_go() {
    need_traps
    need_to_attach
    mkfifo gate
    for kind in threads forks "exec scenario"; do
        rm -f started
        # shellcheck disable=SC2086
        scenario wait $kind <>gate &
        wait_until test -e started
        run 0 pfcount --format json -p $! -e mem:hit:x --function work -c "echo >gate
            while grep -qs '^State:.[^Z]' /proc/$!/status; do sleep 0.01; done"
        expect_json '.results[0] | .value == 100 and .quality == "exact"'
    done
}

test_a_symbol_is_partial_after_an_exec() {
    need_traps
    mkfifo gate
    scenario wait exec scenario <>gate &
    wait_until test -e started
    run 0 pfcount -p $! -e mem:hit:x,faults -c "echo >gate
        while grep -qs '^State:.[^Z]' /proc/$!/status; do sleep 0.01; done"
    expect_match out 'mem:hit:x # partial'
    expect_match out 'faults$'
}

test_a_program_that_was_replaced() {
    need_traps
    mkfifo gate
    cp "$(command -v scenario)" copy
    ./copy wait threads <>gate &
    wait_until test -e started
    rm copy && cp "$(command -v hits)" copy
    run 0 pfcount -p $! -e mem:hit:x -c "echo >gate
        while grep -qs '^State:.[^Z]' /proc/$!/status; do sleep 0.01; done"
    expect_equal "$(cat out)" '100 mem:hit:x'
}

run_tests "$@"
