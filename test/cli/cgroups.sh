#!/bin/bash
# -G on this machine. test/guest/cgroups.sh has the hardware events, and CPUs that go offline.
# shellcheck source=test/cli/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/cli/cgroup_lib.sh
. "$(dirname "$0")/cgroup_lib.sh"

CALLS=syscalls:sys_enter_getppid
# A shell asks for its parent once, before it moves.
WORK='./within a hits forks 20 5 & ./within b/inner hits threads 9 7; hits forks 2 1000; wait'

set_up() {
    need_tracefs
    make_cgroups a b/inner
}

# count OPTION...: leaves "PLACE=VALUE QUALITY" for each total in `rows`.
count() {
    run 0 with_tracefs pfcount --format json -e $CALLS "$@"
    rows=$(jq -r '[.results[] | select(.time == null) | "\(.place)=\(.value) \(.quality)"] |
        join(", ")' out)
    rows=${rows//$OWN/}
}

test_each_cgroup_has_its_own_calls_and_those_below_it() {
    set_up
    count -G "$OWN/a,$OWN/b" -G "$OWN/b/inner" -c "$WORK"
    expect_equal "$rows" '/a=100 exact, /b=63 exact, /b/inner=63 exact'
    expect_json ".results[0].at == {cgroup: \"$OWN/a\"}"
}

test_every_spelling_of_a_path() {
    local path
    set_up
    for path in "${OWN#/}/a" "$CGROUPS/a/" "0::$OWN/a" "$(./within a cat /proc/self/cgroup)" \
        "$OWN/[a]" "$OWN/a,$OWN/b/../a"; do
        count -G "$path" -c "$WORK"
        expect_equal "$rows" '/a=100 exact'
    done
}

test_a_sum_counts_a_nested_cgroup_once() {
    set_up
    count -G "$OWN/*,$OWN/*/*" --aggregate-results -c "$WORK"
    expect_equal "$rows" 'null=163 exact'
}

test_cpus_and_intervals_add_up() {
    set_up
    count -G "$OWN/a" -A --print-interval 2 -c "$WORK"
    expect_json '[.results[] | select(.time == null)] |
        length == '"$(getconf _NPROCESSORS_ONLN)"' and (map(.value) | add) == 100'
    expect_json '[.results[] | select(.time != null).value] | add == 100'
}

test_perfs_columns_have_the_cgroup_after_the_event() {
    set_up
    run 0 with_tracefs pfcount -x, -e $CALLS -G "$OWN/a" -c "$WORK"
    expect_match out "^100,,$CALLS,$OWN/a,[0-9]+,100.00,,$"
}

test_a_removed_cgroup_is_partial() {
    set_up
    count -G "$OWN/a,$OWN/b" -c './within a hits forks 1 5; rmdir $CGROUPS/a; mkdir $CGROUPS/a
        ./within a hits forks 1 7'
    expect_equal "$rows" '/a=5 partial, /b=0 exact'
    expect_match err "cgroup $OWN/a was removed"
}

test_a_later_match_of_a_pattern_is_noted_and_spoils_a_sum() {
    set_up
    count -G "$OWN/*" -c 'mkdir $CGROUPS/c'
    expect_equal "$rows" '/a=0 exact, /b=0 exact'
    expect_match err "$OWN/c were made during the count"
    count -G "$OWN/*" --aggregate-results -c 'mkdir $CGROUPS/d'
    expect_equal "$rows" 'null=0 partial'
}

test_the_descriptor_limit_is_raised_for_pfcount_alone() {
    need_system_wide
    make_cgroups g{1..40}
    ulimit -Sn 32
    run 0 pfcount -o result -e faults,cs -G "$OWN/g*" sh -c 'ulimit -Sn'
    expect_equal "$(cat out) $(wc -l <result)" '32 80'
}

test_a_path_that_matches_nothing_is_refused() {
    need_system_wide
    run 125 pfcount -e faults -G no/such/cgroup touch ran
    expect_match err "no cgroup"
    run 125 pfcount -e faults -G / -p $$ touch ran
    run 125 pfcount -G / --simulate touch ran
    [ ! -e ran ] || fail "the command ran"
}

run_tests "$@"
