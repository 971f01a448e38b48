#!/bin/bash
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# replay STATUS OPTION...: over a synthetic log in which a is 6, b is 3 and zero is 0.
replay() {
    printf 'a,b,zero\n0,0,0\n6,3,0\n' >log
    run "$1" pfcount --counter-width 32 --replay log --format json "${@:2}"
}

# expect_values JSON-OBJECT: these rows have these values.
expect_values() {
    expect_json "(.results | map({(.event): .value}) | add) as \$rows
        | $1 | to_entries | all(.key as \$key | (\$rows | has(\$key)) and \$rows[\$key] == .value)"
}

test_formulas_are_given_on_the_command_line() {
    replay 0 -m 'ratio=a/b,none=a/zero' -m 'twice=2*ratio'
    expect_values '{ratio: 2, none: null, twice: 4}'
    replay 125 -m 'ratio=a//b'
    expect_match err "metric ratio: .* at '/b', column 3"
}

test_a_file_gives_all_its_metrics_unless_some_are_named() {
    printf 'sum = a + b\n\n[bytes]\nformula = sum * 64\nunit = bytes\n' >metrics
    replay 0 --metric-file metrics
    expect_values '{sum: 9, bytes: 576}'
    replay 0 --metric-file metrics -m bytes
    expect_json '[.results[] | [.event, .unit]] == [["a", null], ["b", null], ["bytes", "bytes"]]'
    printf 'sum = a + b\nbad = a +\n' >metrics
    replay 125 --metric-file metrics
    expect_match err 'metrics: line 2: metric bad: .* at the end'
    printf '\xff\xfea\0=\0' >metrics
    replay 125 --metric-file metrics
    expect_match err 'UTF-16'
}

test_the_stall_breakdown_gives_five_shares() {
    {
        echo BACK_END_BUBBLE.{ALL,FE} BE_{FLUSH,L1D_FPU,EXE,RSE}_BUBBLE_ALL
        echo 0 0 0 0 0 0
        echo 1000 50 100 250 400 200
    } >log
    run 0 pfcount --pmu itanium2 --replay log -m stall-breakdown --format json
    expect_values '{"stall-front-end": 0.05, "stall-flush": 0.1, "stall-l1d-fpu": 0.25,
        "stall-execute": 0.4, "stall-register-stack": 0.2}'
}

test_pcie_bytes_come_with_their_caveat() {
    printf '%s\n' TOR_INSERTS.OPCODE:opc=0x194,TOR_INSERTS.OPCODE:opc=0x19c 0,0 10,5 >log
    run 0 pfcount --pmu snbep --counter-width 44 --replay log -m PCIE_DATA_BYTES --format json
    expect_values '{PCIE_DATA_BYTES: 960}'
    expect_json '.notes | any(test("broken"))'
}

test_an_endless_file_is_refused() {
    need_plain_build "the sanitizers need more address space"
    (ulimit -v 30000 && replay 125 --metric-file /dev/zero)
    expect_match err 'larger than the limit'
}

run_tests "$@"
