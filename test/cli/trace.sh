#!/bin/bash
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

TRACE=$FIXTURES/psim-clear.trace

# Counted from psim-clear.s: 4 instructions, ten rounds of 11, and 3 more.
expect_sample_counts() {
    expect_equal "$(cut -d '#' -f 1 out | xargs)" "117 instructions 10 branches 30 loads 40 stores \
110 memory-accesses 20 fpu-instructions 20 fp-loads-stores 20 multiple-string 10 cache-ops \
117 INSTRUCTIONS_COMPLETED 70 LOADS_STORES_COMPLETED 20 FPU_INSTR_COMPLETED"
}

test_the_sample_is_counted() {
    run 0 pfcount --trace "$TRACE"
    expect_sample_counts
    expect_equal "$(cat err)" ''
    run 0 pfcount --trace - --format json -e Loads -m 'share=stores/instructions' <"$TRACE"
    expect_json '.source == "trace" and all(.results[]; .quality == "simulated")'
    expect_json '[.results[] | select(.hidden | not) | .event] ==
        ["Loads", "stores", "instructions", "share"]'
}

test_the_programs_output_may_be_mixed_in() {
    sed -e 's/$/ \r/' -e '3s/^/no newline: /' -e '7s/^/42/' -e '5i Load semantics: a semantics b' \
        -e '9i x: load the file' -e '$s/Call \r$//' "$TRACE" >trace
    run 0 pfcount --trace trace
    expect_sample_counts
    expect_match err "took 2 lines of trace for the program's own output"
}

test_carriage_returns_end_lines() {
    tr '\n' '\r' <"$TRACE" >trace
    run 0 pfcount --trace trace
    expect_sample_counts
}

test_events_that_were_not_traced_are_not_zero() {
    grep -v cia= "$TRACE" >semantics
    run 0 pfcount --trace semantics
    expect_equal "$(count_of loads)" 30
    expect_no_match out '[0-9] memory-accesses'
    run 125 pfcount --trace semantics -e memory-accesses
    expect_match out '^n/a memory-accesses.*-t load-store'
    grep cia= "$TRACE" >accesses
    run 125 pfcount --trace accesses -e memory-accesses,loads
    expect_equal "$(count_of memory-accesses) $(count_of loads)" '110 n/a'
}

test_what_a_trace_cannot_give_is_refused() {
    run 125 pfcount --trace "$TRACE" -e cycles
    expect_match err 'a trace has no event cycles'
    run 0 pfcount --trace "$TRACE" -e cycles,loads --skip-missing
    expect_equal "$(count_of cycles) $(count_of loads)" 'n/a 30'
    run 125 pfcount --trace "$TRACE" --pmu power7
    expect_match err 'events of ppc750'
    run 125 pfcount --trace "$FIXTURES/psim-clear.s"
    expect_match err 'no line of a simulator trace'
}

test_memory_is_constant_and_limits_hold() {
    need_plain_build "the sanitizers need more address space"
    yes "$(cat "$TRACE")" | head -n $((227 * 5000)) |
        (ulimit -v 30000 && run 0 pfcount --trace - -e instructions)
    expect_equal "$(count_of instructions)" $((117 * 5000))
    (ulimit -v 30000 && run 125 pfcount --trace /dev/zero)
    expect_match err 'line 1 is longer than the limit'
}

run_tests "$@"
