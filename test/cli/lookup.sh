#!/bin/bash
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

need_x86_tables() {
    [ "$(uname -m)" = x86_64 ] || skip "libpfm4 has the x86 tables only in its builds for x86"
}

# field LABEL: the values of the lines with that label, joined by "|".
field() {
    sed -n "s/^$1 *: //p" out | paste -sd '|'
}

# A host with one sysfs PMU, and none that libpfm4 knows.
use_synthetic_host() {
    local device=root/sys/bus/event_source/devices/meter
    mkdir -p $device/{events,format}
    echo 4000 >$device/type
    echo config:0-7 >$device/format/event
    echo event=2 >$device/events/energy
    echo 0.5 >$device/events/energy.scale
    printf 'J\xff\n' >$device/events/energy.unit
    export PFCOUNT_SYSROOT=$PWD/root LIBPFM_FORCE_PMU=none
}

test_instr_completed_is_explained_on_any_host() {
    run 0 pfcount -iinstr_completed
    expect_equal "$(cut -c1-11 out | uniq | head -n 6 | paste -sd '|')" \
        'Name     : |PMU      : |Code     : |Counters : |Desc     : |Umask    : '
    expect_match out '^PMU      : netburst_p$'
    expect_match out '^Code     : 0x7$'
    expect_match out '^Counters : \[ 6 7 8 15 16 17 \]$'
    expect_match out '^Umask    : 0x01 : \[NBOGUS\] : '
    expect_match out '^Umask    : 0x02 : \[BOGUS\] : '
    expect_match out '^Note     : .*models 3, 4 and 6'
}

test_an_only_unit_mask_needs_no_naming() {
    run 0 pfcount --pmu netburst -i global_power_events
    expect_equal "$(field Code) $(field Counters)" '0x13 [ 0 1 9 10 ]'
    expect_equal "$(field Encoding)" 'config=0x300002050003d000 config1=0x0'
}

test_replay_events_are_tagged() {
    run 0 pfcount --pmu netburst -i replay_event:NBOGUS:L1_LD_MISS
    expect_match out 'config=0x4a0002050003b001 '
    run 0 pfcount --pmu netburst -i replay_event:NBOGUS:L2_LD_MISS
    expect_match out 'config=0x4a0002050003b002 '
}

test_code_zero_is_found_by_name_and_by_code() {
    run 0 pfcount --pmu itanium2 -i BACK_END_BUBBLE
    expect_equal "$(field Code) $(grep -c ^Umask out) $(field Encoding)" '0x0 3 '
    run 0 pfcount --pmu itanium2 -i 0
    expect_equal "$(field Name)" BACK_END_BUBBLE
    run 0 pfcount --pmu itanium2 -i BACK_END_BUBBLE_ALL
    expect_equal "$(field Encoding)" 'config=0x0 config1=0x0'
    run 0 pfcount -i ppc750::0xb
    expect_equal "$(field Counters)" '[ 1 ]|[ 2 ]|[ 3 ]'
    run 1 pfcount --pmu ppc750 -i 99
}

test_the_plan_gives_each_stall_event_a_counter() {
    run 0 pfcount --pmu itanium2 --check-events-only -e BACK_END_BUBBLE_ALL,BE_EXE_BUBBLE_ALL
    expect_match out 'BACK_END_BUBBLE_ALL.*\b4\b|\b4\b.*BACK_END_BUBBLE_ALL'
    expect_match out 'BE_EXE_BUBBLE_ALL.*\b5\b|\b5\b.*BE_EXE_BUBBLE_ALL'
}

test_opcodes_are_taken_as_intel_writes_them() {
    need_x86_tables
    run 0 pfcount --pmu snbep -i TOR_INSERTS.OPCODE:opc=0x194
    expect_equal "$(field Encoding) $(field Counters)" 'config=0x135 config1=0xca000000 [ 0 1 ]'
    run 0 pfcount --pmu snbep -i TOR_INSERTS.OPCODE:opc=0x19c
    expect_equal "$(field Encoding)" 'config=0x135 config1=0xce000000'
    run 0 pfcount --pmu snbep -i TOR_INSERTS.OPCODE
    expect_equal "$(field Encoding)" ''
}

test_without_a_pmu_the_status_says_why() {
    need_no_pmu
    need_perf_event
    run 0 pfcount -i instructions
    expect_match out '^Status   : cannot be counted here: .*PMU'
}

test_the_status_comes_from_opening_the_event() {
    need_perf_event
    run 0 pfcount -i FAULTS
    expect_equal "$(field Name): $(field Status)" 'page-faults: can be counted here'
    run 0 pfcount -i mem:0x1000:w
    expect_equal "$(field Status)" 'can be counted here'
    run 0 pfcount -i mem:main:x
    expect_match out '^Status   : not tried'
    use_synthetic_host
    run 0 pfcount -i meter/event=3/
    expect_match out '^Status   : cannot be counted here'
}

test_an_event_without_its_unit_mask_is_tried_with_the_first() {
    need_x86_tables
    need_no_pmu
    need_perf_event
    LIBPFM_FORCE_PMU=skl run 0 pfcount -i MEM_LOAD_RETIRED
    expect_equal "$(field Encoding)" ''
    expect_match out '^Note     : MEM_LOAD_RETIRED needs a unit mask'
    expect_match out '^Status   : cannot be counted here: .*no PMU'
}

test_another_cpus_event_is_explained_but_never_counted() {
    run 0 pfcount -i BE_EXE_BUBBLE_GRGR
    expect_equal "$(field Status)" 'cannot be counted here: it is an event of itanium2, not of this CPU'
    run 125 pfcount -e BACK_END_BUBBLE_ALL touch x
    expect_match err itanium2
    run 125 pfcount -e itanium2::CPU_CYCLES touch x
    run 125 pfcount --pmu itanium2 -e r12 touch x
    [ ! -e x ] || fail "the command ran"
    run 1 pfcount --pmu ppc750 -i PM_CYC
    expect_match err 'power7.*not of ppc750'
}

test_a_generic_name_shows_the_models_event() {
    run 0 pfcount --pmu itanium2 -i cycles
    expect_equal "$(field Name) $(field Code)" 'CPU_CYCLES 0x12'
    run 0 pfcount --pmu power7 -i r1e
    expect_match out 'Status .*event of power7'
}

test_an_exact_name_wins_over_a_regex() {
    run 0 pfcount --pmu power7 -i pm_data_from_l2
    expect_equal "$(field Name)" PM_DATA_FROM_L2
    run 0 pfcount --pmu itanium2 -i '^l[23]_mis'
    expect_equal "$(field Name)" 'L2_MISSES|L3_MISSES'
    run 0 pfcount --pmu itanium2 -i 'bubble$:BANK_SWITCH'
    expect_equal "$(field Name)" 'BE_RSE_BUBBLE|BE_EXE_BUBBLE'
}

test_no_match_is_1_and_bad_input_is_125() {
    run 1 pfcount -i instrucions
    expect_match err 'did you mean instructions'
    run 1 pfcount -lzzzzzz
    run 125 pfcount --pmu itanium2 -i BACK_END_BUBBLE:NONE
    expect_match err 'ALL, FE, L1D_FPU_RSE'
    run 125 pfcount -i cycles:zz
    run 125 pfcount '-l['
    run 125 pfcount --pmu nonesuch -I
    run 125 pfcount -i nonesuch::x
    run 125 pfcount --format csv -l
    run 125 pfcount -i "$(printf 'a%.0s' {1..1025})"
}

test_lists_take_a_regex() {
    run 0 pfcount '-l^m..or-FAULTS'
    expect_equal "$(paste -sd ' ' out)" 'minor-faults major-faults'
    run 0 pfcount --pmu ppc750 '-lhold\|^cpu'
    expect_equal "$(paste -sd ' ' out)" 'HOLD CPU_CYCLES'
    run 0 pfcount --pmu itanium2 '-L^be_flush|^cpu'
    expect_equal "$(paste -sd ' ' out)" \
        'BE_FLUSH_BUBBLE:ALL BE_FLUSH_BUBBLE:BRU BE_FLUSH_BUBBLE:XPN CPU_CYCLES'
    run 0 pfcount -l^BE_RSE
    expect_equal "$(cat out)" itanium2::BE_RSE_BUBBLE
}

test_every_listed_name_can_be_looked_up() {
    local name
    use_synthetic_host
    run 0 pfcount -l
    expect_match out '^meter/energy/( #|$)'
    cut -d ' ' -f 1 out >names
    while read -r name; do
        run 0 pfcount -i "$name"
        expect_equal "$(field Name)" "$name"
    done <names
}

test_metrics_are_shown_with_their_formulas() {
    run 0 pfcount -l^ipc
    expect_equal "$(cat out)" 'ipc = instructions / cycles'
    run 0 pfcount -i stall-breakdown
    expect_equal "$(grep -c ^Formula out)" 5
    echo 'mine = cs / 2' >my.metrics
    run 0 pfcount --metric-file my.metrics --format json -i mine
    expect_json '.events == [] and .metrics[0].inputs == ["cs"]'
}

test_json_has_what_the_text_has() {
    run 0 pfcount --format json --pmu itanium2 -i BE_FLUSH_BUBBLE_XPN
    expect_json '.events[0] | .code == "0x4" and .counters == [4, 5, 6, 7]
        and .umasks[1].name == "BRU" and .encoding.config == "0x20400" and .status.countable == false'
    run 0 pfcount --format json --pmu itanium2 -L^back
    expect_json '.events[0].umasks | map(.code) == ["0x0", "0x1", "0x2"]'
    run 0 pfcount --format json -l
    expect_json 'any(.events[]; .name == "cycles") and any(.metrics[]; .name == "ipc")'
}

test_stray_bytes_stay_text() {
    use_synthetic_host
    run 0 pfcount --format json -i energy
    expect_json '.events[0] | .name == "meter/energy/" and .unit == "J\\xff"'
    run 0 pfcount -i $'mem:a\e[2J:x'
    expect_no_match out $'\e'
}

test_tracepoints_are_looked_up_and_only_the_first_is_opened() {
    need_tracefs
    run 0 with_tracefs pfcount -i sched:sched_switch
    expect_equal "$(field Status)" 'can be counted here'
    run 0 with_tracefs pfcount -i '^syscalls:sys_enter_'
    expect_equal "$(grep -c 'Status   : can be' out)" 1
    expect_between "$(grep -c 'Status   : not tried' out)" 100 1000
    run 0 with_tracefs pfcount -l^sched:sched_switch
}

test_without_tracefs_a_tracepoint_draws_the_remedy() {
    use_synthetic_host
    run 1 pfcount -i 'sched:*'
    expect_match err 'mount -t tracefs'
    run 1 pfcount -lsched:
    expect_match err 'mount -t tracefs'
}

test_an_ordinary_user_is_told_how_to_reach_tracefs() {
    is_root || skip "making a folder that this user cannot read needs root"
    mkdir -p root/sys/kernel/tracing/events
    as_user true
    chmod 700 root/sys/kernel/tracing
    PFCOUNT_SYSROOT=$PWD/root run 125 as_user pfcount -e sched:sched_switch true
    expect_match err 'may not read the tracepoints'
}

test_a_software_event_is_named_without_reading_anything() {
    need strace
    need_perf_event
    need_plain_build "LeakSanitizer does not run under strace"
    run 0 strace -o calls -e trace=%file pfcount -e page-faults,task-clock:u true
    expect_no_match calls 'event_source|tracing|cpuinfo'
}

test_libpfm4_reads_no_debugfs_and_leaks_no_variable() {
    need strace
    need_plain_build "LeakSanitizer does not run under strace"
    run 0 strace -o calls -e trace=%file pfcount -i perf::PERF_COUNT_SW_PAGE_FAULTS
    expect_no_match calls 'debug|/proc/mounts'
    need_perf_event
    run 0 pfcount -o counts -e perf::PERF_COUNT_SW_PAGE_FAULTS env
    expect_no_match out LIBPFM
}

test_the_host_is_described() {
    run 0 pfcount -I
    expect_equal "$(field Models)" 'itanium2 netburst netburst_p power7 ppc750 snbep'
    expect_match out "^Paranoid : $(cat /proc/sys/kernel/perf_event_paranoid)"
    has_pmu || expect_match out '^Hardware : cannot be counted here: '
    run 0 pfcount -I --pmu itanium2 --format json
    expect_json '.model.counter_bits == 47 and .pmus[0].counters == 4 and (.status | length) == 5'
}

test_the_hosts_model_comes_from_cpuinfo() {
    need_x86_tables
    use_synthetic_host
    mkdir root/proc
    printf 'vendor_id : GenuineIntel\ncpu family : 6\nmodel : 45\n' >root/proc/cpuinfo
    run 0 pfcount -I
    expect_match out '^Model    : snbep'
    expect_match out '^PMU      : snbep_unc_cbo : up to 8 boxes of 4 counters'
    run 0 pfcount -i TOR_INSERTS
    expect_match out '^Status .*no PMU named uncore_cbox'
}

run_tests "$@"
