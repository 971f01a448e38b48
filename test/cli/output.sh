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

test_documents_with_intervals_are_appended_whole() {
    for _ in {1..6}; do
        pfcount --append -o all --format json --print-interval 5 -e page-faults sleep 0.1 &
    done
    wait
    jq -s . all >out
    expect_json 'length == 6 and all(.[]; (.results | length) > 1 and .results[-1].time == null)'
}

# on_a_full_disk SET-UP: the outfile holds "old" before.
on_a_full_disk() {
    run 0 unshare -m sh -c 'mount -t tmpfs -o size=16k none disk && echo old >disk/result && '"$1"'
        cat /dev/zero >disk/rest 2>/dev/null
        pfcount -r 200 -e page-faults --format json -o disk/result true; echo $?
        cat disk/result; ls disk'
    expect_match err 'No space left'
    expect_match err '"results"'
}

test_a_full_disk_spares_the_old_outfile() {
    mkdir disk
    unshare -m mount -t tmpfs none disk 2>/dev/null || skip "a private mount needs root"
    on_a_full_disk true
    expect_equal "$(xargs <out)" "125 old rest result"
    on_a_full_disk 'ln disk/result disk/twin'
    expect_equal "$(xargs <out)" "125 old rest result twin"
}

test_a_replaced_outfile_keeps_its_mode_and_its_other_names() {
    seq 1000 | tee plain linked >target
    chmod 640 plain && ln linked twin && ln -s target symbolic
    for name in plain linked symbolic; do
        run 0 pfcount -o $name -e duration_time true
    done
    expect_equal "$(stat -c %a plain) $(readlink symbolic)" "640 target"
    expect_equal "$(cat plain twin target | cut -d ' ' -f 2 | xargs)" "$(echo duration_time{,,})"
}

test_an_outfile_that_the_command_moves_is_made_again() {
    run 0 pfcount -o result -e page-faults mv result elsewhere
    expect_match result page-faults
}

test_ranks_that_share_an_outfile_are_warned_before_the_run() {
    export PMI_RANK=3 PMI_SIZE=4
    run 0 pfcount -o result -e duration_time -c 'cp err err-at-start'
    expect_match err-at-start 'rank 3 of 4.*%r'
    for name in 'result.%r' result.3 'result --append'; do
        # shellcheck disable=SC2086
        run 0 pfcount -o $name -e duration_time true
        expect_no_match err rank
    done
}

run_tests "$@"
