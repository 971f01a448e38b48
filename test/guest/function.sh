#!/bin/bash
# --function on arm64, with a PMU. countdown runs 3,001 instructions.
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

# expect_counts 'COUNT...' ARGUMENT...: every row is exact.
expect_counts() {
    run 0 pfcount "${@:2}"
    expect_equal "$(awk '{ print $1 }' out | xargs)" "$1"
    expect_no_match out '#'
}

test_instructions_are_exact() {
    expect_counts '3001 1' -e instructions --function countdown calls countdown 1
    expect_counts '300100 300100 100' -e '{instructions,r8}' --function countdown calls countdown 100
}

test_multiplexed_events_are_scaled() {
    run 0 pfcount --format json -e r8,r8,r8,r8,r8,r8,r8,r8 --function countdown calls long-countdown
    expect_json '.results[:8] | all(.quality == "scaled" and (.value / 300000001 - 1 | fabs) < 0.005)'
}

test_page_faults_as_an_ordinary_user() {
    set_paranoid 2
    run 0 as_user pfcount -e page-faults --function work calls pages 4
    expect_between "$(count_of page-faults)" 4000 4005
}

test_denied_without_a_stand_in() {
    run 125 as_user pfcount -e page-faults --function work calls pages
    expect_match err paranoid
}

test_ways_of_calling() {
    expect_counts '120 40' -e mem:step:x --function three calls threads 10
    expect_counts '120 40' -e mem:step:x --function three -c 'calls forks 10'
    expect_counts '62 2' -e mem:step:x --function tree calls recursion 4
    expect_counts '9 1' -e mem:step:x --function ping calls recursion 4
    expect_counts '15 5' -e mem:step:x --function tail calls tail 5
    expect_counts '7 1' -e mem:step:x --function split calls split
    expect_counts '10 5' -e mem:step:x --function library_work calls library 5
    expect_counts '10 5' -e mem:step:x --function plugin_work calls plugin 5
}

test_longjmp_is_partial() {
    run 0 pfcount --format json -e instructions --function leap calls longjmp
    expect_json '.results[0].quality == "partial" and .results[1].value == 2'
}

test_signals() {
    expect_counts '5 5' -e mem:step:x --function noisy calls signals
    expect_counts '2 1' -e mem:step:x --function doze calls stop
    for scenario in storm alarms; do
        run 0 pfcount -e page-faults --function three calls $scenario 500
        expect_equal "$(count_of calls)" 500
        expect_no_match out '#'
    done
}

test_triggers_and_symbols() {
    expect_counts '15 5' -e mem:step:x --trigger-code-start-address begin \
        --trigger-code-stop-address finish --trigger-code-repeat calls phases 5
    expect_counts '260 20' -e mem:step:x,mem:tally:w calls threads 5
}

test_data_triggers() {
    expect_counts '52 5' -e mem:step:x --trigger-data-start-address flags \
        --trigger-data-stop-address tally --trigger-data-repeat calls plain 5
}

test_several_functions() {
    run 0 pfcount -e instructions,mem:step:x --function countdown --function run_countdown calls countdown 4
    expect_equal "$(awk '/# countdown$/ { print $1 }' out | xargs)" '12004 0 4'
    run 0 pfcount --simulate -e mem:step:x --function three --function tail calls tail 5
    expect_equal "$(awk '{ print $1 }' out | xargs)" '15 5 15 5'
}

test_symbol_adds_no_instruction_to_the_others() {
    expect_counts '200004 1' -e instructions,mem:_start:x loop-100000
}

test_sigkill_leaves_the_program_running() {
    for _ in 1 2 3 4 5; do
        pfcount -e instructions --function three calls until-told &
        wait_until test -e started
        kill -KILL $!
        touch stop
        wait_until test -e finished
        rm started stop finished
    done
}

run_guest_tests --workloads 'calls libcalls.so calls-plugin.so loop-100000' -- "$@"
