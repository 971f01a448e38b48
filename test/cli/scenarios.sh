#!/bin/bash
# One set of known counts (test/workloads/scenario.c), through every way of counting.
# shellcheck source=test/cli/function_lib.sh disable=SC2016
. "$(dirname "$0")/function_lib.sh"

ALONE='test_whole_cpus test_sums_by_socket test_a_cgroup test_a_setuid_exec_in_every_way'
ALONE+=' test_any_options_are_refused_or_give_the_known_count_or_mark_it'
ADDRESS=$(breakpoint scenario hit)
SPARE=$((0x$(nm "$BUILD_DIR/test/workloads/scenario" | awk '$3 == "spare" { print $1 }')))
SLOT_FILLERS=$(for i in {0..4}; do printf ',mem:0x%x/8:w' $((SPARE + 8 * i)); done)

# The first command's total of the event $event, and the qualities that it has.
TOTAL='[.results[] | select(.event == $event and .time == null and (.command // 0) == 0)] |
    "\(map(.value) | add) \(map(.quality) | unique | join(","))"'

# attach STATUS SCENARIO... with the options in WAY.
attach() {
    local status=0
    rm -f gate started && mkfifo gate
    scenario wait "${@:2}" <>gate &
    wait_until test -e started
    run 0 pfcount --format json "${WAY[@]}" -p $! -c "echo >gate
        until [ -e done ] || ! grep -qs '^State:.[RSD]' /proc/$!/status; do sleep 0.01; done"
    [ ! -e "done" ] || kill $!
    wait $! || status=$?
    [ -e "done" ] || expect_equal $status "$1"
}

launch() {
    run "$1" "${PREFIX[@]}" pfcount --format json "${WAY[@]}" scenario "${@:2}"
}

# On a slow machine the timeout may come before the work is done; then it is tried again.
time_out() {
    local seconds
    for seconds in 0.3 1.5 6 24; do
        rm -f "done"
        run 0 "${PREFIX[@]}" pfcount --format json -t $seconds "${WAY[@]}" scenario hangs
        [ ! -e "done" ] || return 0
    done
}

expect_total() {
    local total
    total=$(jq -r --arg event "$EVENT" "$TOTAL" out)
    [[ $total =~ ^($2)$ ]] || fail "$1: got '$total', not '$2'"
}

# every_scenario START EVENT QUALITY OPTION...
every_scenario() {
    local start=$1 EVENT=$2 quality=$3 WAY=("${@:4}") name
    need_traps
    for name in threads forks "exec scenario" mixed signals; do
        # shellcheck disable=SC2086
        $start 0 $name
        expect_total "$name" "100 $quality"
    done
    $start 134 killed
    expect_total killed "100 $quality"
    if [ "$start" = attach ]; then attach 0 hangs; else time_out; fi
    expect_total hangs "100 $quality"
}

# past_setuid START EVENT OPTION...: the kernel may stop counting at such an exec, but not unseen.
past_setuid() {
    local start=$1 EVENT=$2 WAY=("${@:3}")
    "$start" 0 exec ./setuid-scenario
    expect_total "setuid with ${WAY[*]}" '100 exact|([0-9]+|null) .*(partial|not.counted).*'
}

test_inherited_counters() {
    every_scenario launch "$ADDRESS" exact -e "$ADDRESS"
}

test_a_symbol() {
    every_scenario launch mem:hit:x exact -e mem:hit:x
}

test_a_tracepoint() {
    need_tracefs
    local PREFIX=(with_tracefs)
    every_scenario launch syscalls:sys_enter_getppid exact -e syscalls:sys_enter_getppid
}

test_tasks_from_exit_records() {
    every_scenario launch "$ADDRESS" exact --per-task -e "$ADDRESS"
}

test_tasks_that_are_followed() {
    every_scenario launch mem:hit:x exact --per-task --print-interval 5 -e mem:hit:x
}

test_repeated_runs_by_program() {
    every_scenario launch "$ADDRESS" exact --per-task -r 2 -e "$ADDRESS"
}

test_intervals() {
    every_scenario launch "$ADDRESS" exact --print-interval 2 -e "$ADDRESS"
}

test_split_runs() {
    every_scenario launch mem:hit:x exact --split runs --skip-missing -e "mem:hit:x$SLOT_FILLERS"
}

test_inside_a_function() {
    every_scenario launch mem:hit:x exact --function work -e mem:hit:x
}

test_inside_a_function_with_split_runs() {
    every_scenario launch mem:hit:x exact --function work --split runs --skip-missing \
        -e "mem:hit:x$SLOT_FILLERS"
}

test_inside_two_functions() {
    every_scenario launch mem:hit:x exact --function work --function getpid -e mem:hit:x
}

test_a_function_with_its_children() {
    every_scenario launch mem:hit:x exact --function work --function-children -e mem:hit:x
}

test_chosen_programs() {
    every_scenario launch "$ADDRESS" exact --exec-pattern scenario -e "$ADDRESS"
}

test_under_control() {
    mkfifo ctl
    every_scenario launch "$ADDRESS" exact --control fifo:ctl -e "$ADDRESS"
    every_scenario launch "$ADDRESS" exact --control fifo:ctl --per-task -e "$ADDRESS"
}

test_the_calls_of_a_function() {
    every_scenario launch calls exact --function hit -e page-faults
}

test_after_a_trigger() {
    every_scenario launch "$ADDRESS" exact --trigger-code-start-address main -e "$ADDRESS"
}

test_an_attach() {
    every_scenario attach "$ADDRESS" exact -e "$ADDRESS"
}

test_whole_cpus() {
    need_system_wide
    every_scenario launch "$ADDRESS" exact -a -e "$ADDRESS"
}

test_sums_by_socket() {
    need_system_wide
    every_scenario launch "$ADDRESS" exact --per-socket -e "$ADDRESS"
}

test_a_cgroup() {
    need_system_wide
    grep -Eq 'cgroup2|perf_event' /proc/mounts || skip "no cgroup file system is mounted"
    every_scenario launch "$ADDRESS" exact -G "$(cat /proc/self/cgroup)" -e "$ADDRESS"
}

test_a_filtered_tracepoint() {
    need_tracefs
    local PREFIX=(with_tracefs) event=syscalls:sys_enter_getppid
    every_scenario launch $event exact -e $event --filter 'common_pid > 0'
}

test_a_simulation() {
    need_own_tool
    every_scenario launch calls simulated --simulate --function hit -e instructions
    every_scenario launch mem:hit:x simulated --simulate --per-task -e mem:hit:x
    every_scenario launch mem:hit:x simulated --simulate --trigger-code-start-address main -e mem:hit:x
}

test_a_setuid_exec_in_every_way() {
    need_traps
    need_setuid
    install -m 4755 -o 65534 "$(command -v scenario)" setuid-scenario
    past_setuid launch "$ADDRESS" -e "$ADDRESS"
    past_setuid launch mem:hit:x -e mem:hit:x
    past_setuid launch "$ADDRESS" --per-task -e "$ADDRESS"
    past_setuid launch "$ADDRESS" --per-task --print-interval 5 -e "$ADDRESS"
    past_setuid launch "$ADDRESS" -r 2 -e "$ADDRESS"
    past_setuid launch "$ADDRESS" --no-inherit -e "$ADDRESS"
    past_setuid launch mem:hit:x --split runs -e "mem:hit:x$SLOT_FILLERS"
    past_setuid launch mem:hit:x --function work -e mem:hit:x
    past_setuid launch calls --function hit -e page-faults
    past_setuid launch "$ADDRESS" --trigger-code-start-address main -e "$ADDRESS"
    past_setuid launch "$ADDRESS" -a -e "$ADDRESS"
    ! command -v valgrind >/dev/null || past_setuid launch mem:hit:x --simulate -e mem:hit:x
    past_setuid attach "$ADDRESS" -e "$ADDRESS"
    past_setuid attach mem:hit:x -e mem:hit:x
    mkfifo ctl
    past_setuid launch "$ADDRESS" --control fifo:ctl -e "$ADDRESS"
    past_setuid launch "$ADDRESS" --exec-pattern scenario -e "$ADDRESS"
}

CHOICES=(--per-task --aggregate-results "-r 2" "--warmup 1" "--prepare true" --no-inherit --wait-all
    "--print-interval 3" "-t 600" "--trigger-start-delay 0" "--split runs" "--switch-timeout 2"
    "--function work" "--trigger-code-start-address main" --trigger-code-repeat --simulate -a
    --pin-command "-e ${SLOT_FILLERS#,}" "-e {page-faults,task-clock}" "-m twice=2*faults" -u
    "--control fifo:ctl" --regions --function-children "--exec-pattern scen" --per-core -A -d --sort
    --skip-missing --no-cmd-output -v "--baseline saved.json" "--max-increase 50" --append)

# try_combination EVENT OPTION...: appends what came of it to `outcomes`.
try_combination() {
    local EVENT=$1 options=(--format json -e "$@" scenario mixed) status=0 planned=0 known=100
    rm -f started
    pfcount --check-events-only "${options[@]}" >out 2>err || planned=$?
    [ ! -e started ] || fail "a plan ran the command: $*"
    pfcount "${options[@]}" >out 2>err || status=$?
    if [ ! -e started ]; then
        expect_equal "$status $planned: $*" "125 125: $*"
        [ "$(grep -c '^pfcount: ' err)" -ge 2 ] || fail "no remedy is named: $*"
        echo refused >>outcomes
        return
    fi
    [[ $* = *--simulate* ]] || expect_equal "$planned: $*" "0: $*"
    [[ $* != *--no-inherit* ]] || known=40
    expect_total "$*" "$known (exact|simulated)|([0-9.]+|null) .*(scaled|partial|not.counted|unsupported|denied).*"
    [ $status = 0 ] || grep -q '"not.counted"\|"unsupported"\|--max-increase' out err || fail "status $status: $*"
    grep -Eq '"(scaled|partial|unsupported|denied)"' out || echo counted >>outcomes
}

test_any_options_are_refused_or_give_the_known_count_or_mark_it() {
    need_traps
    local picks events=("$ADDRESS" mem:hit:x)
    pfcount --format json -o saved.json -e "$ADDRESS,mem:hit:x" scenario mixed
    mkfifo ctl
    set -f
    RANDOM=${SEED:-1}
    for _ in $(seq "${TRIALS:-250}"); do
        picks=
        for ((i = 2 + RANDOM % 3; i > 0; i--)); do
            picks+=" ${CHOICES[RANDOM % ${#CHOICES[@]}]}"
        done
        # shellcheck disable=SC2086
        try_combination "${events[RANDOM % 2]}" $picks
    done
    expect_between "$(grep -c refused outcomes)" 40 1e9
    expect_between "$(grep -c counted outcomes)" 70 1e9
}

run_tests "$@"
