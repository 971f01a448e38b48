#!/bin/bash
# The newest tables that Debian has, against published counts. `make check-tables` runs this.
# TABLES_SOURCE names other tables.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

use_linuxs_tables() {
    tables=${TABLES_SOURCE:-$BUILD_DIR/tables/source}
    [ -d "$tables" ] || "$SOURCE_DIR/packaging/fetch-tables" "$tables"
    export PFCOUNT_TABLES=$PWD/index
    run 0 pfcount --import-tables "$tables"
    [ -d "$tables/x86/amdzen4" ] || skip "these tables are older than Zen 4"
}

test_every_event_and_metric_is_imported() {
    local tables entries
    use_linuxs_tables
    entries=$(find "$tables"/{x86,powerpc,s390} -mindepth 2 -name '*.json' -exec \
        jq 'arrays | .[] | .EventName, .MetricName | strings | 1' {} + | wc -l)
    expect_equal "$(cat err)" ''
    mkdir some
    ln -s "$tables"/{x86,powerpc,s390} some
    run 0 pfcount --import-tables some
    expect_equal "$(awk 'NR == 1 { print $4 + $7 }' out)" "$entries"
}

# expect_shares 'NAME=PERCENT...' MODEL COLUMN=COUNT...
expect_shares() {
    local share
    (
        IFS=';'
        echo "${*:3}" | sed -E 's/=[0-9]+(;|$)/\1/g'
        echo "${*:3}" | sed -E 's/[^;]+/0/g'
        echo "${*:3}" | sed -E 's/[^;]*=//g'
    ) >log
    run 0 pfcount --pmu "$2" --topdown=1 --replay log --format json
    for share in $1; do
        expect_json ".results[] | select(.event == \"${share%=*}\") |
            (.value - ${share#*=} | fabs) <= 0.1"
    done
}

# From the KVM list's series on top-down events in guests, 2023-08-08.
test_a_published_run_on_sapphire_rapids() {
    local tables
    use_linuxs_tables
    expect_shares 'tma_retiring=38.0 tma_frontend_bound=1.9 tma_backend_bound=59.2
        tma_bad_speculation=0.8' sapphirerapids slots=751979445222 topdown-retiring=286047083084 \
        topdown-fe-bound=14744695003 topdown-be-bound=445289789131 topdown-bad-spec=5897878000 \
        INT_MISC.UOP_DROPPING=138674397
}

# From a mail about perf, which does not name the CPU.
test_a_published_run_that_fits_tiger_lake() {
    local tables
    use_linuxs_tables
    expect_shares 'tma_retiring=14.9 tma_frontend_bound=39.5 tma_backend_bound=37.5
        tma_bad_speculation=8.1' tigerlake slots=7977430 topdown-retiring=1188793 \
        topdown-fe-bound=3159687 topdown-be-bound=2940699 topdown-bad-spec=688248 \
        INT_MISC.UOP_DROPPING=6188 INT_MISC.CLEARS_COUNT=9749
}

# From a blog. Each count had its own cycles.
test_a_published_run_on_zen_4() {
    local tables row
    use_linuxs_tables
    for row in 'retiring 33.7 ex_ret_ops 62341441785 30857165236' \
        'frontend_bound 65.1 de_no_dispatch_per_slot.no_ops_from_frontend 120535278946 30882682226' \
        'backend_bound 1.2 de_no_dispatch_per_slot.backend_stalls 2266091111 30840562367'; do
        read -ra row <<<"$row"
        printf '%s\n' "${row[2]},ls_not_halted_cyc" 0,0 "${row[3]},${row[4]}" >log
        run 0 pfcount --pmu amdzen4 -m "${row[0]}" --replay log --format json
        expect_json "(.results[-1].value - ${row[1]} | fabs) <= 0.1"
    done
}

# expect_sets MODEL LEVEL LEAST MOST
expect_sets() {
    run 0 pfcount --pmu "$1" --topdown="$2" --check-events-only --format json
    expect_between "$(jq '.sets | length' out)" "$3" "$4"
}

test_the_sets_that_each_level_needs() {
    local tables
    use_linuxs_tables
    start_sysroot 2
    expect_sets sapphirerapids 1 1 1
    expect_sets sapphirerapids 2 1 1
    expect_sets sapphirerapids 3 2 8
    expect_sets amdzen4 1 1 1
    expect_sets amdzen4 2 3 3
}

test_each_synthetic_machine_has_its_shares_by_the_vendors_formulas() {
    local tables machine
    use_linuxs_tables
    for machine in sapphire_rapids alder_lake zen4 graviton; do
        "${machine}_sysroot"
        run 0 pfcount-fake --topdown=1 --format json true
        expect_json '[.results[] | select(.event | test("atom|smt") | not) | .value | round] ==
            [20, 10, 45, 25]'
        run 0 pfcount-fake --topdown=6 --split runs --format json true
        expect_json 'all(.results[]; .value != null and .coverage == 1)'
    done
}

run_tests "$@"
