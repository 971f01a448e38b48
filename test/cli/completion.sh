#!/bin/bash
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# completions LINE: what bash would put in place of the text after the last space, colon or "=".
completions() (
    set +e
    # shellcheck source=completion/pfcount
    . "$SOURCE_DIR/completion/pfcount"
    COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDBREAKS=$' \t\n"\'><=;|&(:'
    _pfcount pfcount
    [ ${#COMPREPLY[@]} = 0 ] || printf '%s\n' "${COMPREPLY[@]}" | sort -u | paste -sd ' '
)

test_options() {
    expect_equal "$(completions 'pfcount --us-')" --us-counter-format
    expect_equal "$(completions 'pfcount -k --tra')" --trace
    expect_equal "$(completions "pfcount -c 'make all' --repe")" --repeat
}

test_values_of_options() {
    expect_equal "$(completions 'pfcount --format js')" 'json jsonl'
    expect_equal "$(completions 'pfcount --spl=b')" boxes
    expect_equal "$(completions 'pfcount --pmu ita')" itanium2
    expect_equal "$(completions 'pfcount --repeat ')" ''
}

test_events_in_a_list() {
    expect_equal "$(completions 'pfcount -e page-f')" page-faults
    expect_equal "$(completions 'pfcount -ke{cs,TASK-c')" '-ke{cs,task-clock'
    expect_equal "$(completions 'pfcount --events=cs,major')" cs,major-faults
    expect_equal "$(completions 'pfcount --pmu=ppc750 -e HO')" HOLD
    expect_equal "$(completions 'pfcount -e power7::PM_SUS')" PM_SUSPENDED
}

test_unit_masks() {
    expect_equal "$(completions 'pfcount --pmu itanium2 -e BACK_END_BUBBLE:')" 'ALL FE L1D_FPU_RSE'
    expect_equal "$(completions 'pfcount -i itanium2::be_flush_bubble:b')" BRU
}

test_metrics() {
    echo 'mine = cs / 2' >my.metrics
    expect_equal "$(completions 'pfcount -m ipc,stall-br')" ipc,stall-breakdown
    expect_equal "$(completions 'pfcount --metric-file my.metrics -m min')" mine
    expect_equal "$(completions 'pfcount -i cpus-u')" cpus-used
}

test_the_command_and_its_arguments() {
    expect_equal "$(completions 'pfcount -e cs -- loop-100000')" 'loop-100000 loop-1000000'
    expect_equal "$(completions 'pfcount ls --us-')" ''
}

run_tests "$@"
