#!/bin/bash
# --report: saved results, and merging those of many ranks.
# shellcheck source=test/cli/results_lib.sh
. "$(dirname "$0")/results_lib.sh"

V1=$FIXTURES/result-v1.json

# refused FILE REGEX
refused() {
    run 125 pfcount --report "$1"
    expect_match err "$1: .*$2"
    [ ! -s out ] || fail "it printed a result"
}

# rank NUMBER COUNT ROW...
rank() {
    synthetic "out.$1.json" "${@:3}" -- ".host += {rank: $1, rank_count: $2}"
}

test_version_1_opens_whole() {
    run 0 pfcount --format json --report "$V1"
    expect_holds out "$V1"
    run 0 pfcount --report "$V1"
    expect_equal "$(count_of instructions | xargs)" "201 402"
}

test_live_result_prints_again_as_it_did() {
    need_perf_event
    run 0 pfcount --format json -o first.json -r 3 -e page-faults,task-clock -c true -c 'echo "é"'
    run 0 pfcount --format json --report - <first.json
    cmp out first.json
}

test_saved_as_people_save_it() {
    run 0 pfcount --report "$V1"
    mv out expected
    { printf '\xef\xbb\xbf\n' && sed 's/$/\r/' "$V1"; } >windows.json
    jq -S --tab '.later = {a: []} | .results[0].later = 1' "$V1" >pretty.json
    jq -cj . "$V1" >compact.json
    for file in windows.json pretty.json compact.json; do
        run 0 pfcount --report "$file"
        cmp out expected
    done
}

test_minimal_document() {
    echo '{"version": 1, "source": "live", "host": "h", "results": [{"event": "a", "value": 7},
        {"event": "b", "value": null}, {"event": "c", "value": 0, "quality": "denied"}]}' >least.json
    run 0 pfcount --report least.json
    expect_equal "$(cat out)" $'  7 a\nn/a b # not-counted\nn/a c # denied'
}

test_other_files_are_named_for_what_they_are() {
    : >empty
    refused empty 'is empty'
    pfcount --format csv --report "$V1" >table 2>err
    refused table 'is CSV'
    pfcount --format jsonl --report "$V1" >lines 2>err
    refused lines 'JSON Lines'
    pfcount --report "$V1" >text 2>err
    refused text 'not JSON'
    cat "$V1" "$V1" >appended
    refused appended 'several results'
    { echo 'make: done' && cat "$V1"; } >noisy
    refused noisy "command's own output"
    { echo '{"ok": true}' && cat "$V1"; } >noisy
    refused noisy "command's own output"
    { cat "$V1" && echo finished; } >trailing
    refused trailing 'other text follows'
    iconv -f UTF-8 -t UTF-16 "$V1" >wide
    refused wide UTF-16
    echo '{"results": [{"command": "ls", "mean": 0.1}]}' >foreign
    refused foreign 'not a result'
    jq '.version = 2' "$V1" >later
    refused later 'version 2'
}

test_damage_is_located() {
    head -c 700 "$V1" >short
    refused short 'cut short'
    sed '3s/:/;/' "$V1" >typo
    refused typo 'damaged at line 3'
    while IFS=';' read -r filter message; do
        jq "$filter" "$V1" >edited
        refused edited "$message"
    done <<'END'
.results[1].value = "1,024";results\[1\]: "value" is not a number
del(.results[0].value);"value" is missing
del(.results[0].event);"event" is missing
.results[0].quality = "fine";'fine', which is unknown
.results[0].command = 2;"command" is 2, which is out of range
.results[0].runs = [null, null];none of its runs
.results[0].runs = 3;"runs" is not a list
.commands[0].argv = [1];"argv" is not text
.metrics[0].formula = "1 +";metrics\[0\]
END
}

test_oversized_file_is_refused_unread() {
    need_plain_build "the sanitizers need more address space"
    truncate -s 300M huge.json
    ulimit -v 50000
    run 125 pfcount --report huge.json
    expect_match err 'larger than the limit'
}

test_metrics_on_a_saved_result() {
    synthetic saved.json instructions=300,100 cycles=100,100
    run 0 pfcount --format json -m ipc -m 'twice=2*cycles' --report saved.json
    expect_json '.results[2:] | map([.event, .runs]) == [["ipc", [3, 1]], ["twice", [200, 200]]]'
    run 125 pfcount -m branch-miss-rate --report saved.json
    expect_match err 'cannot compute branch-miss-rate: it has no event branch'
}

test_saved_cpus_are_summed() {
    synthetic saved.json a=1 b=10 a=3 b=10 -- '.results[0, 1].place = "CPU0" | .results[2, 3].place = "CPU1"'
    run 0 pfcount -m share=a/b --format json -o cpus.json --report saved.json
    run 0 pfcount --aggregate-results --report cpus.json
    expect_equal "$(cat out)" $'  4 a\n 20 b\n0.2 share'
}

test_ranks_get_rows_and_a_balance() {
    for number in $(seq 0 10); do
        rank "$number" 11 "work=$((number == 2 ? 1200 : 100))"
    done
    run 0 pfcount --format json --report out.*.json
    expect_json '[.results[].place] == [range(11) | "rank\(.)"]'
    expect_json '.balance[0] | [.min, .mean, .max, .max_place, .imbalance] == [100, 200, 1200, "rank2", 5]'
    mv out merged.json
    run 0 pfcount --report merged.json
    expect_match out '^1200 work # rank2$'
    expect_match out '^# \| work +100 +rank0 +200 +1200 +rank2 +500.0%$'
    run 0 pfcount --aggregate-results --report merged.json
    expect_equal "$(cat out)" '2200 work'
}

test_metrics_come_from_the_sums() {
    rank 0 2 instructions=400 cycles=100
    rank 1 2 instructions=900 cycles=900
    for number in 0 1; do
        pfcount -m ipc --format json -o "ipc.$number.json" --report "out.$number.json" 2>err
    done
    run 0 pfcount --aggregate-results --report ipc.*.json
    expect_equal "$(count_of ipc)" 1.3
    run 0 pfcount --aggregate-results -m ipc --report out.*.json
    expect_equal "$(count_of ipc)" 1.3
}

test_sums_past_64_bits_and_of_unequal_runs() {
    rank 0 2 big=1 uneven=1,3
    rank 1 2 big=1 uneven=10,20,30
    sed -i 's/"value": 1,/"value": 9223372036854775809,/' out.*.json
    run 0 pfcount --aggregate-results --report out.0.json out.1.json
    expect_equal "$(awk '{ print $1 }' out | xargs)" '18446744073709551618 22'
}

test_missing_ranks_are_named() {
    for number in 0 2 3; do
        rank "$number" 7 work=10
    done
    run 125 pfcount --report out.*.json
    expect_match err 'ranks 1, 4-6 of 7 are missing'
    run 125 pfcount --aggregate-results --report out.2.json
    expect_match err 'ranks 0-1, 3-6 of 7 are missing'
    run 0 pfcount --report out.2.json
    expect_match err 'only rank 2 of 7'
    run 0 pfcount --skip-missing --aggregate-results --report out.*.json
    expect_match out '^30 work # partial'
    expect_match err 'ranks 1, 4-6 of 7 are missing'
}

test_an_event_that_a_rank_lacks_is_partial() {
    rank 0 2 a=1 b=1 c=1
    synthetic out.1.json a=1 b=1 -- '.host += {rank: 1, rank_count: 2, cpu: "other"} |
        .results[1].quality = "denied" | .commands[0].exit_status = 9'
    run 0 pfcount --format json --aggregate-results --report out.*.json
    expect_json '[.results[] | .value, .quality] == [2, "exact", 1, "partial", 1, "partial"]'
    expect_match err 'out.1.json ended with status 9'
    expect_match err 'several CPU models'
}

test_files_that_do_not_belong_are_named() {
    rank 0 2 work=1
    rank 1 2 work=1
    cp out.1.json old.json
    run 125 pfcount --report out.*.json old.json
    expect_match err 'old.json and out.1.json are both rank 1'
    run 125 pfcount --report out.0.json out.1.json out.1.json
    expect_match err 'out.1.json is given twice'
    for filter in '.source = "simulate"' '.host.rank_count = 3' '.commands += .commands'; do
        jq "$filter" old.json >out.1.json
        run 125 pfcount --report out.*.json
        expect_match err 'out.0.json and out.1.json differ'
    done
    head -c 100 old.json >out.1.json
    run 125 pfcount --report out.*.json
    expect_match err 'out.1.json: it is cut short'
}

test_files_without_ranks_go_by_their_names() {
    synthetic node10.json work=2
    synthetic node9.json work=1
    run 0 pfcount --format json --report node*.json
    expect_json '[.results[].place] == ["node9.json", "node10.json"]'
}

test_four_mpi_ranks_merge_to_the_exact_sum() {
    need mpirun
    need_breakpoints
    # shellcheck disable=SC2016 # Each rank expands it.
    run 0 env TMPDIR="$PWD" mpirun --allow-run-as-root --oversubscribe -H localhost -np 4 \
        pfcount --format json -o 'out.%r.json' -e "$(calls_of hit1)" \
        -c 'hits forks 0 $((1000 * OMPI_COMM_WORLD_RANK + 1000))'
    run 0 pfcount --format json --report out.*.json
    expect_json '[.results[].value] == [1000, 2000, 3000, 4000] and .balance[0].imbalance == 0.6'
    run 0 pfcount --format json --aggregate-results --report out.*.json
    expect_json '.results | map([.value, .quality]) == [[10000, "exact"]]'
    rm out.3.json
    run 125 pfcount --report out.*.json
    expect_match err 'rank 3 of 4 is missing'
}

test_output_ignores_a_german_locale() {
    need localedef
    need_perf_event
    localedef -i de_DE -f ISO-8859-1 ./de_DE || skip "the locales package is not installed"
    local german=(env "LOCPATH=$PWD" LC_ALL=de_DE)
    expect_equal "$("${german[@]}" printf %.1f 1)" 1,0
    run 0 "${german[@]}" pfcount --format json -c 'seq 1000 | sort'
    expect_json '.results | any(.value != (.value | floor))'
    run 0 "${german[@]}" pfcount --format csv -e page-faults -m 'half=0.5+0*{page-faults}' true
    expect_match out '^half,0\.5,'
}

run_tests "$@"
