#!/bin/bash
# Sums by core, die, socket and node, on a synthetic machine: two sockets of two cores of two
# threads. In a run each CPU has 1,000 cycles and 2,000 instructions; a box that is read on CPU N
# counts 1,000 (N + 1) times one more than its code.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

EVENTS=cycles,instructions,cstate_core/c6-residency/,uncore_cha/event=0/

# The first socket is split in two nodes, as by sub-NUMA clustering.
two_sockets() {
    sapphire_rapids_sysroot
    put_nodes 0-1 2-3 4-7
}

# expect_rows EVENT PLACE=VALUE...
expect_rows() {
    expect_equal "$(jq -r --arg event "$1" \
        '[.results[] | select(.event == $event) | "\(.place)=\(.value)"] | sort | join(" ")' out)" \
        "${*:2}"
}

count() {
    run 0 pfcount-fake --format json -e $EVENTS -m ipc "$@" true
}

test_by_core() {
    two_sockets
    count --per-core
    expect_rows cycles S0-D0-C{0,1}=2000 S1-D0-C{0,1}=2000
    expect_rows ipc S0-D0-C{0,1}=2 S1-D0-C{0,1}=2
    expect_rows cstate_core/c6-residency/ S0-D0-C0=3000 S0-D0-C1=9000 S1-D0-C0=15000 S1-D0-C1=21000
    expect_rows uncore_cha/event=0/ S0=2000 S1=10000
    expect_json '.results[0].at == {socket: 0, die: 0, core: 0}'
}

test_by_die_and_socket() {
    two_sockets
    count --per-die
    expect_rows instructions S{0,1}-D0=8000
    expect_rows uncore_cha/event=0/ S0-D0=2000 S1-D0=10000
    count --per-socket
    expect_rows instructions S{0,1}=8000
    expect_rows cstate_core/c6-residency/ S0=12000 S1=36000
}

test_a_sockets_event_is_in_a_node_only_if_the_socket_is() {
    two_sockets
    count --per-node
    expect_rows cycles N0=2000 N1=2000 N2=4000
    expect_rows cstate_core/c6-residency/ N0=3000 N1=9000 N2=36000
    expect_rows uncore_cha/event=0/ N2=10000 S0=2000
}

test_every_level_has_the_same_totals() {
    local level
    two_sockets
    for level in -a --per-{core,die,socket,node} '-a --aggregate-results'; do
        # shellcheck disable=SC2086
        count $level
        expect_json '[.results[] | select(.metric | not)] | group_by(.event) |
            map(map(.value) | add) == [48000, 8000, 16000, 12000]'
    done
}

test_a_metric_is_computed_from_the_sums() {
    two_sockets
    run 0 pfcount-fake --format json --per-socket -m 'idle={cstate_core/c6-residency/}/cycles' true
    expect_rows idle S0=3 S1=9
}

test_listed_cpus_are_summed_alone() {
    two_sockets
    run 0 pfcount-fake -x, --per-socket -C 1-4 -e cycles true
    expect_equal "$(cut -d, -f1-3 out | xargs)" 'S0,3,3000 S1,1,1000'
}

test_a_saved_result_is_summed_without_its_machine() {
    local level
    two_sockets
    count -a
    mv out saved.json
    for level in core die socket node; do
        count --per-$level
        jq -c '[.results[] | [.event, .place, .value]] | sort' out >live
        run 0 env -u PFCOUNT_SYSROOT pfcount --format json --report --per-$level saved.json
        expect_equal "$(jq -c '[.results[] | [.event, .place, .value]] | sort' out)" "$(cat live)"
    done
}

test_a_sum_cannot_be_divided_again() {
    two_sockets
    count --per-socket
    mv out sockets.json
    run 125 pfcount --report --per-core sockets.json
    expect_match err 'sums by socket'
    run 125 pfcount --report --per-socket "$FIXTURES/release-1.0/cpus.json"
    expect_match err 'topology|socket'
}

# The numbers of separators are those that perf's test stat+csv_output.sh demands.
test_the_columns_are_perfs() {
    local form
    two_sockets
    for form in --per-{core,die,socket,node}:8 -aA:7 '-a --aggregate-results:6'; do
        # shellcheck disable=SC2086
        run 0 pfcount-fake -x@ ${form%:*} -e $EVENTS -m ipc true
        expect_equal "$(awk -F@ '{ print NF - 1 }' out | sort -u)" "${form#*:}"
    done
}

test_this_machine_has_the_cores_of_lscpu() {
    need_system_wide
    need lscpu
    run 0 pfcount --format json --per-core -e cpu-clock true
    expect_json ".results | length == $(lscpu -p=socket,core | grep -v '^#' | sort -u | wc -l)"
}

run_tests "$@"
