#!/bin/bash
# --topdown, on synthetic machines whose shares test/fake/machines.sh gives.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

INTEL='tma_frontend_bound=20 tma_bad_speculation=10 tma_backend_bound=45 tma_retiring=25'
DEEPER='tma_frontend_bound=20 tma_bad_speculation=10 tma_backend_bound=45 tma_core_bound=10
    tma_memory_bound=35 tma_retiring=25'

expect_bottleneck() {
    expect_equal "$(jq -r '[.results[] | select(.bottleneck) | .event] | join(" ")' out)" "$1"
}

test_level_1_needs_no_table() {
    # A model that no table knows.
    sapphire_rapids_sysroot 0xfe
    expect_rows "$INTEL" --topdown=1 true
    expect_bottleneck tma_backend_bound
    zen4_sysroot
    expect_rows 'frontend_bound=20 bad_speculation=10 backend_bound=45 smt_contention=0
        retiring=25' --topdown true
    # Zen 5 has eight slots to Zen 4's six.
    zen4_sysroot 26 2
    set_rates 4 0x76=75000
    expect_rows 'frontend_bound=20 bad_speculation=10 backend_bound=45 smt_contention=0
        retiring=25' --topdown true
    graviton_sysroot
    expect_rows 'frontend_bound=20:approximate bad_speculation=10:approximate
        backend_bound=45:approximate retiring=25:approximate' --topdown true
}

test_each_kind_of_core_has_a_tree() {
    alder_lake_sysroot
    run 0 pfcount-fake --format json --topdown true
    expect_bottleneck 'cpu_core/tma_memory_bound/ cpu_atom/tma_frontend_bound/'
    expect_json '[.results[] | select(.bottleneck) | [.value, .quality]] ==
        [[35, "exact"], [60, "exact"]]'
    run 0 pfcount-fake --format json --topdown --cpu-list 1 true
    expect_bottleneck cpu_atom/tma_frontend_bound/
}

test_a_machine_without_the_events_is_refused() {
    m1_sysroot
    expect_refusal 'has no events for it' --topdown
    zen4_sysroot 25 0x21
    expect_refusal 'has no events for it' --topdown
    start_sysroot 2
    expect_refusal 'needs a PMU' --topdown
    expect_refusal 'topdown' --topdown --simulate
    expect_refusal 'topdown' --topdown=0
    graviton_sysroot
    put_device armv8_pmuv3_0/caps/slots 0x00000000
    expect_refusal '#slots' --topdown
}

test_text_has_the_tree_its_meaning_and_a_command_that_works() {
    use_tables
    sapphire_rapids_sysroot
    run 0 pfcount-fake --topdown=2 -c 'true "two words"'
    expect_match out '^45.0 tma_backend_bound +# % =========\.{11}, over its threshold$'
    expect_match out '^35.0   tma_memory_bound +# % =======\.{13} <- bottleneck'
    expect_match out '^# The bottleneck is tma_memory_bound: loads and stores wait'
    run 0 sh -c "$(sed -n 's/^# To look deeper: pfcount/pfcount-fake/p' out)"
    expect_match out '     tma_near_waits'
}

test_the_default_is_the_deepest_level_that_fits_at_once() {
    use_tables
    sapphire_rapids_sysroot
    run 0 pfcount-fake --format json --topdown true
    expect_json '[.results[].level] | max == 3'
    sed -i 's/intel 8/intel 4/' root/fake/pmus
    expect_rows "$DEEPER" --topdown true
}

test_deeper_levels_take_turns_or_runs() {
    local split
    use_tables
    sapphire_rapids_sysroot
    sed -i 's/intel 8/intel 4/' root/fake/pmus
    set_rates 4 0x3c=1000000 0x3000347=50000 0x840947=300000 0x148=10000
    for split in time:scaled runs:exact; do
        run 0 pfcount-fake --format json --topdown=3 --split "${split%:*}" true
        expect_bottleneck tma_far_waits
        expect_json ".results[] | select(.bottleneck) | (.value - 30 | fabs) < 1e-3 and
            .quality == \"${split#*:}\" and .parent == \"tma_memory_bound\""
    done
}

test_what_cannot_be_true_is_marked() {
    sapphire_rapids_sysroot
    set_rates 4 0x8700=500000
    run 0 pfcount-fake --format json --topdown true
    expect_json '.results[] | select(.event == "tma_core_bound") |
        .value == -5 and .quality == "approximate" and (.reason | test("outside"))'
    expect_bottleneck tma_backend_bound
    set_rates 4 0x8200=700000
    run 0 pfcount-fake --format json --topdown=1 true
    expect_json 'all(.results[]; .quality == "approximate" and (.reason | test("150%")))'
    expect_bottleneck ''
}

test_a_node_that_hardly_ran_is_marked() {
    sapphire_rapids_sysroot
    run 0 pfcount-fake --format json --topdown=1 -e "$(printf 'r1,%.0s' {1..200})r1" true
    expect_json '[.results[] | select(.level)] | length == 4 and
        all(.quality == "approximate" and (.reason | test("hardly")))'
    expect_bottleneck ''
}

test_with_every_way_of_counting() {
    local way
    need_perf_event
    sapphire_rapids_sysroot
    for way in '-r 3 true' '-a true' "-p $$ -t 0.02" '--print-interval 20 sleep 0.05' \
        '--function main pages 1' '-c true -c :'; do
        # shellcheck disable=SC2086
        FAKE_FLOWING=yes run 0 pfcount-fake --format json --topdown=1 $way
        expect_json '[.results[] | select(.event == "tma_backend_bound")] | length > 0 and
            all((.value - 45 | fabs) < 2 and .quality == "exact" and .bottleneck)'
    done
}

test_in_every_format_and_again_from_a_saved_result() {
    local format
    use_tables
    sapphire_rapids_sysroot
    for format in --format={text,csv,jsonl,markdown} '-x,'; do
        run 0 pfcount-fake --topdown=2 "$format" --export json:saved.json true
        expect_match out 'tma.{1,2}memory.{1,2}bound'
        mv out counted
        PFCOUNT_TABLES='' run 0 pfcount "$format" --report saved.json
        diff counted out
    done
}

test_cpus_and_ranks_are_summed_before_the_shares_are_taken() {
    sapphire_rapids_sysroot
    OMPI_COMM_WORLD_RANK=0 run 0 pfcount-fake --topdown=1 --format json -o 0.json true
    set_rates 4 0x400=3000000 0x8000=2950000 0x8100=0 0x8200=0 0x8300=50000
    OMPI_COMM_WORLD_RANK=1 run 0 pfcount-fake --topdown=1 --format json -o 1.json true
    expect_rows 'tma_frontend_bound=5 tma_bad_speculation=2.5 tma_backend_bound=12.5
        tma_retiring=80' --aggregate-results --report 0.json 1.json
    expect_bottleneck tma_retiring
}

test_a_node_can_be_gated() {
    sapphire_rapids_sysroot
    run 0 pfcount-fake -r 2 --topdown=1 --format json -o base.json true
    set_rates 4 0x8300=500000 0x8000=200000
    local gate=(pfcount-fake -r 2 --topdown=1 --baseline base.json --max-increase)
    run 124 "${gate[@]}" tma_backend_bound=10 true
    run 0 "${gate[@]}" tma_backend_bound=12 true
}

test_a_register_log_gives_the_levels_that_it_has() {
    use_tables
    printf '%s\n' slots,topdown-retiring,topdown-bad-spec,topdown-fe-bound,topdown-be-bound \
        0,0,0,0,0 1000,250,100,200,450 >log.csv
    expect_rows "$INTEL" --pmu sapphirerapids --topdown --replay log.csv
}

run_tests "$@"
