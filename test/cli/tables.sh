#!/bin/bash
# Importing the vendors' tables, and their events and metrics. The tables here are synthetic.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

# expect_encoding 'CONFIG CONFIG1' NAME [OPTION]...
expect_encoding() {
    run 0 pfcount-fake --format json -i "${@:2}"
    expect_equal "$(jq -r '.events[0].encoding | .config + " " + .config1' out)" "$1"
}

copy_tables() {
    cp -R "$FIXTURES/tables" "${1:-tables}"
    chmod -R u+w "${1:-tables}"
}

test_a_tree_or_its_tables_import_alike() {
    local path
    use_tables
    expect_match out '^Imported 8 CPUs, 30 events and 22 metrics, and 1 more'
    mkdir -p linux/tools/perf/pmu-events
    copy_tables linux/tools/perf/pmu-events/arch
    for path in linux linux/tools/perf/pmu-events/ linux/tools/perf/pmu-events/arch; do
        PFCOUNT_TABLES=other run 0 pfcount --import-tables $path
        cmp index/tables.index other/tables.index
    done
}

test_the_index_goes_to_the_users_data_folder() {
    unset PFCOUNT_TABLES XDG_DATA_HOME
    HOME=$PWD run 0 pfcount --import-tables "$FIXTURES/tables"
    [ -f .local/share/pfcount/tables.index ] || fail "no index under HOME"
    HOME=$PWD run 0 pfcount --pmu amdzen5 -i zen5_only
    XDG_DATA_HOME=$PWD/data run 0 pfcount --import-tables "$FIXTURES/tables"
    [ -f data/pfcount/tables.index ] || fail "no index under XDG_DATA_HOME"
}

test_the_systems_index_is_searched_too() {
    mkdir -p prefix/bin
    cp "$(command -v pfcount)" prefix/bin
    PFCOUNT_TABLES=prefix/share/pfcount run 0 pfcount --import-tables "$FIXTURES/tables"
    PFCOUNT_TABLES=nowhere run 0 prefix/bin/pfcount --pmu amdzen5 -i zen5_only
}

test_only_a_vendors_name_maps_the_index() {
    need strace
    need_perf_event
    need_plain_build "LeakSanitizer cannot run under strace"
    use_tables
    run 0 strace -o calls pfcount true
    expect_no_match calls tables.index
    run 0 strace -o calls pfcount --pmu amdzen5 -i zen5_only
    expect_match calls tables.index
}

# spoil FILE SED-SCRIPT PATTERN
spoil() {
    rm -rf tables
    copy_tables
    sed -i "$2" "tables/$1"
    run 125 pfcount --import-tables tables
    expect_match err "$3"
    cmp index/tables.index before
    expect_equal "$(ls index)" tables.index
}

test_a_bad_table_is_named_and_leaves_the_old_index() {
    local events=x86/sapphirerapids/events.json
    use_tables
    cp index/tables.index before
    spoil $events '3s/,/;/' 'events.json: line 3'
    spoil $events 's/"0xa4"/"a4?"/' 'MEMORY_BOUND_SLOTS: EventCode must be a number'
    spoil x86/sapphirerapids/metrics.json 's/ else / els /' 'per_thread: MetricExpr'
    spoil x86/mapfile.csv 's/(97/((97/' 'mapfile.csv: line 2.*not a regular expression'
    spoil x86/mapfile.csv '1!d' 'mapfile.csv has no line with a CPU'
    spoil x86/mapfile.csv '2s/[^,]*/"&"/g' 'mapfile.csv: line 2.*is not a row'
    spoil x86/mapfile.csv '2s/\(.*\),core/core,\1/' 'mapfile.csv: line 2.*is not a row'
    spoil arm64/common.json '/L2D_CACHE/d' 'no standard entry named L2D_CACHE'
    run 125 pfcount --import-tables index
    expect_match err 'has no tables'
}

test_a_damaged_or_foreign_index_is_named() {
    local damage
    use_tables
    cp index/tables.index whole
    for damage in 'head -c 2000:is damaged' 'head -c 0:not an index' 'tail -c +2:not an index' \
        'sed s/event=0x1a0/event=0x1a1/:is damaged' \
        'sed 2s/^\x00\x01/\x00\x02/:another version'; do
        ${damage%:*} <whole >index/tables.index
        run 125 pfcount --pmu amdzen4 -i wide_code.front
        expect_match err "tables.index, .*${damage#*:}"
        expect_match err 'import-tables'
        run 0 pfcount -e duration_time true
    done
}

test_the_keys_of_an_event_become_its_encoding() {
    local pmu
    use_tables
    sapphire_rapids_sysroot
    # On paper, and through the host's sysfs.
    for pmu in --pmu=GenuineIntel-6-8F-1 --pmu=sapphirerapids; do
        expect_encoding '0xc0 0x0' inst_retired.any $pmu
        expect_encoding '0x3000347 0x0' waits.near $pmu
        expect_encoding '0x840947 0x0' WAITS.FAR $pmu
        expect_encoding '0x12a 0x3fbfc00001' FETCHES.REMOTE $pmu
        expect_encoding '0x0 0x0' NOTHING.AT_ALL $pmu
        expect_encoding '0x5000347 0x0' WAITS:NEAR:c=5 $pmu
        expect_encoding '0x447 0x0' cpu/waits.near,umask=4,cmask=0/ $pmu
    done
    expect_encoding '0x1000001a0 0x0' wide_code.front --pmu amdzen4
    expect_encoding '0x8 0x0' N2_FINISHED --pmu neoverse-n2-v2
    expect_encoding '0x16 0x0' neoverse-v1::l2d_cache
}

# expect_table TABLE
expect_table() {
    run 0 pfcount-fake -I --format json
    expect_equal "$(jq -r '.own_tables | join(" ")' out)" "$1"
}

test_the_hosts_table_is_found_and_never_by_a_catch_all() {
    use_tables
    sapphire_rapids_sysroot
    expect_table sapphirerapids
    put_x86 GenuineIntel 6 0x55 4
    expect_table skylakex
    put_x86 GenuineIntel 6 0x55 7
    expect_table cascadelakex
    put_x86 AuthenticAMD 26 0x44
    expect_table amdzen5
    # Zen 6 and Zen 3.
    put_x86 AuthenticAMD 26 0x50
    expect_table ''
    expect_refusal 'AuthenticAMD-26-50-0\) is unknown.*--import-tables' -e zen5_only
    put_x86 AuthenticAMD 25 0x21
    expect_table ''
    graviton_sysroot
    expect_table neoverse-v1
}

test_another_cpus_event_is_never_opened() {
    use_tables
    zen4_sysroot
    expect_refusal 'an event of sapphirerapids, not of this CPU' -e WAITS.NEAR
    expect_refusal 'sapphirerapids' --pmu sapphirerapids -e WAITS.NEAR
}

test_each_kind_of_core_has_its_own_code() {
    use_tables
    alder_lake_sysroot
    # 70% of 210,000 and 30% of 20,900.
    expect_rows 'LOADS.MISSED=153270 BIG.ONLY=7000' -e LOADS.MISSED,BIG.ONLY true
    expect_metrics 'cpu_core/misses_twice/=294000 cpu_atom/misses_twice/=12540' \
        -m misses_twice true
    expect_refusal 'lost its unit mask' -e MASK.LOST
}

test_uncore_events_are_summed_over_their_boxes() {
    use_tables
    sapphire_rapids_sysroot
    # Two boxes on CPU 0 and on CPU 4 count 54,000 x (1 + 5) each.
    expect_rows "UNC_CHA_LINES.READ=$((648000 * 64))" -e UNC_CHA_LINES.READ true
    expect_metrics read_traffic=10368 -a --aggregate-results -m read_traffic true
    expect_json '.results[-1].unit == "kB"'
    zen4_sysroot
    expect_rows 'l3_lookups=80000 umc_reads=132000' -e l3_lookups,umc_reads true
    graviton_sysroot
    expect_rows mesh_misses=6000 -e mesh_misses true
    put_device arm_cmn_0/identifier 43c00
    expect_refusal 'unknown event' -e mesh_misses
}

test_a_metric_takes_only_the_branch_that_this_machine_needs() {
    use_tables
    sapphire_rapids_sysroot
    expect_metrics 'per_thread=96500 guarded=0 masked=74001' -m per_thread,guarded,masked true
    put sys/devices/system/cpu/smt/active 0
    expect_metrics per_thread=193000 -m per_thread true
    expect_metrics store_delay=912500:approximate -m store_delay true
    graviton_sysroot
    expect_metrics 'revised=800000 pace=0.09' -m revised,pace true
    put_arm 0 3 0x410fd400
    expect_metrics revised=0 -m revised true
}

test_a_group_of_metrics_has_units_and_thresholds() {
    use_tables
    sapphire_rapids_sysroot
    expect_metrics 'tma_backend_bound=45 tma_bad_speculation=10 tma_frontend_bound=20
        tma_retiring=25' -m topdownl1 true
    expect_json '[.results[-4:][] | [.unit, .over_threshold]] ==
        [["%", true], ["%", null], ["%", false], ["%", null]]'
    run 0 pfcount-fake --format json -m 'spare=100 - tma_retiring if tma_retiring < 50 else 0' true
    expect_json '.results[-1].value == 75'
}

test_a_metric_is_explained_and_listed() {
    use_tables
    run 0 pfcount --pmu sapphirerapids -i tma_memory_bound
    expect_match out 'tma_memory_bound > 0.3 & tma_backend_bound > 0.3'
    expect_match out 'topdown-mem-bound'
    run 0 pfcount --pmu sapphirerapids -l waits
    expect_match out '^WAITS.NEAR'
    expect_match out '^tma_far_waits = WAITS.FAR / CPU_CLK_UNHALTED.THREAD'
    run 125 pfcount --pmu sapphirerapids --check-events-only -m tma_retirng
    expect_match err 'did you mean tma_retiring'
}

test_a_plan_on_paper_obeys_the_tables_counters() {
    use_tables
    run 0 pfcount --pmu sapphirerapids --check-events-only --format json \
        -e WAITS.NEAR,WAITS.FAR,WAITS.STORE,WAITS.PORT,TOPDOWN.MEMORY_BOUND_SLOTS,INST_RETIRED.ANY
    expect_json '.sets | length == 1'
    run 0 pfcount --pmu sapphirerapids --check-events-only --format json -m Waits
    expect_json '.sets | length == 2'
}

test_without_a_pmu_this_hosts_own_cpu_is_planned_on_paper() {
    use_tables
    start_sysroot 2
    put_x86 GenuineIntel 6 0x8f
    run 0 pfcount --pmu sapphirerapids --check-events-only --topdown=3
    expect_refusal 'no PMU' --pmu sapphirerapids -e WAITS.NEAR
    run 125 no-perf 2 pfcount -e WAITS.NEAR true
    expect_match err 'no PMU'
}

test_libpfm4s_wrong_codes_are_corrected_without_tables() {
    [ "$(uname -m)" = x86_64 ] || skip "libpfm4 has x86's names only there"
    expect_encoding '0x4a4 0x0' spr::TOPDOWN.BAD_SPEC_SLOTS
    expect_encoding '0x2a4 0x0' spr::TOPDOWN.BACKEND_BOUND_SLOTS
    expect_encoding '0x8a4 0x0' spr::TOPDOWN.BR_MISPREDICT_SLOTS
    expect_encoding '0x10a4 0x0' spr::TOPDOWN.MEMORY_BOUND_SLOTS
    expect_encoding '0x2cd 0x0' spr::MEM_TRANS_RETIRED.STORE_SAMPLE
    expect_encoding '0x10008b0 0x0' spr::ARITH.IDIV_ACTIVE
    expect_encoding '0x40ad 0x7' spr::INT_MISC.UNKNOWN_BRANCH_CYCLES
    expect_encoding '0x4c2 0x8' spr::UOPS_RETIRED.MS
    expect_encoding '0x3c 0x0' spr::CPU_CLK_UNHALTED.THREAD
    expect_encoding '0xc0 0x0' spr::INST_RETIRED.ANY
    for pmu in icl icx; do
        expect_encoding '0x2a4 0x0' $pmu::TOPDOWN.BACKEND_BOUND_SLOTS
        expect_encoding '0x4d4 0x0' $pmu::MEM_LOAD_MISC_RETIRED.UC
    done
    expect_encoding '0x3c 0x0' cpu_clk_unhalted.thread --pmu skl
    expect_encoding '0xc0 0x0' inst_retired.any --pmu skl
}

test_libpfm4s_spellings_work_beside_the_tables() {
    [ "$(uname -m)" = x86_64 ] || skip "libpfm4 has x86's names only there"
    use_tables
    sapphire_rapids_sysroot
    LIBPFM_FORCE_PMU=spr expect_rows 'spr::BR_INST_RETIRED:COND=197000 UNHALTED_CORE_CYCLES=61000
        BR_INST_RETIRED.COND=197000' \
        -e spr::BR_INST_RETIRED:COND,UNHALTED_CORE_CYCLES,BR_INST_RETIRED.COND true
}

run_tests "$@"
