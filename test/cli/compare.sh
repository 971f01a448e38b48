#!/bin/bash
# Repeats, comparisons, the gate, and reconciling one source with another.
# shellcheck source=test/cli/results_lib.sh
. "$(dirname "$0")/results_lib.sh"

# gate STATUS LIMIT...: holds new.json against base.json.
gate() {
    local status=$1
    shift
    run "$status" pfcount --format json --baseline base.json "${@/#/--max-increase=}" --report new.json
}

test_three_runs_give_their_mean() {
    need_breakpoints
    echo 1 >calls
    # shellcheck disable=SC2016 # The command's shell expands it.
    run 0 pfcount --format json -r 3 -e "$(calls_of hit1)" \
        -c 'read n <calls; echo $((n + 100)) >calls; hits forks 0 $((n + 100))'
    expect_json '.results[0] | [.value, .stddev, .min, .median, .max] == [201, 100, 101, 201, 301]'
    expect_json '.results[0].runs == [101, 201, 301]'
}

test_a_failed_second_run_stops_the_series() {
    need_perf_event
    # shellcheck disable=SC2016 # The command's shell expands it.
    run 7 pfcount --format json -r 5 -e page-faults -c 'echo >>log; [ $(wc -l <log) != 2 ] || exit 7'
    expect_equal "$(wc -l <log)" 2
    expect_json '.commands[0].exit_status == 7'
}

test_histograms_and_colour_are_for_a_terminal() {
    need script
    need_perf_event
    local line="pfcount -r 3 -e task-clock -c true -c 'sleep 0.01'"
    run 0 env -u NO_COLOR TERM=xterm script -qec "$line" /dev/null
    expect_match out $'task-clock # .*█'
    expect_match out $'\033\\[1mChange'
    run 0 env NO_COLOR=1 TERM=xterm script -qec "$line" /dev/null
    expect_no_match out $'\033\\[[0-9;]*m'
    run 0 sh -c "$line"
    expect_no_match out $'█|\033'
}

test_commands_are_compared_with_the_first() {
    need_breakpoints
    local commands=(-e "$(calls_of hit1)" -c 'hits forks 0 200' -c 'hits forks 0 250' -c 'hits forks 0 100')
    run 0 pfcount --format json "${commands[@]}"
    expect_json '.comparisons | map([.command, .baseline, .value, .change, .low, .high, .verdict]) ==
        [[1, 200, 250, 0.25, 0.25, 0.25, "higher"], [2, 200, 100, -0.5, -0.5, -0.5, "lower"]]'
    run 0 pfcount --format csv "${commands[@]}"
    expect_match out ',-0.5,-0.5,-0.5,lower'
    run 0 pfcount --max-increase 25 "${commands[@]}"
    run 124 pfcount --max-increase 24.9 "${commands[@]}"
    expect_match err 'of command 1 changed by \+25%, past the limit of 24.9%'
}

test_one_run_of_a_time_proves_nothing() {
    need_perf_event
    run 0 pfcount -e task-clock -c true -c 'seq 100000 >/dev/null'
    expect_match out 'needs -r +unknown'
    run 125 pfcount -e task-clock --max-increase 1 -c true -c true
    expect_match err 'more runs are needed'
}

test_one_run_of_an_estimate_or_a_noisy_metric_proves_nothing() {
    synthetic base.json instructions=100 cycles=100 branches=100
    synthetic new.json instructions=200 cycles=100 branches=200 -- '.results[2].quality = "scaled"'
    run 0 pfcount --format json -m ipc -m 'twice=2*instructions' --baseline base.json --report new.json
    expect_json '.comparisons | map(select(.low != null).event) == ["instructions", "twice"]'
}

test_simulated_gate_catches_two_percent() {
    need valgrind
    run 0 pfcount --simulate -e instructions --format json -o base.json loop-100000
    run 0 pfcount --simulate -e instructions --baseline base.json --max-increase 1 loop-100000
    run 124 pfcount --simulate -e instructions --baseline base.json --max-increase 1 loop-102000
    expect_match err 'instructions changed by \+2%, past the limit of 1%'
    expect_equal "$(count_of instructions)" 204004
}

test_gate_needs_the_whole_interval_above_the_limit() {
    # Each interval is the change, plus or minus 2.776 * sqrt(2 / 3) = 2.27%.
    synthetic base.json cycles=99,100,101
    synthetic new.json cycles=103,104,105
    gate 124 1.7
    expect_json '.comparisons[0].gate == "failed"'
    for limit in 1.8 6.2; do
        gate 0 $limit
        expect_json '.comparisons[0].gate == "undecided"'
        expect_match err 'cycles straddles the limit .* more runs are needed'
    done
    gate 0 6.3
    expect_json '.comparisons[0].gate == "passed" and .notes == []'
}

test_a_rise_of_exactly_the_limit_passes() {
    synthetic base.json instructions=1000
    synthetic new.json instructions=1003
    gate 0 0.3
    gate 124 0.2999
}

test_limits_by_name() {
    synthetic base.json instructions=100 faults=100 cycles=100
    synthetic new.json INSTRUCTIONS=105 page-faults=100 cycles=500
    gate 124 1
    expect_match err 'cycles varies from run to run'
    gate 0 instructions=10 1
    gate 0 faults=0
    gate 125 cycles=1
    gate 125 instrucions=1
    expect_match err 'names instrucions, which is not measured'
}

test_a_metric_is_gated_only_by_name() {
    synthetic base.json instructions=100 branches=50
    synthetic new.json instructions=100 branches=25
    local options=(-m stride=instructions/branches --baseline base.json)
    run 0 pfcount "${options[@]}" --max-increase 1 --report new.json
    run 124 pfcount "${options[@]}" --max-increase stride=99 --report new.json
}

test_a_metric_that_means_something_else_is_noted() {
    synthetic old.json loads=100
    synthetic new.json stores=100
    run 0 pfcount -m work=loads --format json -o base.json --report old.json
    run 0 pfcount -m work=stores --baseline base.json --report new.json
    expect_match err "the baseline's work is 'loads', not 'stores'"
}

test_a_rise_from_zero_fails() {
    synthetic base.json faults=0
    synthetic new.json faults=1
    gate 124 1000
    expect_match err 'faults rose from 0'
    mv out saved.json
    run 0 pfcount --report saved.json
    expect_match out 'higher +1000% failed'
}

test_gate_never_passes_for_want_of_a_value() {
    synthetic whole.json instructions=100 branches=100
    for filter in '.results[1].quality = "partial"' '.results[1].value = null' 'del(.results[1])' \
        '.results[1].place = "CPU0"'; do
        cp whole.json base.json
        jq "$filter" whole.json >new.json
        gate 125 1
        expect_match err branches
        mv new.json base.json
        cp whole.json new.json
        gate 125 1
        expect_match err branches
    done
    cp whole.json base.json
    jq '.commands[0].exit_status = 139' whole.json >new.json
    gate 125 1
    expect_match err 'ended with status 139'
}

test_gate_refuses_another_origin() {
    synthetic new.json instructions=100
    synthetic base.json instructions=100 -- '.source = "simulate"'
    gate 125 1
    expect_match err 'another source'
    synthetic base.json instructions=100 -- '.host.cpu = "other"'
    gate 125 1
    expect_match err 'another CPU model'
    gate 0
    expect_match err "the baseline's CPU is 'other'"
    synthetic base.json instructions=100 -- '.source = "replay" | .model = "power7"'
    synthetic new.json instructions=100 -- '.source = "replay" | .model = "ppc750"'
    gate 125 1
    expect_match err 'another CPU model'
    synthetic base.json instructions=100 -- '.source = "simulate" | .host.architecture = "aarch64"'
    synthetic new.json instructions=100 -- '.source = "simulate" | .host.architecture = "x86_64"'
    gate 125 1
    expect_match err 'another architecture'
}

test_a_useless_baseline_is_refused_before_the_command_starts() {
    need_perf_event
    run 0 pfcount -e page-faults --format json -o good.json true
    for filter in '.source = "trace"' '.host.cpu = "other"' '.results[0].event = "cs"' \
        '.commands += .commands' '.version = 9'; do
        jq "$filter" good.json >base.json
        run 125 pfcount -e page-faults --baseline base.json --max-increase 1 touch ran
    done
    run 125 pfcount -e page-faults --baseline good.json --max-increase cs=1 touch ran
    [ ! -e ran ] || fail "the command ran"
}

test_a_baseline_of_another_scope_is_noted() {
    need_perf_event
    run 0 pfcount -e page-faults --no-inherit --format json -o base.json true
    run 0 pfcount -e page-faults --baseline base.json true
    expect_match err "the baseline's scope is 'user level, first task only', not 'user level'"
}

# The trace has 30 loads, 40 stores, 110 accesses, 20 FPU instructions and 10 cache operations.
test_a_trace_is_reconciled_with_a_register_log() {
    printf '%s\n' LOADS_STORES_COMPLETED,FPU_INSTR_COMPLETED,CPU_CYCLES 0,0,0 80,20,500 >synthetic.csv
    run 0 pfcount --pmu ppc750 --replay synthetic.csv --format json -o hardware.json
    local trace=(--trace "$FIXTURES/psim-clear.trace")
    run 0 pfcount "${trace[@]}" --baseline hardware.json --format json
    expect_json '.gaps | map([.hardware, .simulated, .gap, .share, .unexplained]) ==
        [[80, 70, 10, 0.125, 0], [20, 20, 0, 0, 0]]'
    expect_json '[.gaps[0].candidates[].count] == [10, 40, null, null]'
    expect_match err 'CPU_CYCLES has no counterpart'
    run 0 pfcount "${trace[@]}" --baseline hardware.json
    expect_match out '80 .* 70 +10 +12.5% +0$'
    expect_match out '10 +would cover the gap +cache operations'
    run 0 pfcount "${trace[@]}" --baseline hardware.json --format markdown
    expect_match out '^\| 10 \| would cover the gap \| cache operations'

    run 0 pfcount "${trace[@]}" -e loads --format json -o trace.json
    run 0 pfcount --pmu ppc750 --replay synthetic.csv --baseline trace.json --format json -o both.json
    run 0 pfcount --report both.json
    expect_match out '80 .* 70 +10 +12.5% +0$'
}

test_what_no_candidate_covers_is_unexplained() {
    printf '%s\n' LOADS_STORES_COMPLETED 0 83 >synthetic.csv
    run 0 pfcount --pmu ppc750 --replay synthetic.csv --format json -o hardware.json
    run 0 pfcount --trace "$FIXTURES/psim-clear.trace" --baseline hardware.json
    expect_match out '83 .* 70 +13 +15.7% +3$'
    expect_match out '10 +would cover part'
}

test_a_candidate_may_lower_the_count() {
    printf '%s\n' INSTRUCTIONS_COMPLETED 0 107 >synthetic.csv
    run 0 pfcount --pmu ppc750 --replay synthetic.csv --format json -o hardware.json
    run 0 pfcount --trace "$FIXTURES/psim-clear.trace" --baseline hardware.json
    expect_match out '107 .* 117 +-10 +-9.3% +0$'
    expect_match out '-10 +would cover the gap +folded branches'
}

test_live_is_reconciled_with_simulated() {
    synthetic base.json INST_RETIRED:u=990,1010 branches:k=5
    synthetic new.json instructions=1100 branches=5 -- '.source = "simulate"'
    gate 0
    expect_json '.gaps | map([.gap, .share, .unexplained]) == [[-100, -0.1, -100]]'
    expect_json '.gaps[0].candidates | any(.cause | test("rep")) and any(.cause | test("varies"))'
    synthetic base.json cycles=5
    gate 125
    expect_match err 'no event of the live baseline corresponds'
}

run_tests "$@"
