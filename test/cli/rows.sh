#!/bin/bash
# A row says what it is and where it was taken, and keeps that through sums and merges.
# shellcheck source=test/cli/results_lib.sh disable=SC2016
. "$(dirname "$0")/results_lib.sh"

HIT=$(calls_of hit0)

# as_rank RANK OPTION...: one of two.
as_rank() {
    PMI_RANK=$1 PMI_SIZE=2 pfcount --format json -o 'rank%r.json' "${@:2}"
}

test_a_row_has_its_identity() {
    need_perf_event
    run 0 pfcount --format jsonl -e FAULTS,task-clock,software/config=5,name=mine/ true
    expect_equal "$(jq -c '[.event, .canonical, .levels, .filter, .at]' out | xargs)" \
        '[FAULTS,page-faults,u,null,{}] [task-clock,task-clock,null,null,{}] [mine,minor-faults,u,null,{}]'
}

test_a_result_has_its_scope_its_cpu_and_its_endings() {
    need_perf_event
    run 3 pfcount --format json --no-inherit -t 600 -r 5 -e faults -c 'test -e a && exit 3; touch a'
    expect_json '.counted | [.target, .first_task_only, .timeout, .function] == ["command", true, 6e11, null]'
    expect_json '[.endings[] | [.end, .status, .left_out]] == [["exited", 0, false], ["exited", 3, true]]'
    [ "$(uname -m)" = x86_64 ] || skip "the rest reads x86's /proc/cpuinfo"
    expect_equal "$(jq -r '.host | .cpu_vendor, .cpu_family, .cpu_model' out | xargs)" \
        "$(awk -F '\t*: ' '$1 ~ /^(vendor_id|cpu family|model)$/ && n++ < 3 { print $2 }' /proc/cpuinfo | xargs)"
}

test_tasks_of_repeated_runs_are_matched_by_program() {
    need_breakpoints
    run 0 pfcount --format json --per-task -r 3 -e "$HIT" \
        -c 'hits forks 3 5; test -e once || { : >once; pages 1; }'
    expect_json '[.results[] | [.at.task, .runs, .quality]] ==
        [["sh", [0, 0, 0], "exact"], ["hits", [15, 15, 15], "exact"], ["pages", [0, 0, 0], "exact"]]'
}

test_merged_ranks_keep_their_tasks_and_intervals() {
    need_breakpoints
    as_rank 0 --per-task -e "$HIT" hits forks 2 3
    as_rank 1 --per-task -e "$HIT" hits forks 1 50
    run 0 pfcount --format json --report rank0.json rank1.json
    expect_json '[.results[] | [.at.rank, .program, .value]] ==
        [[0, "hits", 0], [0, "hits", 3], [0, "hits", 3], [1, "hits", 0], [1, "hits", 50]]'
    expect_json '.balance[0] | [.min, .max] == [6, 50]'
    mv out merged.json
    run 0 pfcount --aggregate-results --report merged.json
    expect_equal "$(cat out)" "56 $HIT"

    as_rank 0 --print-interval 10 -e "$HIT" -c 'hits forks 0 7; sleep 0.05'
    as_rank 1 --print-interval 10 -e "$HIT" -c 'sleep 0.03; hits forks 0 9'
    run 0 pfcount --format json --report rank0.json rank1.json
    expect_json "(.results | length) == $(jq -s 'map(.results[]) | length' rank?.json)"
    expect_json '[.results | group_by(.at.rank)[] | map(select(.time).value) | add] == [7, 9]'
}

test_merged_ranks_keep_their_cpus() {
    need_system_wide
    as_rank 0 --cpu-list 0 -e cpu-clock true
    as_rank 1 --cpu-list 0 -e cpu-clock true
    run 0 pfcount --format json --report rank0.json rank1.json
    expect_json '[.results[] | .at, .place] ==
        [{rank: 0, cpu: 0}, "rank0 CPU0", {rank: 1, cpu: 0}, "rank1 CPU0"]'
}

test_ranks_of_other_levels_or_scopes_are_not_merged() {
    need_system_wide
    as_rank 0 -e faults true
    as_rank 1 -e '{faults}:k' true
    run 125 pfcount --report rank0.json rank1.json
    expect_match err 'kernel level'
    as_rank 1 --no-inherit -e faults true
    run 125 pfcount --report rank0.json rank1.json
    expect_match err 'first task only'
    as_rank 1 -e page-faults:u true
    run 0 pfcount --aggregate-results --report rank0.json rank1.json
    expect_equal "$(count_of faults)" "$(jq -s 'map(.results[].value) | add' rank?.json)"
}

test_a_metric_takes_a_label_or_the_calls() {
    need_breakpoints
    run 0 pfcount -e software/config=2,name=pf/ -m 'x=pf*2' true
    expect_equal "$(count_of x)" $((2 * $(count_of pf)))
    run 0 pfcount --function hit0 -m 'x={mem:written:w}*3/calls' hits threads 2 5
    expect_equal "$(count_of x) $(count_of calls)" "3 10"
}

test_a_metric_over_a_pattern_says_why_it_has_no_value() {
    need_tracefs
    run 125 with_tracefs pfcount -m 'x={syscalls:sys_e*_getppid}*2' touch ran
    expect_match err 'is a pattern, which matches 2 events'
    [ ! -e ran ] || fail "the command ran"
}

test_a_batch_shell_of_slurm_is_no_rank() {
    SLURM_PROCID=0 SLURM_NTASKS=8 run 0 pfcount --format json -e duration_time true
    expect_json '.host.rank == null'
    SLURM_PROCID=0 SLURM_NTASKS=8 SLURM_STEP_ID=0 run 0 pfcount --format json -e duration_time true
    expect_json '.host | [.rank, .rank_count] == [0, 8]'
}

test_lack_of_memory_is_not_called_damage() {
    need_plain_build "the sanitizers need more address space"
    synthetic large.json a=1 -- '.results[0].runs = [range(1000000) | 1]'
    run 0 pfcount --report large.json
    run 125 sh -c 'ulimit -v 30000; pfcount --report large.json'
    expect_match err 'out of memory'
}

run_tests "$@"
