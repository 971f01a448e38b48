#!/bin/bash
# Runs the examples of pfcount-guide(7) and of pfcount(1).
# shellcheck source=test/cli/function_lib.sh
. "$(dirname "$0")/function_lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

# examples PAGE SECTION
examples() {
    awk -v title=".SH $2" '/^\.SH/ { chosen = $0 == title } /^\.EE/ { inside = 0 }
        chosen && inside; /^\.EX/ { inside = 1 }' "$SOURCE_DIR/man/$1" |
        sed "s/\\\\-/-/g; s/\\\\(aq/'/g; s/\\\\(ha/^/g; s/\\\\&//g; s/\\\\e/\\\\/g"
}

# follow SECTION...: every command succeeds, and each line that the guide shows is printed.
follow() {
    local section line
    for section in DESCRIPTION "$@"; do examples pfcount-guide.7 "$section"; done | awk '
        goes_on || sub(/^\$ /, "") {
            print >"commands"
            in_file = /<<.END.$/ || (in_file && $0 != "END")
            goes_on = in_file || /(\\|\|\|)$/
            next
        }
        { sub(/ \.\.\.$/, ""); print >"shown" }'
    expect_between "$(wc -l <shown)" 2 100
    # shellcheck disable=SC2016
    run 0 bash -ec 'trap "kill \$(jobs -p) 2>/dev/null || true" EXIT; . ./commands'
    shape <out >printed
    while read -r line; do
        grep -qF -- "$line" printed || fail "the guide shows '$line', which is not printed"
    done < <(shape <shown)
}

# provide NAME PROGRAM
provide() {
    mkdir -p bin
    ln -s "$(command -v "$2")" "bin/$1"
    PATH=$PWD/bin:$PATH
}

test_gate_a_project_and_find_a_regression() {
    need gzip cc
    need_own_tool
    follow 'GATE A PROJECT IN CI' 'FIND A REGRESSION'
    expect_match summary.md compress
    expect_match junit.xml '<failure'
    expect_match out 'commit=4d5e6f'
}

test_find_a_bottleneck() {
    need gzip
    sapphire_rapids_sysroot
    provide pfcount pfcount-fake
    follow 'FIND A BOTTLENECK'
    expect_match out '^35.0 +tma_memory_bound .*<- bottleneck'
}

test_tune_a_parameter() {
    need gzip
    need_perf_event
    follow 'TUNE A PARAMETER'
}

test_measure_a_phase() {
    need gzip python3
    need_traps
    follow 'MEASURE A PHASE'
}

test_watch_a_server() {
    need redis-check-rdb redis-cli redis-benchmark
    need_traps
    provide redis-server redis-check-rdb
    follow 'WATCH A SERVER'
    expect_match out '^ *total .* 50\.0k$'
}

test_count_an_mpi_job() {
    need gzip mpirun
    need_perf_event
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 TMPDIR=$PWD \
        OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    follow 'COUNT AN MPI JOB'
}

test_the_examples_of_the_reference() {
    need gzip
    need_traps
    need_own_tool
    seq 20000 >numbers
    examples pfcount.1 EXAMPLES >commands
    expect_between "$(grep -c '^pfcount' commands)" 8 30
    run 0 bash -e commands
}

run_tests "$@"
