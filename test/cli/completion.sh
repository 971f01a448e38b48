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

# shellcheck disable=SC2016 # Fish expands these.
in_fish() {
    HOME=$PWD fish -c 'source $argv[1]; complete -C $argv[2]' "$SOURCE_DIR/completion/pfcount.fish" \
        "$1" | cut -f1 | sort | xargs
}

test_fish() {
    need fish
    touch saved.json
    expect_equal "$(in_fish 'pfcount --us-')" --us-counter-format
    expect_equal "$(in_fish 'pfcount --format js')" 'json jsonl'
    expect_equal "$(in_fish 'pfcount -e cs,major')" cs,major-faults
    expect_equal "$(in_fish 'pfcount --baseline=sa')" --baseline=saved.json
    expect_equal "$(in_fish 'pfcount -e cs loop-100000')" 'loop-100000 loop-1000000'
}

# in_zsh LINE: the line after a tab, in an interactive shell on a terminal.
in_zsh() {
    # shellcheck disable=SC2016
    HOME=$PWD TERM=vt100 zsh -fc 'zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -u -D
            show() { print -r -- \$BUFFER >line; exit }; zle -N show; bindkey ^G show; echo re\"\"ady"
        zpty -r shell seen "*ready*"
        zpty -wn shell "$2"$'"'\\t\\a'"'
        zpty -r shell >/dev/null' zsh "$SOURCE_DIR/completion" "$1"
    xargs <line
}

test_zsh() {
    need zsh
    touch saved.json
    expect_equal "$(in_zsh 'pfcount --us-')" 'pfcount --us-counter-format'
    expect_equal "$(in_zsh 'pfcount --spl=b')" 'pfcount --spl=boxes'
    expect_equal "$(in_zsh 'pfcount -e cs,major')" 'pfcount -e cs,major-faults'
    expect_equal "$(in_zsh 'pfcount -e power7::PM_SUS')" 'pfcount -e power7::PM_SUSPENDED'
    expect_equal "$(in_zsh 'pfcount --baseline=sa')" 'pfcount --baseline=saved.json'
    expect_equal "$(in_zsh 'pfcount -e cs no-per')" 'pfcount -e cs no-perf'
}

run_tests "$@"
