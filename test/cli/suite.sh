#!/bin/bash
# shellcheck disable=SC2016 # The lines are for the commands' shells.
# shellcheck source=test/cli/simulate_lib.sh
. "$(dirname "$0")/simulate_lib.sh"

# The suites of hits count its calls, so each case's count is the number in its command.
write_suite() {
    need_perf_event
    printf 'events = %s\nmax-increase = 10\n' "$(breakpoint hits hit0)" >suite
    local each
    for each; do
        printf '[%s]\ncommand = hits forks 1 %s\n' "${each%=*}" "${each#*=}" >>suite
    done
}

suite() {
    run "$1" pfcount --suite suite "${@:2}"
}

save_baseline() {
    write_suite "$@"
    suite 0 --format json -o base.json
}

expect_verdicts() {
    expect_equal "$(jq -r '[.verdicts[] | "\(.case)=\(.result)"] | join(" ")' out)" "$1"
}

build_bench() {
    build_c bench -DEXTRA="$1" <<'END'
#include <stdlib.h>
static volatile unsigned sink;
#define WORK(name, turns) \
    __attribute__((noinline)) void name(void) { for (int i = 0; i < turns; i++) sink += i; }
WORK(parse, 1000000) WORK(sort, 1000000 + EXTRA) WORK(hash, 700000) WORK(print, 500000)
int main(int argc, char **argv) { (void (*[])(void)){parse, sort, hash, print}[atoi(argv[1])](); }
END
}

# project_suite CASE...
project_suite() {
    local -A lines=([parse]='./bench 0' [sort]='./bench 1' [hash]='./bench 2' [print]='./bench 3'
        [sets]="/usr/bin/python3 -SIc 'sorted({str(n) for n in range(3000)})'"
        [sums]="/usr/bin/python3 -SIc 'sum(range(9000))'"
        [loop]='i=0; while [ $i -lt 200 ]; do i=$((i + 1)); done'
        [pipe]='seq 2000 >lines; sort -r lines >sorted' [added]='seq 10 >ten')
    local name
    printf 'simulate = yes\nreproducible = yes\nevents = instructions\nmax-increase = 1\n'
    for name; do
        printf '[%s]\ncommand = %s\n' "$name" "${lines[$name]}"
    done
}

test_a_projects_suite_is_steady_and_names_the_function_that_got_worse() {
    need_own_tool
    need /usr/bin/python3
    need_plain_build "the sanitizers add nothing to twenty equal runs"
    build_bench 0
    project_suite parse sort hash print sets sums loop pipe >suite
    suite 0 --format json -o base.json --jobs 2
    for _ in $(seq 20); do
        suite 0 --baseline base.json --jobs 2
    done
    build_bench 31000
    project_suite pipe added sums print hash loop sort sets parse >suite
    suite 124 --baseline base.json --export json:new.json --export markdown:new.md
    expect_match err 'sort: instructions .*most in sort'
    expect_json '.verdicts | (.[0] | .case == "sort" and .change > 0.028 and .change < 0.032) and
        (map(.result) == ["failed"] + [range(7) | "passed"] + ["new"])' new.json
    expect_json '.moves | max_by(.difference).function == "sort"' new.json
    expect_match <(grep -m 3 '^|' new.md | tail -n 1) 'failed.*`sort`'
}

test_cases_are_matched_by_name() {
    save_baseline a=100 b=200 c=300
    write_suite d=5 c=300 b=230 a=105
    suite 124 --baseline base.json --format json
    expect_verdicts 'b=failed a=passed c=passed d=new'
    expect_json '[.verdicts[].change] | .[0] == 0.15 and .[1] == 0.05'
}

test_a_lost_case_fails_unless_it_was_left_out_on_purpose() {
    save_baseline a=100 b=200
    suite 0 --baseline base.json --only '^a' --format json
    expect_verdicts 'a=passed'
    write_suite a=100
    suite 125 --baseline base.json --format json
    expect_verdicts 'b=lost a=passed'
    suite 0 --baseline base.json --skip-missing
    expect_match out '\bb\b'
}

test_a_part_of_the_suite_does_not_replace_its_baseline() {
    save_baseline a=100 b=200
    suite 0 --baseline base.json --only '^a' --format json -o base.json
    expect_json '.commands | length == 2' base.json
}

test_a_failing_case_does_not_stop_the_others() {
    write_suite a=1
    printf '[broken]\ncommand = exit 7\n[last]\ncommand = hits forks 1 9\n' >>suite
    suite 7 --format json
    expect_verdicts 'broken=error a=counted last=counted'
    expect_json '.results[] | select(.at.case == "last") | .value == 9'
}

test_the_command_line_wins_over_a_case_and_a_case_over_the_settings() {
    save_baseline a=100 b=100
    write_suite a=115 b=115
    printf 'max-increase = 20\nrepeat = 2\n' >>suite
    suite 124 --baseline base.json --format json
    expect_verdicts 'a=failed b=passed'
    expect_json '[.commands[].run_count] == [1, 2]'
    suite 0 --baseline base.json --format json --max-increase 16 -r 3
    expect_json '[.commands[].run_count] == [3, 3]'
}

test_a_section_may_sweep() {
    write_suite 'n-{n}={n}'
    echo 'param = n=1,6,9' >>suite
    suite 0 --format json
    expect_json '[.results[] | [.at.case, .value]] == [["n-1", 1], ["n-6", 6], ["n-9", 9]]'
}

test_jobs_give_the_counts_of_one_job_in_the_same_order() {
    need_own_tool
    printf 'simulate\nevents = instructions\nno-shell = yes\n' >suite
    printf '[%s]\ncommand = loop-%s\n' long 1000000 short 100000 again 100000 >>suite
    suite 0 --jobs 3 --format json
    expect_json '[.results[] | [.at.case, .value]] ==
        [["long", 2000004], ["short", 200004], ["again", 200004]]'
    run 125 pfcount --jobs 2 -c true -c true
    expect_match err 'needs --simulate'
}

test_a_suite_as_people_save_it() {
    local event
    event=$(breakpoint hits hit0)
    need_perf_event
    {
        printf '\xef\xbb\xbf# Benchmarks\r\n\r\n  Events : "%s"  ; why\r\n--repeat = 2\r\n' "$event"
        printf 'No_Shell = Yes\r\n\r\n[ a b ]  # first\r\n\tCOMMAND=hits forks \\\r\n  1 4\r\n'
        printf '[c]\r\nno-shell = off\r\ncommand = echo "#"; hits forks 1 5'
    } >suite
    suite 0 --format json
    expect_json '[.results[] | [.at.case, .runs]] == [["a b", [4, 4]], ["c", [5, 5]]]'
}

test_a_bad_suite_names_its_line_and_runs_nothing() {
    refused() {
        printf '[first]\ncommand = touch ran\n\n%b\n' "$1" >suite
        suite 125
        expect_match <(paste -s err) "suite: line $2"
        [ ! -e ran ] || fail "a case ran"
    }
    refused '[b]\ncomand = true' '5.*did you mean command'
    refused '[b]\ncommand = true\nmax-increse = 1' '6.*did you mean max-increase'
    refused '[b-{size}]\ncommand = true' '4.*\{size\}, which is no parameter'
    refused '[first]\ncommand = true' "4.*two cases are named 'first'"
    refused '[b{n}]\ncommand = true\nparam = n=1..10000' '4.*limit of 10000'
    refused '[b]\nrepeat = 2' '4.*has no command'
    refused '[b]\ncommand = true\nrepeat = many' '6.*not a whole number'
    refused 'simulate = yes' '4.*for the whole suite'
    refused 'command = true' '4.*set twice'
    refused '[b' 4
    truncate -s 5M suite
    suite 125
    expect_match err 'limit|larger'
}

test_a_saved_result_runs_nothing() {
    printf 'events = page-faults\n[a]\nsetup = touch ran\ncommand = touch ran\n' >suite
    suite 0 --format json -o saved.json
    rm ran
    run 0 pfcount --report saved.json --baseline saved.json
    run 0 pfcount --history saved.json
    [ ! -e ran ] || fail "it ran"
}

run_tests "$@"
