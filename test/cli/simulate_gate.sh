#!/bin/bash
# --by-function, --reproducible, and what a simulated gate makes of its baseline.
# shellcheck source=test/cli/simulate_lib.sh disable=SC2016
. "$(dirname "$0")/simulate_lib.sh"

save() {
    simulate 0 -e instructions --format json -o base.json "$@"
}

gate() {
    simulate "$1" -e instructions --baseline base.json --max-increase 1 "${@:2}"
}

# fifty_functions PROGRAM EXTRA-NOPS LAST-NAME SUFFIX: main calls each 1,000 times.
fifty_functions() {
    local i
    {
        for i in {1..49}; do
            echo "__attribute__((noinline)) void f$i(void) __asm__(\"f$i$4\");"
            echo "void f$i(void) { __asm__ volatile(\".rept $((i + (i == 17 ? $2 : 0))); nop; .endr\"); }"
        done
        echo "__attribute__((noinline)) void $3(void) { __asm__ volatile(\"nop\"); }"
        echo "int main(void) { for (int i = 0; i < 1000; i++) { $(echo f{1..49}'();') $3(); } }"
    } | build_c "$1" -fcf-protection=none
}

test_a_planted_regression_fails_the_gate_and_heads_the_list() {
    need_own_tool
    fifty_functions program 0 old_name .isra.0
    save --by-function ./program
    gate 0 ./program
    expect_no_match out 'moved'
    fifty_functions program 40 new_name .constprop.3
    gate 124 ./program
    expect_equal "$(grep -A2 'moved most: instructions' out | tail -n 1 | xargs)" \
        '# | +40000 +222.2% 18000 58000 program f17'
    expect_match out '\+2000 +new .* new_name$'
    expect_match out '\-2000 +vanished .* old_name$'
    gate 124 --format markdown ./program
    expect_match out '^\| \*\*\+40000\*\* \|.*`f17` \|$'
    gate 124 --format json -o now.json ./program
    expect_json '[.moves[] | select(.object == "program").function] == ["f17", "new_name", "old_name"]
        and (.comparisons | length) == 1' now.json
    run 0 pfcount --report now.json
    expect_match out '\+40000 .* f17$'
}

test_self_counts_sum_to_the_total_over_a_pipeline() {
    need_own_tool
    local events=instructions,branch-misses,stores,cache-misses
    simulate 0 --by-function --format json -o saved.json -e $events -c 'seq 2000 | sort -r | wc -l'
    expect_json '.results | group_by(.event) | length == 4 and
        all(.[]; (map(select(.at.function).value) | add) == (.[-1] | select(.at == {}).value))' saved.json
    expect_json 'any(.results[]; .at.function == "malloc" and (.object | startswith("libc")))' saved.json
    run 0 pfcount --report saved.json
    expect_equal "$(grep -vc '^#' out) $(grep -c '^# |' out)" '4 21'
    run 0 pfcount --aggregate-results --report saved.json
    expect_equal "$(count_of instructions)" "$(jq '.results[-4].value' saved.json)"
}

test_functions_inside_a_function_sum_to_its_count() {
    need_own_tool
    simulate 0 -e instructions --function three calls threads 10
    local whole
    whole=$(count_of instructions)
    simulate 0 --format json --by-function -e instructions --function three calls threads 10
    expect_json "[.results[] | select(.event == \"instructions\")] |
        .[-1].value == $whole and (map(.at.function) | sort) == [null, \"step\", \"three\"]"
}

# expect_names_of_nm PROGRAM PATTERN
expect_names_of_nm() {
    simulate 0 --by-function --format json -e instructions "./$1"
    jq -r ".results[] | select(.object == \"$1\").at.function" out | grep -- "$2" | sort -u >ours
    nm -C "$1" | cut -c 20- | sort -u >theirs
    expect_between "$(wc -l <ours)" 3 1000
    expect_equal "$(comm -23 ours theirs)" ""
}

test_names_are_those_of_nm() {
    need_own_tool
    need g++
    g++ -x c++ -o plus - <<'END'
#include <map>
#include <string>
int main() { std::map<std::string, int> map{{"a", 1}}; return map.at("a") - 1; }
END
    expect_names_of_nm plus std::
}

RUST='fn main() {
    let map: std::collections::HashMap<_, _> = (0..500).map(|n| (n.to_string(), n)).collect();
    let mut values: Vec<_> = map.values().collect();
    values.sort();
    std::hint::black_box(values);
}'

test_rusts_names_are_those_of_nm() {
    need_own_tool
    rustc -o rust - <<<"$RUST" 2>err || skip "there is no Rust compiler"
    expect_names_of_nm rust ::
}

test_callgrind_annotate_reads_the_profile() {
    need_own_tool
    need callgrind_annotate perl
    fifty_functions program 0 last ''
    simulate 0 --format callgrind -o profile -e instructions,branch-misses ./program
    simulate 0 -e instructions ./program
    callgrind_annotate --auto=no profile | tr -d , >annotated
    expect_match annotated "^ *$(count_of instructions) .*PROGRAM TOTALS"
    expect_match annotated '^ *50000 .*:f49 \[program\]'
    run 125 pfcount --format callgrind true
}

# expect_one_count COMMAND...
expect_one_count() {
    local count=(--simulate --reproducible -e instructions -x ' ' "$@") here=$PWD
    install_pfcount 'a much longer prefix'
    mkdir -p some/other/folder
    {
        pfcount --simulate --reproducible -e instructions -r 5 --format json "$@" | jq '.results[0].runs[]'
        env VARIABLE_{1..50}=value pfcount "${count[@]}"
        GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-ERMS pfcount "${count[@]}"
        (cd some/other/folder && "$here/a much longer prefix/bin/pfcount" "${count[@]}")
    } >out
    expect_equal "$(cut -d ' ' -f 1 out | uniq -c | awk '{ print $1 }')" 8
}

test_python_is_reproducible() {
    need_own_tool
    need /usr/bin/python3
    expect_one_count /usr/bin/python3 -I -S -c 'sorted({str(n): n for n in range(3000)}.keys() | {"a"})'
}

test_a_rust_hash_map_is_reproducible() {
    need_own_tool
    rustc -O -o rust - <<<"$RUST" 2>err || skip "there is no Rust compiler"
    expect_one_count "$PWD/rust"
}

test_the_fixed_environment_and_random_bytes() {
    need_own_tool
    PASSED=on HIDDEN=away simulate 0 -o counts --reproducible --env PASSED --env TZ=CET --env SET=1 env
    expect_equal "$(xargs <out)" 'LANG=C.UTF-8 PASSED=on PATH=/usr/local/bin:/usr/bin:/bin SET=1 TZ=CET'
    local draw='od -An -N8 -tx8 /dev/urandom; od -An -N8 -tx8 /dev/urandom; mktemp -u'
    simulate 0 -o counts -r 2 --reproducible -c "$draw"
    expect_equal "$(sort out | uniq -c | awk '{ print $1 }' | xargs)" '2 2 2'
    simulate 0 -o counts -r 2 -c "$draw"
    expect_equal "$(sort -u out | wc -l)" 6
    run 125 pfcount --simulate --env A=1 true
    run 125 pfcount --reproducible true
}

test_a_gate_counts_as_its_baseline_was_counted() {
    need_own_tool
    save --reproducible --env A=1 true
    gate 0 --reproducible --env A=1 --max-increase 0 true
    gate 125 true
    expect_match err 'another simulator.*--reproducible --env A=1'
    save --reproducible true
    gate 0 --max-increase 0 true
    expect_match err 'counted with --reproducible, as the baseline was'
    save true
    gate 125 --reproducible true
    PFCOUNT_VALGRIND_TOOL=/missing gate 125 true
    expect_match err "another simulator: 'pfcount's Valgrind tool', not 'cachegrind"
    PFCOUNT_VALGRIND_TOOL=/missing save true
    gate 0 --format json true
    expect_json '.simulator.tool == "stock"'
    gate 125 --by-function true
}

test_a_failed_gate_says_what_else_differs() {
    need valgrind
    save -c loop-100000
    gate 124 -c loop-1000000
    expect_no_match err 'environment|shell|CPU'
    jq '.simulator.shell = "other" | .host.cpu_model += 1' base.json >edited && mv edited base.json
    MORE=1 gate 124 -c loop-1000000
    expect_match err 'the environment differs'
    expect_match err "the baseline's shell is 'other'"
    expect_match err 'picks its code by the CPU'
}

expect_threads_cloud_the_verdict() {
    save hits threads 2 1000
    expect_json '.simulator.threads and .results[0].steady == null' base.json
    gate 124 --format json hits threads 2 9000
    expect_json '.comparisons[0] | [.verdict, .gate, .low] == ["unknown", "failed", null]'
    expect_match err 'several threads ran.*-r N'
    expect_match err 'cannot be relied on'
    gate 0 hits threads 2 10
    save hits threads 0 1000
    gate 124 --format json hits threads 0 9000
    expect_json '.comparisons[0].verdict == "higher"'
}

test_one_run_with_threads_gives_no_verdict() {
    need_own_tool
    expect_threads_cloud_the_verdict
}

test_the_stock_tools_see_threads_too() {
    use_stock_tools
    expect_threads_cloud_the_verdict
}

run_tests "$@"
