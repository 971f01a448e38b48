#!/bin/bash
# pfmon's code triggers, and mem:SYMBOL. `calls phases N` makes 1,000 steps, and then N times:
# begin, 3 steps, finish, 10 steps.
# shellcheck source=test/cli/function_lib.sh
. "$(dirname "$0")/function_lib.sh"

START=--trigger-code-start-address
STOP=--trigger-code-stop-address

address_of() {
    nm "$(command -v calls)" | awk -v name="$1" '$3 == name { print "0x" $1 }'
}

test_start_and_stop_fire_once() {
    expect_steps 3 1 $START begin $STOP finish calls phases 5
}

test_repeat() {
    expect_steps 15 5 $START begin $STOP finish --trigger-code-repeat calls phases 5
}

test_start_alone() {
    expect_steps 65 1 $START begin calls phases 5
}

test_stop_alone() {
    count_steps 0 $STOP finish calls phases 5
    expect_json '[.results[].value] == [1003]'
}

# Each round of `calls plain` makes 13 steps, and then writes tally and flags[1].
test_data_triggers() {
    local start=--trigger-data-start-address stop=--trigger-data-stop-address
    expect_steps 52 1 $start tally calls plain 5
    expect_steps 0 5 $start tally $stop flags --trigger-data-repeat calls plain 5
    expect_steps 52 5 $start flags $stop tally --trigger-data-repeat calls plain 5
    expect_steps 26 3 $start tally $stop tally --trigger-data-repeat calls plain 5
    expect_steps 3 1 $START three $stop "$(address_of tally)" calls plain 5
    expect_steps 52 4 $start tally calls threads 2
    count_steps 0 $stop flags calls plain 5
    expect_json '[.results[].value] == [13] and .counted.stop_is_data'
    run 125 pfcount --simulate $start tally calls plain 1
    run 125 pfcount $start tally $START main calls plain 1
}

test_new_tasks_inherit_the_counting() {
    expect_steps 104 1 $START main calls threads 2
    expect_steps 104 1 $START main calls forks 2
}

test_addresses_are_those_of_nm() {
    need nm
    expect_steps 3 1 $START "$(address_of begin)" $STOP "$(address_of finish)" calls phases 5
    expect_steps 6 2 --function "calls:$(address_of three)" -c 'calls plain 2'
    run 125 pfcount -e page-faults $START "$(address_of begin)" -c 'calls phases 1'
    expect_match err 'PROGRAM:0x'
    run 125 pfcount -e page-faults $START "$(address_of tally)" calls phases 1
    expect_match err 'has no code at'
}

test_trigger_that_never_fires() {
    expect_steps 65 1 $START begin $STOP unused calls phases 5
    expect_json '.notes | any(test("unused. never fired"))'
}

test_symbols_in_a_pie() {
    need_traps
    for scenario in threads forks; do
        run 0 as_user pfcount -e mem:step:x,mem:three:x,mem:tally:w,mem:flags:w calls $scenario 5
        expect_equal "$(awk '{ print $1 }' out | xargs)" '260 20 20 20'
    done
}

test_symbols_per_task() {
    count_steps 0 --per-task calls forks 2
    expect_json '[.results[] | .value] == [0, 26, 26, 26, 26]'
}

# Intervals for each task need tracing, with or without a symbol.
test_ended_tasks_leave_the_intervals() {
    need_perf_event
    run 0 pfcount --format json --per-task --print-interval 10 \
        -e "$(breakpoint hits hit0),duration_time" -c 'hits threads 200 3; sleep 0.3; true'
    jq '.results | map(select(.event | startswith("mem")))' out >rows
    expect_json 'map(select(.time == null)) | length == 203 and all(.quality == "exact")' rows
    expect_json 'map(select(.time == null).value) | add == 600' rows
    expect_json 'map(select(.time).value) | add == 600' rows
    # shellcheck disable=SC2016 # The variable is jq's.
    expect_json '(map(.time) | max) as $last | map(select(.time == $last).place) |
        all(startswith("hits") | not)' rows
}

test_length_of_a_watched_variable() {
    need_traps
    run 0 pfcount -e mem:flags/1:w calls plain 5
    expect_equal "$(count_of mem:flags/1:w)" 0
}

test_symbols_in_libraries() {
    need_traps
    run 0 pfcount -e mem:library_work:x,mem:plugin_work:x -c 'calls library 3; calls plugin 4'
    expect_equal "$(awk '{ print $1 }' out | xargs)" '3 4'
}

test_other_events_count_as_in_a_plain_run() {
    need_traps
    need setarch
    setarch -R true || skip "address randomisation cannot be turned off"
    run 0 setarch -R pfcount -e page-faults calls-static pages
    local plain
    plain=$(count_of page-faults)
    run 0 setarch -R pfcount -e page-faults,mem:work:x calls-static pages
    # The page cache moves a fault or two even so.
    expect_between "$(count_of page-faults)" $((plain - 4)) $((plain + 4))
    expect_equal "$(count_of mem:work:x)" 1
}

test_bare_address_in_a_pie_gets_a_note() {
    need_traps
    need nm
    run 0 pfcount -e "mem:$(address_of step):x" --function three calls plain 1
    expect_match err 'use mem:SYMBOL'
}

test_unknown_symbol() {
    need_traps
    run 125 pfcount -e mem:writen:w hits threads 0 1
    expect_match err "did you mean 'written'"
    run 125 pfcount -e mem:per_thread:w calls plain 1
    expect_match err thread-local
    run 125 pfcount -e page-faults,mem:no_such_symbol:w -c true
    expect_equal "$(count_of mem:no_such_symbol:w)" n/a
    expect_between "$(count_of page-faults)" 1 100000
}

test_options_that_symbols_cannot_serve() {
    need_traps
    for option in --system-wide --regions; do
        run 125 pfcount "$option" -e mem:step:x calls plain 1
        expect_match err 'mem:SYMBOL cannot be used with'
    done
}

run_tests "$@"
