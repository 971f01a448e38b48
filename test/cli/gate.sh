#!/bin/bash
# --max-increase passes only when like was measured against like, whole.
# shellcheck source=test/cli/results_lib.sh disable=SC2016
. "$(dirname "$0")/results_lib.sh"

HIT=$(calls_of hit0)

save() {
    need_breakpoints
    pfcount --format json -o base.json "$@" >out 2>err || true
    [ -s base.json ] || fail "no baseline was saved"
}

# gate STATUS ARGUMENT...
gate() {
    run "$1" pfcount --format json --baseline base.json --max-increase 5 "${@:2}"
}

# refused_ahead MESSAGE OPTION...: by the run and by its plan, before the command starts.
refused_ahead() {
    gate 125 --check-events-only "${@:2}" touch ran
    gate 125 "${@:2}" touch ran
    expect_match err "$1"
    [ ! -e ran ] || fail "the command ran"
}

test_a_run_that_timed_out_is_not_judged_and_is_no_baseline() {
    save -t 600 -e "$HIT" -c 'hits threads 0 100'
    gate 0 -t 600 -e "$HIT" -c 'hits threads 0 100'
    gate 125 -t 0.2 -e "$HIT" -c 'hits threads 0 10; exec sleep 60'
    expect_match err 'cut short by --session-timeout'
    expect_json '.comparisons == [] and [.endings[].end] == ["timed-out"]'
    mv out cut.json
    gate 125 --report cut.json
    mv cut.json base.json
    refused_ahead "baseline's command was cut short" -e "$HIT"
}

test_a_command_that_crashed_has_no_verdict_in_any_format() {
    local format crash='hits threads 0 10; kill -SEGV $$'
    save -e "$HIT" -c 'hits threads 0 100'
    ulimit -c 0
    for format in text csv jsonl markdown json; do
        gate 139 --format $format -e "$HIT" -c "$crash"
        expect_no_match out 'passed|lower|-90|-0\.9'
    done
    expect_json '.endings[0] | [.end, .signal, .status] == ["signalled", 11, 139]'
    mv out crashed.json
    gate 125 --report crashed.json
    gate 3 -e "$HIT" -c 'hits threads 0 10; exit 3'
    expect_json '.comparisons == []'
}

test_other_levels_are_refused_however_they_were_asked_for() {
    need_system_wide
    local spelling
    for spelling in '-u -k -e faults' '-e faults:uk' '-e {faults}:uk' '-e faults --priv-levels uk'; do
        # shellcheck disable=SC2086
        save $spelling true
        refused_ahead 'at user and kernel level, and this result at user level' -e faults
        gate 0 -e page-faults:ku --max-increase 50 true
    done
}

test_two_spellings_of_one_measure_are_compared() {
    save -e page-faults:u pages 1000
    gate 124 -e faults pages 2000
    gate 124 -e software/config=2,name=mine/ pages 2000
    save -e software/config=5,name=mine/ pages 1000
    refused_ahead 'minor-faults' -e software/config=2,name=mine/
}

test_another_scope_is_refused() {
    save --no-inherit -e "$HIT" hits threads 0 10
    refused_ahead 'first task only' -e "$HIT"
    save --trigger-start-delay 0.001 -e "$HIT" sleep 0.1
    refused_ahead 'after 0.001 s' -e "$HIT"
    save --function hit0 -e page-faults hits threads 0 10
    gate 125 --function hit1 -e page-faults hits threads 0 10
    expect_match err 'in function hit0'
    save --trigger-code-start-address hit0 -e page-faults hits threads 0 10
    gate 125 --trigger-code-start-address hit1 -e page-faults hits threads 0 10
    expect_match err 'from hit0'
}

test_a_function_that_is_no_longer_called_proves_nothing() {
    save --function hit0 -e mem:written:w hits threads 0 10
    gate 0 --function hit0 -e mem:written:w hits threads 0 10
    gate 125 --function hit0 -e mem:written:w hits threads 0 0
    expect_match err 'hit0 was never called'
}

test_several_commands_are_matched_by_line() {
    local small='hits threads 0 10' large='hits threads 0 90'
    save -e "$HIT" -c "$small" -c "$large"
    gate 0 -e "$HIT" -c "$large" -c "$small"
    expect_json "[.comparisons[] | .at.case, .baseline] == [\"$large\", 90, \"$small\", 10]"
    gate 125 -e "$HIT" -c "$small" -c 'hits forks 0 50'
    expect_match err "but not 'hits forks 0 50'"
    gate 124 -e "$HIT" -c 'hits forks 0 20' -c 'hits forks 0 90'
    expect_match err "held against '$small' by position"
}

test_one_command_may_differ_from_its_baselines_with_a_note() {
    save -e "$HIT" hits threads 0 10
    gate 0 -e "$HIT" hits forks 0 10
    expect_match err "the baseline's command is 'hits threads 0 10'"
}

test_a_failed_gate_keeps_its_baseline_and_its_result() {
    local options
    for options in '' '--print-interval 1'; do
        save -e "$HIT" hits threads 0 100
        for _ in first second; do
            # shellcheck disable=SC2086
            gate 124 -o base.json $options -e "$HIT" hits threads 0 200
        done
        expect_match err 'base.json.rejected'
        expect_json '.results[-1].value == 100' base.json
        expect_json '.results[-1].value == 200 and .comparisons[0].gate == "failed"' base.json.rejected
        # shellcheck disable=SC2086
        gate 0 -o base.json $options -e "$HIT" hits threads 0 90
        expect_json '.results[-1].value == 90' base.json
    done
    refused_ahead 'also an input' -o base.json --format text -e "$HIT"
}

test_a_cpu_without_a_name_is_known_by_its_numbers() {
    local cpu='.host = {cpu: null, cpu_vendor: "0x41", cpu_family: 8, cpu_model: '
    synthetic base.json instructions=5 -- "$cpu 3340}"
    synthetic same.json instructions=5 -- "$cpu 3340}"
    synthetic other.json instructions=5 -- "$cpu 3392}"
    gate 0 --report same.json
    gate 125 --report other.json
    expect_match err 'another CPU model.*3340.*3392'
}

test_one_run_of_a_time_is_unknown_in_every_format() {
    need_perf_event
    local format
    for format in text csv json jsonl markdown; do
        run 0 pfcount --format $format -e task-clock,software/config=1,name=default_time/ \
            -c true -c 'spin 30'
        expect_equal "$(grep -c unknown out)" 2
        expect_no_match out 'same|steady|higher'
    done
}

# The claim that one run will do is held against what ten runs give.
test_what_is_called_steady_repeats_and_what_is_not_does_not() {
    need_breakpoints
    run 0 pfcount --format json -r 10 -e "$HIT,faults,task-clock,cpu-clock,duration_time" \
        -c 'hits threads 4 25; pages 3000'
    expect_json '[.results[] | (.steady != null) == (.max - .min < 30)] | all'
    expect_json '[.results[].steady] == ["usually", "roughly", null, null, null]'
}

test_noisy_runs_show_no_clear_change_and_no_fall_past_everything() {
    synthetic base.json cycles=100,10,250
    synthetic now.json cycles=20,300,700
    run 0 pfcount --report now.json --baseline base.json
    expect_match out ' -[0-9]{1,2}\.[0-9]% to \+[0-9.]+% +no clear change$'
}

test_times_against_a_baseline_come_with_a_word_on_drift() {
    save -r 3 -e "task-clock,$HIT" hits threads 0 1
    run 0 pfcount -r 3 -e task-clock --baseline base.json hits threads 0 1
    expect_match err 'task-clock may have drifted.*-c OLD -c NEW.*--simulate'
    run 0 pfcount -r 3 -e "$HIT" --baseline base.json hits threads 0 1
    expect_no_match err drift
    run 0 pfcount -r 3 -e task-clock -c true -c true
    expect_no_match err drift
}

test_places_that_differ_in_case_are_two() {
    local places='.results[0].place = $a | .results[1].place = $b'
    synthetic base.json faults=100 faults=9000 -- '"read" as $a | "Read" as $b | '"$places"
    synthetic now.json faults=9000 faults=100 -- '"Read" as $a | "read" as $b | '"$places"
    gate 0 --report now.json
    expect_json '[.comparisons[].change] == [0, 0]'
}

test_tasks_are_compared_by_program() {
    save --per-task -e page-faults -c 'pages 1000; spin 1; true'
    gate 124 --per-task -e page-faults --max-increase 50 -c 'spin 1; pages 2000; true'
    expect_json '[.comparisons[] | select(.gate == "failed").at] == [{task: "pages"}]'
}

test_a_baseline_of_another_source_must_have_an_event_in_common() {
    need_own_tool
    save -e page-faults,mem:hit0:x hits threads 0 7
    run 125 pfcount --simulate -e instructions --baseline base.json touch ran
    [ ! -e ran ] || fail "the command ran"
    run 0 pfcount --simulate --format json -e mem:hit0:x --baseline base.json hits threads 0 7
    expect_json '.gaps | map([.hardware, .simulated]) == [[7, 7]]'
}

run_tests "$@"
