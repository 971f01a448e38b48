#!/bin/bash
# Fails each system call of a run in turn (test/fake/faults.c). pfcount must then give the right
# result, or 125 and a message with the cause; and leave no child, temporary file or part of a result.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

session_is_empty() {
    ! cat /proc/[0-9]*/stat 2>/dev/null | sed 's/.*) //' |
        awk -v session="$1" '$4 == session && $1 != "Z" { found = 1 } END { exit !found }'
}

# run_with_fault FAULT CHECK ARGUMENT...
run_with_fault() {
    local status=0
    echo '"old"' >result
    seq 3 | FAULT=$1 TMPDIR=$PWD/tmp setsid pfcount-faulty --format json -o result "${@:3}" \
        >out 2>err &
    wait $! || status=$?
    echo "with $1, the status is $status"
    session_is_empty $! || fail "a child is left"
    expect_equal "$(ls -A tmp)" ""
    if [ $status = 0 ]; then
        expect_json "$2" result
    else
        [ -e fault ] || fail "it failed without a fault"
        expect_equal $status 125
        expect_match err "$(cat fault)"
        expect_match err '^pfcount: .*[a-z]+ [a-z]+'
        jq . result >/dev/null || fail "the outfile holds part of a result"
    fi
}

# survives_faults CHECK ARGUMENT...: CHECK is a jq filter that holds for the right result.
survives_faults() {
    local call number faults=0
    mkdir tmp
    for call in open read ioctl fork clone write perf_open socketpair mmap memfd_create ftruncate; do
        for ((number = 1; number <= 40; number++)); do
            rm -f fault
            run_with_fault $call:$number "$@"
            [ -e fault ] || break
            faults=$((faults + 1))
        done
    done
    expect_between $faults 3 1000
}

test_a_plain_count() {
    need_perf_event
    survives_faults '.results[0].value == 6' -e "$(breakpoint hits hit0),page-faults" hits forks 2 3
}

test_repeats_with_a_relayed_stdin() {
    need_perf_event
    survives_faults '.results[0].runs == [3, 3]' -r 2 --prepare true -e "$(breakpoint hits hit0)" \
        -c "hits forks \$(wc -l) 1"
}

test_rows_by_task() {
    need_perf_event
    survives_faults '[.results[].value] == [0, 3, 3]' --per-task -e "$(breakpoint hits hit0)" \
        hits forks 2 3
}

test_sets_that_take_turns() {
    need_perf_event
    survives_faults '.results[1].quality == "scaled"' --switch-timeout 10 -e task-clock -e faults \
        spin 60
}

test_an_attach() {
    need_perf_event
    sleep 600 &
    trap 'kill $sleeper' EXIT
    sleeper=$!
    survives_faults '.results[0].value == 0' -p $sleeper -e mem:0x1000:x true
}

test_whole_cpus() {
    need_system_wide
    survives_faults '.results[0] | .place == "CPU0" and .value > 0' --cpu-list 0 -e cpu-clock true
}

test_one_function() {
    need_perf_event
    survives_faults '.results[] | select(.event == "calls") | .value == 6 or .quality == "partial"' \
        --function hit0 -e page-faults hits forks 2 3
}

test_a_simulation() {
    need valgrind
    # A program that cannot be read gets callgrind, which misses the last three instructions.
    survives_faults '.results[0].value | . == 200004 or . == 200001' --simulate -e instructions \
        loop-100000
}

test_a_simulation_by_our_own_tool() {
    need_own_tool
    PFCOUNT_VALGRIND_TOOL=$(compgen -G "$BUILD_DIR/simulator/pfcount-valgrind-*") \
        survives_faults '.results[0].value == 200004' --simulate -e instructions loop-100000
}

test_regions() {
    need_perf_event
    survives_faults '.results[0] | .place == "outer" and .value == 130' --regions -e faults \
        marked nested
}

test_a_register_log_with_a_metric_file() {
    printf 'a\n1\n5\n' >log.csv
    echo 'twice = 2 * a' >metrics
    survives_faults '[.results[].value] == [4, 8]' --counter-width 32 --replay log.csv \
        --metric-file metrics
}

test_a_trace_against_a_baseline() {
    pfcount --trace "$FIXTURES/psim-clear.trace" -e loads --format json -o saved
    survives_faults '.comparisons[0].value == 30' --trace "$FIXTURES/psim-clear.trace" -e loads \
        --baseline saved
}

run_tests "$@"
