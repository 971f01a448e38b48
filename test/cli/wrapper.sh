#!/bin/bash
# What a script may rely on when it puts pfcount in front of a command.
# shellcheck source=test/cli/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"

test_a_command_that_dies_of_a_signal_gives_128_plus_its_number() {
    run 139 pfcount -e page-faults -c 'ulimit -c 0; kill -SEGV $$'
    expect_match out '^[0-9]+ page-faults'
    run 137 pfcount --format json -e page-faults -c 'kill -KILL $$'
    expect_json '.commands[0].exit_status == 137'
}

test_a_quick_exit_status_is_never_lost() {
    need_perf_event
    for _ in {1..350}; do
        run 3 pfcount -e page-faults -c 'exit 3'
    done
    for _ in {1..50}; do
        run 3 pfcount --print-interval 10 -e page-faults -c 'exit 3'
    done
    run 3 env --ignore-signal=CHLD pfcount -e page-faults -c 'exit 3'
}

test_not_found_is_127_and_not_executable_is_126() {
    run 127 pfcount -e page-faults no-such-command
    expect_match err 'no-such-command: command not found'
    expect_equal "$(cat out)" ""
    touch plain
    run 126 pfcount -e page-faults ./plain
    expect_match err 'Permission denied'
    PATH=$PATH:$PWD run 126 pfcount -e page-faults plain
    run 126 pfcount -e page-faults /tmp
    run 127 pfcount -e page-faults 'ls -l'
    expect_match err 'use -c'
    printf '#!/no/such/shell\n' >script && chmod +x script
    run 127 pfcount -e page-faults ./script
    expect_match err 'interpreter'
}

test_a_closed_folder_in_path_does_not_turn_127_into_126() {
    as_user true
    mkdir -m 0 closed
    run 127 as_user sh -c 'PATH=$PWD/closed:$PATH pfcount -e page-faults no-such-command'
}

test_a_signal_during_the_set_up_stops_the_command_too() {
    pfcount --format json -o saved -e page-faults true
    mkfifo baseline
    env --default-signal pfcount -e page-faults --baseline baseline touch ran >out 2>err &
    local status=0
    { kill -TERM $! && cat saved; } >baseline
    wait $! || status=$?
    expect_equal $status 143
    [ ! -e ran ] || fail "the command ran"
}

test_a_script_without_an_interpreter_line_runs() {
    echo 'exit 9' >script && chmod +x script
    run 9 pfcount -e page-faults ./script
}

test_sigterm_and_sighup_are_passed_on_and_the_counts_printed() {
    local signal pid status
    for signal in TERM HUP; do
        rm -f pid
        env --default-signal pfcount -e page-faults -c 'sleep 60 & echo $! >pid; wait' >out 2>err &
        pid=$! status=0
        wait_until test -s pid
        kill -$signal $pid
        wait $pid || status=$?
        expect_equal "$status" $((128 + $(kill -l $signal)))
        expect_match out '^[0-9]+ page-faults'
        [ ! -e "/proc/$(cat pid)" ] || fail "the command's child was left running"
    done
}

test_a_command_that_handles_sigterm_keeps_its_own_status() {
    pfcount -e page-faults -c 'trap "exit 7" TERM; touch ready; while :; do sleep 0.01; done' >out &
    local status=0
    wait_until test -e ready
    kill -TERM $!
    wait $! || status=$?
    expect_equal $status 7
}

test_an_ignored_sighup_stays_ignored() {
    env --ignore-signal=HUP pfcount -r 2 -e page-faults -c 'kill -HUP $PPID; echo ran' >out
    expect_equal "$(grep -c '^ran' out)" 2
}

test_ctrl_c_prints_the_counts_and_stops_a_shell_loop() {
    need script
    cat >loop <<'END'
for round in 1 2; do
    echo "round $round"
    pfcount -e page-faults -c 'touch ready; exec sleep 5'
done
END
    # shellcheck disable=SC2094 # The typist watches the screen.
    {
        wait_until test -e ready
        printf '\003'
        wait_until grep -q page-faults out
    } | env --default-signal script -qec 'bash loop' /dev/null >out 2>err || true
    expect_match out '[0-9]+ page-faults'
    expect_no_match out 'round 2'
}

test_the_command_cannot_tell_that_it_is_measured() {
    cat >state <<'END'
ulimit -Sn 24
exec env --block-signal=USR1 --ignore-signal=PIPE,CHLD,INT "$@"
END
    local probe events
    events=$(printf 'cs,%.0s' {1..40})page-faults,perf::task-clock
    for probe in 'grep -E ^(Sig[BIC]|ShdPnd|Cpus_allowed:|Umask|NoNewPrivs) /proc/self/status' \
        'ls /proc/self/fd' 'cat /proc/self/limits' 'env -u _'; do
        set -f
        # shellcheck disable=SC2086 # The probe is several words.
        sh state $probe >expected
        # shellcheck disable=SC2086
        run 0 sh state pfcount -o result -e "$events" $probe
        diff expected out || fail "the command can tell by: $probe"
    done
}

test_a_surviving_descendant_makes_the_count_partial() {
    run 0 pfcount --format json -e page-faults -c 'sleep 30 & echo $! >pid'
    kill "$(cat pid)"
    expect_json '.results[0].quality == "partial"'
    expect_match err 'outlived the command.*--wait-all'
}

test_wait_all_counts_the_descendants_too() {
    need_perf_event
    local calls
    calls=$(breakpoint hits hit0)
    run 4 pfcount --wait-all -e "$calls" -c '(sleep 0.1; hits forks 2 5) & exit 4'
    expect_equal "$(cat out)" "10 $calls"
}

test_an_earlier_child_of_the_shell_is_no_survivor() {
    run 0 sh -c 'sleep 30 & echo $! >pid; exec pfcount --wait-all -e page-faults true'
    kill "$(cat pid)"
    expect_no_match out partial
}

test_a_setuid_exec_makes_the_count_partial() {
    need_setuid
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ] || skip "users may not count here"
    as_user true
    install -m 4755 "$(command -v spin)" setuid-spin
    run 0 as_user pfcount -e task-clock ./setuid-spin 20
    expect_match out 'task-clock # partial.*setuid'
    run 0 as_user pfcount -e task-clock -c './setuid-spin 200; true'
    expect_match out 'task-clock # partial.*setuid'
    run 0 as_user pfcount -e task-clock -c 'spin 50; true'
    expect_no_match out partial
}

test_heavy_forking_and_large_memory_are_not_taken_for_a_setuid_exec() {
    need_perf_event
    run 0 pfcount -e task-clock -c 'hits forks 2000 0; hits threads 2000 0; pages 100000'
    expect_no_match out partial
}

test_context_switches_are_no_false_zero_for_an_ordinary_user() {
    run 0 as_user pfcount -e context-switches -c 'sleep 0.01; sleep 0.01'
    expect_between "$(count_of context-switches)" 2 1e6
}

test_stdin_reaches_the_command() {
    expect_equal "$(echo hello | pfcount -o result -e page-faults cat)" hello
}

test_a_brief_setuid_exec_is_found_behind_a_wrapper_and_by_task() {
    need_perf_event
    need_setuid
    install -m 4755 -o 65534 "$(command -v spin)" setuid-spin
    run 0 pfcount -e page-faults env ./setuid-spin 0
    expect_match out 'page-faults # partial.*setuid'
    run 0 pfcount --per-task --format json -e page-faults -c './setuid-spin 0; spin 0; true'
    expect_json '[.results[] | select(.quality == "partial").program] == ["setuid-spin"]'
}

run_tests "$@"
