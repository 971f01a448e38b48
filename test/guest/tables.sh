#!/bin/bash
# A guest with the MIDR of a Neoverse N2, and the synthetic tables.
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

use_tables() {
    export PFCOUNT_TABLES=$PWD/index
    run 0 pfcount --import-tables "$FIXTURES/tables"
}

test_the_midr_picks_the_table_and_its_name_counts_exactly() {
    use_tables
    run 0 pfcount -I --format json
    expect_json '.own_tables == ["neoverse-n2-v2"]'
    run 0 pfcount -e N2_FINISHED -m pace loop-100000
    expect_equal "$(count_of N2_FINISHED) $(count_of pace)" '200004 1'
    run 125 pfcount -e V1_FINISHED true
    expect_match err 'an event of neoverse-v1, not of this CPU'
}

test_an_event_that_the_pmu_lacks_gets_no_value() {
    use_tables
    run 125 pfcount -e L2D_CACHE true
    expect_match err 'does not have the event'
    run 0 pfcount --skip-missing --format json -e L2D_CACHE,r16,INST_RETIRED loop-100000
    expect_json '[.results[].value] == [null, null, 200004]'
}

test_no_top_down_share_is_made_up() {
    run 125 pfcount --topdown true
}

test_x86_is_looked_up_on_arm() {
    use_tables
    run 0 pfcount --pmu sapphirerapids -i FETCHES.REMOTE
    expect_match out 'config=0x12a config1=0x3fbfc00001'
}

test_the_self_test_passes() {
    run 0 pfcount --self-test --format json
    expect_json '[.checks[] | select(.verdict == "right") | .name] |
        contains(["instructions", "cycles", "group", "multiplexing"])'
}

run_guest_tests --cpu max,pauth=off,midr=0x410fd490 --workloads loop-100000 -- "$@"
