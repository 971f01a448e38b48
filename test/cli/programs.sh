#!/bin/bash
# --exec-pattern and --exec-exclude-pattern.
# shellcheck source=test/cli/function_lib.sh
. "$(dirname "$0")/function_lib.sh"

# Each round makes 13 steps, 3 of them in three(), and `forks` has four children.
LINE='calls plain 1; calls-static plain 10; calls forks 100; ./bin/renamed plain 1000'

every_pattern() {
    mkdir bin && cp "$(command -v calls-static)" bin/renamed
    count_steps 0 "$@" --exec-pattern calls -c "$LINE"
    expect_rows_at task '- 5343'
    expect_match err 'counted these programs: calls, calls-static$'
    count_steps 0 "$@" --exec-pattern '^calls' --exec-exclude-pattern static -c "$LINE"
    expect_rows_at task '- 5213'
    count_steps 0 "$@" --exec-exclude-pattern '^calls$' --function three -c "$LINE"
    expect_rows_at task '- 3030 1010'
    count_steps 0 "$@" --exec-pattern '^\./bin/|static' --per-task -r 2 -c "$LINE"
    expect_rows_at task 'calls-static 130; renamed 13000'
    count_steps 125 "$@" --exec-pattern bin -c "$LINE"
    expect_rows_at task '- null not-counted'
    expect_match err 'every program that ran: sh, calls, calls-static, renamed'
}

test_live() {
    every_pattern
}

test_simulated() {
    need_own_tool
    every_pattern --simulate
}

test_a_program_is_counted_from_its_exec_to_the_next() {
    need_own_tool
    run 0 pfcount --simulate -e instructions --exec-pattern loop -c 'true; exec loop-100000'
    expect_equal "$(count_of instructions)" 200004
}

test_only_the_compiler_under_make() {
    need make gcc
    need_traps
    echo 'int main(void) {}' | tee a.c >b.c
    run 0 pfcount --no-cmd-output --per-task --exec-pattern '^cc1$' -e page-faults make CC=gcc a b
    expect_equal "$(sed 's/.*# //; s/\[.*//' out | xargs)" 'cc1 cc1'
}

test_a_bad_pattern_stops_the_run() {
    run 125 pfcount --exec-pattern '(' touch made
    expect_match err 'not a regular expression'
    [ ! -e made ] || fail "the command ran"
}

run_tests "$@"
