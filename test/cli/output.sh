#!/bin/bash
# Where results go, and that they are never lost.
# shellcheck source=test/cli/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"

test_an_outfile_is_replaced_and_the_streams_are_left_alone() {
    seq 1000 >result
    run 0 pfcount --format json -o result -e page-faults -c 'echo one; echo two >&2'
    expect_equal "$(cat out)" one
    expect_match err '^two$'
    expect_json '.results[0].event == "page-faults"' result
}

test_json_on_stdout_sends_the_commands_output_to_stderr() {
    run 0 pfcount --format json -e page-faults -c 'seq 3 | sort -r'
    expect_json '.commands[0].argv == ["sh", "-c", "seq 3 | sort -r"]'
    expect_equal "$(grep -v '^pfcount' err | xargs)" "3 2 1"
}

test_no_cmd_output_discards_both_streams() {
    run 0 pfcount --no-cmd-output -e page-faults -c 'echo one; echo two >&2'
    expect_no_match out one
    expect_no_match err two
}

test_times_go_to_stderr_where_the_format_has_no_room() {
    run 0 pfcount --show-time --format csv -e page-faults sleep 0.1
    expect_match err 'real 0h00m[0-9]{2}\.[0-9]{3}s user'
    expect_equal "$(wc -l <out)" 2
}

test_an_outfile_that_cannot_be_opened_stops_the_run() {
    run 125 pfcount -o no/such/folder -e page-faults touch ran
    expect_match err 'cannot open the outfile no/such/folder'
    [ ! -e ran ] || fail "the command ran"
}

test_a_refused_run_leaves_the_outfile_as_it_was() {
    echo old >result
    run 125 pfcount -o result -e no-such-event true
    run 127 pfcount -o result -e page-faults no-such-command
    run 1 pfcount -o result -i zzzzzz
    expect_equal "$(cat result)" old
    run 127 pfcount -o new -e page-faults no-such-command
    [ ! -e new ] || fail "an empty outfile was left"
}

test_a_full_disk_gives_125_and_the_results_on_stderr() {
    run 125 pfcount -o /dev/full -e page-faults true
    expect_match err 'No space left'
    expect_match err '^[0-9]+ page-faults'
    run 125 sh -c 'pfcount -e page-faults true >/dev/full'
    expect_match err '^[0-9]+ page-faults'
    run 125 sh -c 'pfcount --version >/dev/full'
}

test_a_write_that_stops_halfway_is_taken_back() {
    need_plain_build "the sanitizers' own files are limited too"
    head -c 1000 /dev/zero >result
    (
        ulimit -f 1
        pfcount --append --format json -o result -e page-faults true 2>&1 || echo "status $?"
    ) | cat >err
    expect_match err 'status 125'
    expect_match err '"results"'
    expect_equal "$(wc -c <result)" 1000
}

test_a_closed_pipe_gives_125_and_the_results_on_stderr() {
    { pfcount -e page-faults -c 'while [ ! -e closed ]; do sleep 0.01; done' 2>err || echo $? >out; } |
        { exec <&- && touch closed; }
    expect_equal "$(cat out)" 125
    expect_match err '^[0-9]+ page-faults'
}

test_closed_streams_do_not_lead_into_the_outfile() {
    pfcount -o result -e page-faults -c 'echo one; echo two >&2; ! [ -e /proc/$$/fd/1 ]' >&- 2>&- <&-
    expect_equal "$(awk '{ print $2 }' result)" page-faults
    run 125 sh -c 'pfcount -e page-faults touch ran >&-'
    [ ! -e ran ] || fail "the command ran with nowhere to put the results"
}

test_an_outfile_that_the_command_removes_is_made_again() {
    run 0 pfcount -o result -e page-faults rm result
    expect_match result page-faults
}

test_dev_stderr_as_the_outfile_keeps_what_is_there() {
    run 0 pfcount -o /dev/stderr -e page-faults -c 'echo from the command >&2'
    expect_match err '^from the command$'
    expect_match err '^[0-9]+ page-faults'
}

test_an_input_is_never_the_outfile() {
    printf 'a\n1\n5\n' >log
    run 125 pfcount --counter-width 32 --replay log -o ./log
    expect_match err 'also an input'
    expect_equal "$(wc -l <log)" 3
}

test_the_name_may_hold_the_host_the_pid_and_the_rank() {
    SLURM_PROCID=7 sh -c 'echo $$ >pid; exec pfcount -o "%h.%p.%r.100%%" -e page-faults true'
    expect_match "$(uname -n).$(cat pid).7.100%" page-faults
    run 125 pfcount -o 'out.%r' -e page-faults true
    expect_match err 'needs a rank'
    run 125 pfcount -o 'out.%' -e page-faults true
    expect_match err 'use %h'
}

test_many_appenders_do_not_interleave_and_write_one_header() {
    local i events
    events=$(printf 'page-faults,%.0s' {1..199})task-clock
    for i in {1..16}; do
        pfcount --append -o all.csv --format csv -e "$events" true 2>/dev/null &
    done
    wait
    expect_equal "$(grep -c '^event,' all.csv) $(wc -l <all.csv)" "1 $((1 + i * 200))"
    expect_equal "$(awk -F, 'NR > 1 && ($1 == "task-clock") != (NR % 200 == 1)' all.csv)" ""
}

run_tests "$@"
