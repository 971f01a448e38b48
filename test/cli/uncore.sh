#!/bin/bash
# Uncore boxes, against the synthetic Xeon of test/fake/machines.sh.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

WRITES=TOR_INSERTS.OPCODE:opc=0x194

test_each_split_has_a_plan_on_any_host() {
    local plan=(pfcount --pmu snbep --check-events-only -m PCIE_DATA_BYTES)
    run 0 "${plan[@]}"
    expect_match out '^Plan: 2 sets, 1 run'
    expect_match out 'Collision: .*one filter register'
    expect_match out 'Split by time'
    run 0 "${plan[@]}" --split runs
    expect_match out '^Plan: 2 sets, 2 runs'
    run 0 "${plan[@]}" --split boxes
    expect_match out 'opc=0x194 .*boxes \[ 0 2 4 6 \] of 8'
    expect_match out 'opc=0x19c .*boxes \[ 1 3 5 7 \] of 8'
}

test_each_split_recovers_a_uniform_total() {
    local boxes split
    for boxes in 8 6; do
        xeon_sysroot $boxes
        for split in time:scaled runs:exact boxes:extrapolated; do
            run 0 pfcount-fake --format json --split "${split%:*}" -m PCIE_DATA_BYTES true
            # A box of each socket together see 3 x (1 + 3) million inserts, of 64 bytes each.
            expect_json ".results[] | select(.event == \"PCIE_DATA_BYTES\") |
                .value == $boxes * 12e6 * 64 and .quality == \"${split#*:}\""
            expect_no_match err warning
        done
    done
}

test_a_workload_skewed_over_the_boxes_draws_a_warning() {
    xeon_sysroot 8
    FAKE_SKEW=yes run 0 pfcount-fake --split boxes -m PCIE_DATA_BYTES true
    expect_match err 'warning.*box'
}

test_an_event_without_a_filter_keeps_all_boxes() {
    xeon_sysroot 6
    run 0 pfcount-fake --format json --split boxes -e UNC_C_CLOCKTICKS -m PCIE_DATA_BYTES true
    expect_json '.results[0] | .value == 18e6 and .quality == "exact"'
}

test_more_filter_values_than_boxes_are_refused() {
    xeon_sysroot 2
    run 125 pfcount-fake --split boxes -e TOR_INSERTS.OPCODE:opc=0x182 -m PCIE_DATA_BYTES true
    expect_match err '3 sets, but there are only 2 boxes'
}

test_a_command_alone_implies_system_wide_and_says_so() {
    xeon_sysroot 8
    run 0 pfcount-fake -e $WRITES true
    expect_match out "^24000000 $WRITES # .*system-wide"
}

test_each_socket_is_counted_once() {
    xeon_sysroot 8
    run 0 pfcount-fake -a --format json -e $WRITES true
    expect_json '[.results[] | [.place, .value]] == [["CPU0", 8e6], ["CPU8", 16e6]]'
    run 0 pfcount-fake --cpu-list 9-11 --format json -e $WRITES true
    expect_json '[.results[] | [.place, .value]] == [["CPU8", 16e6]]'
    run 0 pfcount-fake -a --split runs --format json -m PCIE_DATA_BYTES true
    expect_json '[.results[] | select(.event == "PCIE_DATA_BYTES") | [.place, .value]] ==
        [["CPU0", 2048e6], ["CPU8", 4096e6]]'
}

test_scale_and_unit_come_from_sysfs() {
    xeon_sysroot 8
    run 0 pfcount-fake --format json -e uncore_cbox/lines/ true
    expect_json '.results[0] | .unit == "MiB" and .raw == 24e6 and .value == 1464.84375'
}

test_a_pattern_may_match_only_one_kind_of_box() {
    xeon_sysroot 8
    local devices=$PFCOUNT_SYSROOT/sys/bus/event_source/devices
    cp -r "$devices/uncore_cbox_0" "$devices/uncore_ubox"
    run 0 pfcount-fake --format json -e 'uncore_c*/lines/' true
    expect_json '.results[0].raw == 24e6'
    run 125 pfcount-fake -e 'uncore_*/lines/' true
    expect_match err 'uncore_cbox/lines/.*uncore_ubox/lines/'
}

test_a_group_cannot_mix_boxes_and_cores() {
    xeon_sysroot 8
    run 125 pfcount-fake -e "{$WRITES,cycles}" true
    expect_match err 'cycles is not counted in the same boxes'
}

run_tests "$@"
