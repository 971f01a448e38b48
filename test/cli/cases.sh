#!/bin/bash
# Names, hooks, failures, -r auto and sweeps.
# shellcheck disable=SC2016 # The lines are for the commands' shells.
# shellcheck source=test/cli/results_lib.sh
. "$(dirname "$0")/results_lib.sh"

count() {
    run "$1" pfcount --format json -e page-faults "${@:2}"
}

test_names_reach_the_rows_and_the_commands() {
    count 0 --name short -c true --name long -c 'true; true'
    expect_json '[.commands[].name] == ["short", "long"] and [.results[].at.case] == ["short", "long"]'
    count 0 --name only true
    expect_json '.results[0].at.case == "only"'
    count 125 --name a --name b -c true -c true -c true
    expect_match err '--name is given 2 times, for 3 commands'
    count 125 --name a -c true -c 'touch ran'
    expect_match err "two cases are named 'a'"
    [ ! -e ran ] || fail "a case ran"
}

test_hooks_run_in_their_order() {
    count 0 -r 2 --warmup 1 --setup 'echo setup-a >>log' --setup 'echo setup-b >>log' \
        --prepare 'echo prepare >>log' --cleanup 'echo cleanup >>log' \
        -c 'echo a >>log' -c 'echo b >>log'
    expect_equal "$(xargs <log)" "setup-a prepare a prepare a prepare a cleanup $(
    )setup-b prepare b prepare b prepare b cleanup"
}

test_hooks_are_not_counted() {
    need_breakpoints
    run 0 pfcount -e "$(calls_of hit0)" --setup 'hits forks 1 5' --prepare 'hits forks 1 7' \
        --cleanup 'hits forks 1 9' hits forks 1 3
    expect_equal "$(count_of "$(calls_of hit0)")" 3
}

test_cleanup_follows_a_failure_and_a_failed_setup_runs_nothing() {
    count 3 -r 5 --cleanup 'echo cleaned >>log' -c 'echo ran >>log; exit 3'
    expect_equal "$(xargs <log)" 'ran cleaned'
    count 125 --setup false touch ran
    expect_match err 'setup'
    [ ! -e ran ] || fail "it ran without its setup"
}

test_no_shell_splits_as_a_shell_would_but_expands_nothing() {
    local words="'a b' \"c \\\" d\" e\\ f ''"
    run 0 pfcount -o result -e page-faults --no-shell -c "printf [%s] $words"
    expect_equal "$(cat out)" "$(sh -c "printf [%s] $words")"
    run 0 pfcount -o result -e page-faults --no-shell -c 'echo $HOME > file'
    expect_equal "$(cat out)" '$HOME > file'
    expect_match err 'is plain text'
    count 125 --no-shell -c "echo 'open"
    expect_match err 'quote is not closed'
}

test_ignored_failures_are_recorded_and_never_pass_a_gate() {
    local line='echo >>runs; test "$(wc -l <runs)" != 2'
    run 0 pfcount --format json -o base.json -e page-faults -r 4 -c 'true'
    run 0 pfcount --format json -e page-faults -r 4 --ignore-failure -c "$line"
    expect_json '[.endings[].status] == [0, 1, 0, 0] and .commands[0].failed_runs == 1'
    rm runs
    count 125 -r 4 --ignore-failure --baseline base.json --max-increase 10000 -c "$line"
}

test_output_is_discarded_through_a_pipe() {
    count 0 --no-cmd-output=pipe -c 'test -p /dev/stdout && seq 300000 && seq 3 >&2'
    expect_equal "$(cat err)" ''
    count 1 --no-cmd-output -c 'test -p /dev/stdout'
}

test_wall_time_is_compared_last_and_only_a_named_limit_covers_it() {
    need_perf_event
    run 0 pfcount -r 3 --no-shell --max-increase 1000 -c 'sleep 0' -c 'sleep 0.2'
    expect_match <(tail -n 1 out) '^# \| duration_time'
    run 124 pfcount -r 3 --no-shell --max-increase duration_time=100 -c 'sleep 0' -c 'sleep 0.2'
}

test_auto_stops_early_on_a_steady_count_and_at_its_budget_on_a_wild_one() {
    need_breakpoints
    run 0 pfcount --format json -r auto -e "$(calls_of hit0)" hits forks 1 4
    expect_json '.results[0].runs == [4, 4, 4]'
    run 0 pfcount --format json -r auto --time-budget 0.3 -e "$(calls_of hit0)" \
        -c 'echo >>runs; hits forks 1 $(($(wc -l <runs) % 2 * 100 + 1))'
    expect_match err 'used up its 0.3 s'
    expect_json '.commands[0].run_count >= 2'
}

test_a_sweep_is_the_product_of_its_parameters() {
    count 0 --param a=x,y --param n=1..5:2 --name '{a}{n}' --prepare 'echo {n} >>prepared' \
        -c 'echo {a}-{n} >>log'
    expect_equal "$(xargs <log)" 'x-1 x-3 x-5 y-1 y-3 y-5'
    expect_equal "$(xargs <prepared)" '1 3 5 1 3 5'
    expect_json '.commands[4] | .name == "y3" and .parameters == {a: "y", n: "3"}'
    count 0 --param f=0..1:0.25 --param p=08..10 --param d=3..1 true '{f}' '{p}' '{d}'
    expect_json '[.commands[].parameters] | (map(.f) | unique) == ["0.00", "0.25", "0.50", "0.75", "1.00"]
        and (map(.p) | unique) == ["08", "09", "10"] and (.[:3] | map(.d)) == ["3", "2", "1"]'
}

test_a_value_stays_one_word() {
    local value
    for value in 'a b' '$(touch owned)' "it's" '"; touch owned; "' '`touch owned`' '*' '{v}'; do
        run 0 pfcount -o result -e page-faults --param "v=$value" \
            -c "printf '[%s]' {v} '{v}' \"{v}\""
        expect_equal "$(cat out)" "[$value][$value][$value]"
        run 0 pfcount -o result -e page-faults --param "v=$value" printf '[%s]' '{v}'
        expect_equal "$(cat out)" "[$value]"
    done
    count 125 --param 'v=$(touch owned)' -c 'echo `echo {v}`'
    expect_match err 'cannot be kept as one word'
    [ ! -e owned ] || fail "a value was run"
}

test_a_sweep_ends_with_its_ranking() {
    need_breakpoints
    local sweep=(-r 3 -e "$(calls_of hit0)" --param 'n=40,10,20' --param 'twin=a,b'
        --name '{n}{twin}' hits forks 1 '{n}')
    run 0 pfcount --format json "${sweep[@]}"
    expect_json '[.ranking[] | [.case, .ratio]] ==
        [["10a", 1], ["10b", 1], ["20a", 2], ["20b", 2], ["40a", 4], ["40b", 4]]'
    expect_json '[.ranking[1:][].alike] == ["10a", null, "20a", null, "40a"]'
    run 0 pfcount "${sweep[@]}"
    expect_match <(tail -n 1 out) '40b .* 4\.00'
}

test_a_hooks_parameter_may_differ_only_in_letter_case() {
    count 0 --param n=1 --param N=2,3 --prepare ': {N}' true '{n}'
    expect_json '[.commands[].name] == ["true 1 (n=1, N=2)", "true 1 (n=1, N=3)"]'
}

test_a_bad_sweep_runs_nothing() {
    refused() {
        count 125 "${@:2}" touch ran '{a}'
        expect_match err "$1"
    }
    refused 'limit of 10000' --param a=1..999999999999
    refused 'limit of 10000' --param a=1..101 --param b=1..100 --name '{a}-{b}'
    refused 'has \{b\}, which is no parameter' --param a=1 --name '{b}'
    refused 'nothing uses the parameter \{b\}' --param a=1 --param b=2
    refused 'two cases are named' --param a=1,1
    refused 'a range is' --param a=1..9:0
    [ ! -e ran ] || fail "a case ran"
}

run_tests "$@"
