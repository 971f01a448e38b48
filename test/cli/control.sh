#!/bin/bash
# --control. The workload `phased` sends its arguments as commands, and calls hit() between them.
# shellcheck source=test/cli/function_lib.sh disable=SC2016
. "$(dirname "$0")/function_lib.sh"

ALONE=test_whole_cpus
HIT=$(breakpoint phased hit)
WAY=(-e "$HIT")

# expect_phases 'ROWS' STEP...
expect_phases() {
    need_traps
    [ -p ctl ] || mkfifo ctl ack
    run 0 pfcount --format json --control fifo:ctl,ack "${WAY[@]}" phased ctl ack "${@:2}"
    expect_rows_at region "$1"
}

every_phase() {
    expect_phases '- 1001' 1 disable 20 ping 300 enable 1000
    expect_phases 'a 320 1; b 4300 1; - 4321' 1 'begin a' 20 'begin b' 300 'end a' 4000 'end b'
    expect_phases 'two words 21 2; - 4021' 'begin two words' 1 disable 300 enable 'end two words' \
        4000 'begin two words' 'begin two words' 'end two words' 20 'end two words'
    WAY+=(--start-disabled)
    expect_phases '- 4020' 1 enable 20 disable 300 enable enable 4000 disable 5
    expect_phases 'a 20 1' 1 'begin a' 20 'end a' 300
}

test_live() {
    every_phase
}

test_a_symbol() {
    WAY=(-e mem:hit:x)
    every_phase
}

test_simulated() {
    need_own_tool
    WAY=(--simulate -e mem:hit:x)
    every_phase
}

test_whole_cpus() {
    need_system_wide
    WAY=(-a --aggregate-results -e syscalls:sys_enter_sysinfo)
    need_tracefs
    need python3
    mkfifo ctl ack
    run 0 with_tracefs pfcount --format json --control fifo:ctl,ack "${WAY[@]/sysinfo/getsid}" \
        --start-disabled python3 -c 'import os
ctl, ack = open("ctl", "w", 1), open("ack")
for command, count in ("ping", 1), ("begin a", 20), ("enable", 300), ("end a", 4000), ("disable", 5):
    print(command, file=ctl); ack.readline()
    for _ in range(count): os.getsid(0)'
    expect_rows_at region 'a 320 1; - 4300'
}

test_a_running_process() {
    need_traps
    mkfifo ctl ack
    phased ctl ack ping 1 enable 20 'begin a' 300 disable 4000 'end a' &
    wait_until grep -q phased /proc/$!/comm
    run 0 pfcount --format json --control fifo:ctl,ack --start-disabled -e "$HIT" -p $!
    expect_rows_at region 'a 300 1; - 320'
}

test_tasks_repeats_and_intervals() {
    WAY=(-e "$HIT" --per-task -r 3 --start-disabled)
    expect_phases '- 20' 1 enable 20 disable 300
    expect_json '.results[0] | .runs == [20, 20, 20] and .place == "phased"'
    WAY=(-e "$HIT" --print-interval 2)
    expect_phases 'a 20000 1; - 20001' 1 'begin a' 20000 'end a' disable 5000
    expect_json '[.results[] | select(.time and .event != "calls")] | group_by(.place) |
        map(map(.value) | add) == [20001, 20000]'
}

test_a_simulated_phase_repeats_exactly_without_an_acknowledgement() {
    need_own_tool
    mkfifo ctl
    run 0 pfcount --simulate --format json -r 3 --control fifo:ctl -e instructions,mem:hit:x \
        phased ctl - 'begin a' 100 'end a'
    expect_json '.results[:2] | all(.quality == "simulated" and .stddev == 0) and .[1].value == 100'
}

test_a_sender_that_does_not_wait_is_marked() {
    need_traps
    mkfifo ctl ack
    for channel in fifo:ctl fifo:ctl,ack; do
        run 0 pfcount --control $channel --start-disabled -e "$HIT" phased ctl - enable 9 disable
        expect_match out 'approximate.*does not wait'
    done
}

test_unbalanced_and_unknown_commands_are_marked() {
    expect_phases 'open 5 partial 1 partial; never 0 partial; - 5' 'begin open' 5 'end never'
    expect_phases '- 5 partial' disabel 5
    expect_match err "does not know 'disabel'"
    expect_phases '- 5 partial' 'disable cycles' 5
    run 125 pfcount --control fifo:ctl,ack --start-disabled -e faults true
    expect_match err 'never enabled'
}

# As perf-stat(1) shows it, and as C harnesses do: with a NUL, or with no end of line at all.
test_descriptors_from_a_shell() {
    need_traps
    mkfifo ctl ack
    exec 7<>ctl 8<>ack
    run 0 pfcount --format json --control fd:7,8 --start-disabled -e mem:hit0:x bash -c '
        for command in "enable\n" "disable\0" enable "DISABLE \r\n\n" "ping\n\0"; do
            printf "$command" >&7 && read -ru 8 answer && [ "$answer" = ack ] || exit
            hits threads 0 $((count = count * 10 + 1))
        done'
    expect_rows_at region '- 112'
}

test_a_regions_time_is_its_own() {
    need_traps
    mkfifo ctl ack
    run 0 pfcount --format json --control fifo:ctl,ack -e duration_time -m ms=duration_time/1e6 -c '
        exec 7>ctl 8<ack; echo begin nap >&7; read x <&8; sleep 0.1; echo end nap >&7; read x <&8
        sleep 0.2'
    expect_json '[.results[] | select(.event == "ms").value] | .[0] >= 100 and .[1] >= .[0] + 200'
}

test_a_python_phase_reads_what_perf_reads() {
    need python3 perf
    need_traps
    unshare -m true || skip "perf must run in a private mount namespace, which needs root"
    mkfifo ctl ack
    cat >phase.py <<'END'
import mmap
ctl, ack = open("ctl", "w", buffering=1), open("ack")
def tell(command):
    print(command, file=ctl)
    ack.readline()
memory = mmap.mmap(-1, 1000 * mmap.PAGESIZE)
tell("ping")
tell("enable")
for page in range(1000):
    memory[page * mmap.PAGESIZE] = 1
tell("disable")
END
    run 0 unshare -m perf stat -x ' ' -o theirs -D -1 --control fifo:ctl,ack -e page-faults:u python3 phase.py
    run 0 pfcount --control fifo:ctl,ack --start-disabled -e page-faults python3 phase.py
    expect_between "$(count_of page-faults)" 1000 1005
    expect_between "$(($(count_of page-faults) - $(awk '/faults/ { print $1 }' theirs)))" -2 2
}

test_the_gate_goes_by_phase() {
    expect_phases 'a 100 1; - 1100' 'begin a' 100 'end a' 1000
    mv out base.json
    local gate=(pfcount --control 'fifo:ctl,ack' -e "$HIT" --baseline base.json --max-increase 20)
    run 124 "${gate[@]}" phased ctl ack 'begin a' 150 'end a' 1000
    expect_match err 'on a changed by \+50%'
    expect_phases '- 7' 7
    mv out base.json
    run 0 "${gate[@]}" phased ctl ack 8
}

test_a_bad_channel_stops_the_run() {
    local channel
    touch plain && mkfifo ctl
    for channel in 'ctl:no channel' 'fifo:absent:mkfifo' 'fifo:plain:not a FIFO' 'fd:77:not open' \
        'fd:x:not the number' 'fifo:ctl,ctl:of their own'; do
        run 125 pfcount --control "${channel%:*}" touch made
        expect_match err "${channel##*:}"
    done
    run 125 pfcount --start-disabled touch made
    [ ! -e made ] || fail "the command ran"
}

test_a_flood_of_text() {
    need_traps
    mkfifo ctl
    run 0 pfcount --control fifo:ctl -e faults -c 'head -c 3000000 /dev/zero | tr "\0" x >ctl
        echo >ctl; seq 70000 | sed "s/.*/begin &\nend &/" >ctl'
    expect_match err 'over 4,095 bytes'
    expect_equal "$(grep -c calls out)" 65536
}

run_tests "$@"
