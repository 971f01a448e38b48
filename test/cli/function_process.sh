#!/bin/bash
# A program that is counted with --function behaves as it does alone.
# shellcheck source=test/cli/function_lib.sh
. "$(dirname "$0")/function_lib.sh"

test_caught_blocked_and_ignored_signals() {
    expect_steps 5 5 --function noisy calls signals
}

test_sigtrap_still_kills() {
    ulimit -c 0
    count_steps 133 --function noisy calls signals 1
}

test_stop_and_continue() {
    expect_steps 2 1 --function doze calls stop
}

test_signals_during_traps_lose_no_call() {
    expect_steps 3000 1000 --function three calls storm 1000
    expect_steps 3000 1000 --function three calls alarms 1000
}

test_every_sigcont_reaches_its_handler() {
    count_steps 0 --function three calls continues 1000
}

test_state_of_the_command() {
    need_traps
    local show='grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd; ulimit -n; calls plain 1'
    ulimit -Sn 200
    sh -c "$show" >expected
    run 0 pfcount -o counts -e page-faults --function three -c "$show"
    expect_equal "$(cat out)" "$(cat expected)"
}

test_session_timeout() {
    count_steps 0 -t 0.3 --function three calls until-told
    expect_json '.results[1].value > 0'
}

expect_program_finishes() {
    touch stop
    wait_until test -e finished
    rm started stop finished
}

# The program spends most of its time in traps, so the kills land at every stage of one.
test_sigkill_leaves_the_program_running() {
    need_traps
    for _ in $(seq 20); do
        pfcount -e page-faults --function three calls until-told &
        wait_until test -e started
        kill -KILL $!
        wait $! || true
        expect_program_finishes
    done
}

test_survivor_is_released() {
    for _ in $(seq 10); do
        count_steps 0 --function three -c 'calls until-told & until [ -e started ]; do :; done'
        expect_json '.results[0].quality == "partial"'
        expect_program_finishes
    done
}

test_wait_all() {
    expect_steps 15 5 --wait-all --function three -c '(sleep 0.1; calls plain 5) &'
}

# Each nested shell needs a descriptor for a trap, so the deepest ones get none.
test_task_without_traps_makes_the_counts_partial() {
    cat >nest <<'END'
if [ "$1" -gt 0 ]; then sh nest $(($1 - 1)); fi
calls plain 1
END
    ulimit -n 24
    count_steps 0 --function three sh nest 30
    expect_json '.results[1] | .quality == "partial" and .value < 31'
    expect_json '.notes | any(test("file descriptor"))'
}

test_under_a_debugger() {
    need_traps
    need strace
    need_plain_build "LeakSanitizer cannot run under ptrace"
    run 125 strace -f -o trace pfcount -e page-faults --function three calls plain 1
    expect_match err 'cannot trace the command'
}

test_program_that_cannot_be_read() {
    need_traps
    is_root || skip "making a program that only another user can read needs root"
    as_user true
    chmod 711 .bin/calls
    run 125 as_user pfcount -e page-faults --function three calls plain 1
    expect_match err 'cannot read the symbols'
    run 125 as_user pfcount -e page-faults --function three -c 'calls plain 1'
    expect_equal "$(count_of page-faults)" n/a
    expect_match err 'cannot read a program'
}

test_setuid_program_is_partial() {
    need_perf_event
    is_root || skip "making a setuid program needs root"
    as_user true
    chmod 4755 .bin/hits
    run 0 as_user pfcount --format json --per-task --print-interval 100000 -e page-faults \
        -c 'hits threads 0 1; true'
    expect_json '[.results[] | select(.time == null).quality] == ["exact", "partial"]'
    expect_json '.notes | any(test("without its privilege"))'
}

run_tests "$@"
