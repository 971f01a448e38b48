#!/bin/bash
# The command line.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# bad PATTERN ARGUMENT...
bad() {
    run 125 pfcount "${@:2}"
    expect_match err "$1"
    expect_equal "$(cat out)" ""
}

test_options_end_at_the_command() {
    run 0 pfcount -o result -e page-faults echo -e -V --format
    expect_equal "$(cat out)" "-V --format"
    run 0 pfcount -o result -e page-faults -- echo --
    expect_equal "$(cat out)" "--"
}

test_help_and_version() {
    run 0 pfcount --help
    expect_match out '^  -l, --show-events\[=REGEX\] +list'
    expect_equal "$(awk 'length > 80' out)" ""
    run 0 pfcount -V
    expect_equal "$(cat out)" "pfcount 2.0.0"
}

test_unknown_options() {
    bad "did you mean --repeat" --repaet 3 true
    bad "ambiguous: it may be --user-level or --us-counter-format" --us true
    bad "unknown option '-Z'" -Z true
    bad "-e needs an argument" -e
    bad "--append takes no argument" --append=yes true
}

test_bad_values() {
    bad "--repeat: '0' is not a whole number from 1 to 1000000" -r 0 true
    bad "--repeat: '1000001'" -r 1000001 true
    bad "--format: 'xml' is not one of text, csv" --format xml true
    bad "--split: 'cpus'" --split cpus true
    bad "'0,5' is not a positive number of seconds" -t 0,5 true
    bad "'-1' is not a positive number of milliseconds" --print-interval -1 true
    bad "'nan'" -t nan true
    bad "--attach-task: 'me'" -p me
    bad "bad CPU list '3-1'" --cpu-list 3-1 true
    bad "'1,5' is not a percentage" --max-increase 1,5 -c true -c true
    bad "'x' is not a privilege level" -e cs --priv-levels x true
    bad "more items than its -e has events" --priv-levels u,k -e cs true
    bad "metric k: its formula names no event" -m 'k=2*3' true
    bad "--outfile is empty" -o '' true
    bad "--pmu: it can be given only once" --pmu power7 --pmu ppc750 -I
}

test_options_that_cannot_go_together() {
    bad "no command to count" -e cs
    bad "put the whole line in quotes" -c ls /tmp
    bad "--simulate cannot be used with --system-wide" --simulate -a true
    bad "--replay cannot be used with --trace" --replay a --trace b
    bad "--replay runs no command" --replay log true
    bad "--report needs" --report
    bad "--append needs --outfile" --append true
    bad "--wait-all needs a command" -a --wait-all
    bad "--max-increase needs --baseline" --max-increase 1 true
    bad "--print-interval follows one run" --print-interval 10 -c true -c true
    bad "cannot be used with --warmup" --print-interval 10 --warmup 1 true
    bad "--switch-timeout needs --split time" --split runs --switch-timeout 5 true
    bad "only text or json" --format csv -I
}

test_more_events_than_the_limit_are_refused() {
    bad 'more than 4096 events' -e "$(printf 'cs,%.0s' {1..4096})cs" true
}

test_verbose_prints_the_plan_on_stderr() {
    run 0 pfcount -v -e page-faults true
    expect_match err '^Plan: 1 set, 1 run'
    expect_equal "$(wc -l <out)" 1
}

test_every_refusal_of_two_options_says_what_to_do_instead() {
    local first second refused=0 options=(-a -p1 --per-task --no-inherit --function=f --simulate
        --trigger-code-start-address=f --trigger-start-delay=1 --print-interval=1 -r2 --split=runs
        --switch-timeout=1 --replay=log --trace=log --reconcile --baseline=b "-x," --format=csv -I
        --check-events-only --append --pin-command --assume-wraps --max-increase=1 -k)
    for first in "${options[@]}"; do
        for second in "${options[@]}"; do
            run 125 pfcount --pmu no-such-model "$first" "$second" -c true
            grep -Eq 'cannot be used with| needs | runs no | prints only' err || continue
            [ "$(wc -l <err)" = 2 ] || fail "no remedy: $first $second"
            expect_no_match err 'leave one of them out'
            refused=$((refused + 1))
        done
    done
    expect_between $refused 300 600
}

run_tests "$@"
