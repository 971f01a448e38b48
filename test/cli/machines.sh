#!/bin/bash
# The real drivers' rules, on the synthetic machines of test/fake/machines.sh.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

# on_each_machine FUNCTION: gives it a task's instructions, and those of all CPUs.
on_each_machine() {
    local machine task cpus
    for machine in 'sapphire_rapids 2000 16000' 'alder_lake 1460 2200' 'zen4 2000 16000' \
        'graviton 2000 8000' 'm1 1460 2200'; do
        read -r machine task cpus <<<"$machine"
        echo "on $machine"
        "${machine}_sysroot"
        "$1" "$task" "$cpus"
    done
}

main_scenarios() {
    expect_rows "instructions=$1" -e instructions true
    expect_rows "instructions=$1" -r 3 -e instructions true
    expect_rows "instructions=$2" -a --aggregate-results -e instructions true
    expect_rows "instructions=$1 branches=$(($1 * 5 / 2)) each=2.5" \
        -e '{instructions,branches}' -m each=branches/instructions true
    cp out saved.json
    expect_rows "$(rows_in saved.json)" --report saved.json
    run 0 pfcount-fake -e instructions --baseline saved.json --max-increase 0 true
    run 0 pfcount-fake --format json true
    expect_json '[.results[].event] | contains(["cycles", "instructions", "branches", "ipc"])'
}

test_the_main_scenarios_on_each_machine() {
    need_perf_event
    on_each_machine main_scenarios
}

more_events_than_counters() {
    local split events
    events=$(printf 'branches,%.0s' {1..11})branches
    for split in time:scaled runs:exact; do
        run 0 pfcount-fake --format json --split "${split%:*}" -e "$events" true
        expect_json "all(.results[]; .quality == \"${split#*:}\" and
            (.value / $1 - 2.5 | fabs) < 0.25) and (.results | length) == 12"
    done
}

test_more_events_than_counters_on_each_machine() {
    on_each_machine more_events_than_counters
}

# The counts depend on the time, but their ratio does not.
while_time_flows() {
    local way
    for way in '--print-interval 20 sleep 0.05' "-p $$ -t 0.05" \
        "-p $$ -t 0.05 --print-interval 20" '-a --print-interval 20 sleep 0.05'; do
        # shellcheck disable=SC2086
        FAKE_FLOWING=yes run 0 pfcount-fake --format json -m each=branches/instructions $way
        expect_json '[.results[] | select(.metric)] | length > 0 and
            all(.quality == "exact" and (.value - 2.5 | fabs) < 0.1)'
        expect_no_match err watchdog
    done
}

test_attaching_and_intervals_on_each_machine() {
    on_each_machine while_time_flows
}

test_a_top_down_event_gets_its_leader() {
    local events
    sapphire_rapids_sysroot
    expect_rows 'slots=1000000 topdown-retiring=250000' -e '{slots,topdown-retiring}' true
    expect_rows 'topdown-retiring=250000 slots=1000000' -e '{topdown-retiring,slots}' true
    expect_rows 'topdown-retiring=250000 topdown-fe-bound=200000' \
        -e topdown-retiring,topdown-fe-bound true
    for events in r8000 cpu/event=0,umask=0x80/; do
        expect_rows "$events=250000" -e "$events" true
    done
}

test_any_thread_needs_paranoid_0() {
    sapphire_rapids_sysroot
    expect_refusal 'paranoid=0' -e cpu/event=0x3c,any=1/
    expect_no_match err SELinux
    put proc/sys/kernel/perf_event_paranoid 0
    expect_rows cpu/event=0x3c,any=1/=61000 -e cpu/event=0x3c,any=1/ true
}

test_an_unknown_cpu_is_named_with_the_remedy() {
    [ "$(uname -m)" = x86_64 ] || skip "libpfm4 has x86's names only there"
    zen4_sysroot 26 2
    LIBPFM_FORCE_PMU=none expect_refusal 'AuthenticAMD-26-2-1.*--import-tables' -e retired_uops
    expect_no_match err 'amd64_k7|not of this CPU'
}

test_an_arm_event_that_sysfs_does_not_list_gets_no_value() {
    graviton_sysroot
    expect_refusal 'does not have the event' -e r16
    expect_rows 'r16=null:unsupported r8=9000 r50=81000' --skip-missing -e r16,r8,r50 true
}

test_a_generic_event_is_summed_over_hybrid_cores_without_scaling() {
    alder_lake_sysroot
    expect_rows 'cycles=730 instructions=1460 branches=3650' \
        -e 'cycles,{instructions,branches}' true
    expect_rows 'CPU0:cycles=1000 CPU1:cycles=100' -a -e cycles true
}

test_an_event_of_one_kind_of_core_is_not_scaled_to_the_other() {
    local small=cpu_atom/event=1/
    alder_lake_sysroot
    expect_rows "$small=60" -e $small true
    expect_rows "$small=60 cpu_atom/event=2/=90" -e "{$small,cpu_atom/event=2/}" true
    expect_rows "$small=60 cycles=730 twice=790" -m "twice={$small}+cycles" true
    expect_rows "$small=60 cycles=730" -e "{$small,cycles}" true
    expect_rows 'cpu_core/instructions/=135100 cpu_atom/branches/=150' \
        -e cpu_core/instructions/,cpu_atom/branches/ true
}

test_nor_is_it_under_tracing() {
    need_perf_event
    alder_lake_sysroot
    FAKE_FLOWING=yes run 0 pfcount-fake --format json --function main -e cpu_atom/event=1/ \
        -e cpu_core/event=1/ pages 1
    expect_json '.results[0:2] | all(.quality == "exact") and
        (.[0].value / .[1].value - 60 / 1400 | fabs) < 0.005'
}

test_an_event_that_small_cores_lack_counts_where_the_task_stays_off_them() {
    local event=L1-dcache-load-misses
    alder_lake_sysroot 100
    expect_rows $event=1000 -e $event true
    alder_lake_sysroot
    expect_rows $event=700:partial -e $event true
    expect_rows cpu_core/$event/=700 -e cpu_core/$event/ true
    expect_rows "CPU0:$event=1000 CPU1:$event=null:unsupported" -a -e $event true
}

test_an_event_is_refused_on_the_other_kinds_cpus_and_in_its_group() {
    alder_lake_sysroot
    expect_refusal 'cpu_atom counts only for CPUs 1' --cpu-list 0 -e cpu_atom/event=1/
    expect_refusal 'kinds? of core' -e '{cpu_atom/event=1/,cpu_core/event=1/}'
}

test_big_and_little_cores_with_old_and_new_kernels() {
    local driver
    for driver in arm old-arm; do
        big_little_sysroot $driver
        expect_rows 'instructions=6570 r8=6570' -e instructions,r8 true
        expect_rows r50=59130:approximate -e r50 true
        expect_rows armv8_cortex_a55/r50/=2430 -e armv8_cortex_a55/r50/ true
    done
}

test_a_pmu_that_can_leave_nothing_out_says_so() {
    start_sysroot 2
    put_core cpu 4 riscv 4
    expect_rows instructions=2000 -e instructions true
    expect_json '.results[0].levels == "ukh"'
    expect_match err 'counts at every level'
    expect_refusal 'cannot tell levels apart' -e instructions:u
    m1_sysroot
    expect_rows instructions:u=1460 -e instructions:u true
    expect_json '.results[0].levels == "u"'
}

# A box on CPU N counts N + 1 thousand.
test_a_cpu_list_takes_the_caches_and_cores_that_it_touches() {
    zen4_sysroot
    expect_rows CPU2:amd_l3/event=0/=3000 --cpu-list 3 -e amd_l3/event=0/ true
    expect_rows 'CPU0:amd_l3/event=0/=1000 CPU6:amd_l3/event=0/=7000' --cpu-list 0,1,7 \
        -e amd_l3/event=0/ true
    sapphire_rapids_sysroot
    expect_rows CPU4:cstate_pkg/event=0/=5000 --cpu-list 5-7 -e cstate_pkg/event=0/ true
    expect_rows 'CPU2:cstate_core/event=0/=3000 CPU4:cstate_core/event=0/=5000' --cpu-list 3,5 \
        -e cstate_core/event=0/ true
}

test_boxes_of_one_socket_are_spread_apart_from_the_others() {
    zen4_sysroot
    expect_rows 'CPU0:amd_umc/event=0/=2000 CPU4:amd_umc/event=0/=10000' -a -e amd_umc/event=0/ true
    expect_rows amd_umc/event=0/=12000 -e amd_umc/event=0/ true
    expect_json '.results[0].spread // 0 | . == 0'
}

test_a_gauge_is_read_and_not_subtracted() {
    sapphire_rapids_sysroot
    FAKE_FLOWING=yes run 0 pfcount-fake --format json --print-interval 20 -e occupancy/lines/ \
        sleep 0.07
    expect_json '.results | length > 2 and all(.value == 7000)'
}

test_a_bare_name_in_two_pmus_is_ambiguous() {
    sapphire_rapids_sysroot
    expect_refusal 'cstate_core/c6-residency/, cstate_pkg/c6-residency/' -e c6-residency
    expect_rows c2-residency=6000 -e c2-residency true
}

test_s390_names_are_in_upper_case() {
    start_sysroot 2
    put_core cpum_cf 4 riscv 4
    put_files cpum_cf format/event=config:0-63 events/L1D_DIR_WRITES=event=0x0004
    expect_rows 'L1D_DIR_WRITES=5000 cpum_cf/l1d_dir_writes/=5000' \
        -e L1D_DIR_WRITES,cpum_cf/l1d_dir_writes/ true
}

test_each_open_term_is_required() {
    graviton_sysroot
    expect_refusal 'wp_val and wp_mask need a value' -e arm_cmn/watchpoint_up/
    expect_refusal 'wp_val needs a value' -e arm_cmn/watchpoint_up,wp_mask=1/
    run 0 pfcount-fake -i arm_cmn/watchpoint_up,wp_mask=2,wp_val=1/
    expect_match out 'config1=0x1 config2=0x2'
}

test_energy_has_its_unit_by_either_name() {
    [ "$(uname -m)" = x86_64 ] || skip "libpfm4 has x86's names only there"
    sapphire_rapids_sysroot
    set_rates 24 2=$((1 << 32))
    LIBPFM_FORCE_PMU=amd64_rapl expect_rows 'RAPL_ENERGY_PKG=2 energy-pkg=2' \
        -e RAPL_ENERGY_PKG,energy-pkg true
    expect_json 'all(.results[]; .unit == "Joules")'
}

test_the_list_marks_what_cannot_be_counted() {
    graviton_sysroot
    use_tables
    run 0 pfcount-fake -l
    expect_match out '^INST_RETIRED$'
    expect_match out '^L2D_CACHE # cannot be counted here$'
    start_sysroot 2
    run 0 no-perf 2 pfcount -l '^cycles$'
    expect_equal "$(cat out)" 'cycles # cannot be counted here'
}

test_the_self_test_finds_a_pmu_that_counts_wrongly() {
    need_perf_event
    sapphire_rapids_sysroot
    run 1 pfcount-fake --self-test --format json
    expect_json '[.checks[] | {(.name): .verdict}] | add | .instructions == "wrong" and
        ."page-faults" == "right" and ."top-down" == "right"'
    set_rates 4 0x8300=900000
    run 1 pfcount-fake --self-test
    expect_match out '^wrong +top-down.*145'
}

test_the_self_test_says_what_it_could_not_try() {
    need_perf_event
    need_no_pmu
    run 0 pfcount --self-test
    expect_match out '^right +page-faults'
    expect_match out '^not-tried instructions.*no PMU'
}

run_tests "$@"
