#!/bin/bash
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# log LINE...: writes a synthetic log.
log() {
    printf '%s\n' "$@" >log
}

# expect_total MODEL TOTAL VALUE...
expect_total() {
    log A "${@:3}"
    run 0 pfcount --pmu "$1" --replay log
    expect_equal "$(cat out)" "$2 A"
}

# refused REGEX OPTION...
refused() {
    run 125 pfcount --replay log "${@:2}"
    expect_match err "$1"
}

test_a_wrap_is_corrected() {
    expect_total ppc750 32 0xfffffff0 0x10
    expect_match err '1 wrap and 0 rollbacks'
    expect_total itanium2 48 0x7ffffffffff0 0x20
}

test_a_rollback_is_subtracted() {
    expect_total power7 8000 1000 5000 4800 9000
    expect_match err '0 wraps and 1 rollback$'
}

test_a_rollback_can_cross_zero() {
    expect_total power7 512 0xffffff00 0x10 0xffffffe0 0x100
}

test_the_rollback_window_is_256() {
    expect_total power7 4744 0 5000 4744
    log A 0 5000 4743
    refused 'log: line 4, column 1 \(A\).*reset' --pmu power7
    run 0 pfcount --pmu power7 --replay log --assume-wraps
    expect_equal "$(count_of A)" $((2 ** 32 + 4743))
    expect_match err 'assumed 1 wrap'
}

test_a_rollback_at_the_start_gives_no_huge_total() {
    expect_total power7 0 1000 900
    expect_match err 'cancelled 100 events from before'
}

test_interrupts_are_told_apart() {
    log kind,PM_INST_CMPL write,0x7fff0000 interrupt,0x7fffff80 write,0x7fff0000 \
        interrupt,0x80000005
    run 0 pfcount --pmu power7 --replay log --format json
    expect_json '.source == "replay" and [.results[] | .value, .quality] == [130949, "exact"]'
    expect_json '.notes | any(. == "2 interrupts: 1 true overflow, 1 rolled back, 0 spurious")'
    log kind,A write,0x7fff0000 interrupt,0x7ffffeff interrupt,0x7fffff00
    run 0 pfcount --pmu power7 --replay log
    expect_match err '0 true overflows, 1 rolled back, 1 spurious'
}

test_a_short_period_is_no_overflow_beside_a_true_one() {
    log kind,A,B write,0x7fffff9c,0x7fff0000 interrupt,0x7fffffa6,0x80000000
    run 0 pfcount --pmu power7 --replay log
    expect_equal "$(count_of A) $(count_of B)" '10 65536'
    expect_match err 'B: 1 true overflow and 0 rolled-back'
    expect_no_match err 'A: '
    run 0 pfcount --pmu power7 --replay log -e A
    expect_no_match err 'A: '
}

test_the_width_comes_from_the_model_or_the_option() {
    log A 250 4
    refused 'counter-width'
    run 0 pfcount --counter-width 8 --replay - <log
    expect_equal "$(count_of A)" 10
    refused 'cannot be told' --pmu power7 --counter-width 8
    refused 'line 2.*does not fit in a counter of 7 bits' --counter-width 7
    log A 0 0xffffffffffffffff
    run 0 pfcount --counter-width 64 --replay log
    expect_equal "$(count_of A)" 18446744073709551615
    echo 5 >>log
    refused 'line 4.*64 bits' --counter-width 64
}

test_an_empty_cell_was_not_read() {
    log A,B,C,D 1,10,,7 ,20,100, 5,,300
    run 125 pfcount --pmu power7 --replay log --format json
    expect_json '[.results[].value] == [4, 10, 200, null]'
    expect_json '.results[3].quality == "not-counted"'
    expect_json '.notes | any(test("B: not read in the last")) and any(test("C: .* first"))'
}

test_events_are_chosen_by_any_of_their_names() {
    log PM_CYC,PM_INST_CMPL,remark 0,0,start 400,100,end
    run 0 pfcount --pmu power7 --replay log -e power7::pm_cyc -m ipc
    expect_equal "$(count_of power7::pm_cyc) $(count_of instructions)" '400 100'
    expect_between "$(count_of ipc)" 0.25 0.25
    refused 'did you mean PM_CYC' --pmu power7 -e PM_CYK
    refused 'privilege levels' --pmu power7 -e PM_CYC:k
    refused 'privilege levels' --pmu power7 -e '{PM_CYC}:k'
    refused 'privilege levels' --pmu power7 -u
    run 0 pfcount --pmu power7 --replay log -e PM_CYC,other --skip-missing --format json
    expect_json '[.results[].quality] == ["exact", "unsupported"]'
}

test_logs_are_read_as_they_are_saved() {
    local text
    for text in \
        '\xef\xbb\xbfKind;A;B\r\nWRITE;0X10;1\r\n;;\r\n\r\n;0X20;1.001\r\n' \
        'sep=,\nCounter dump,,\nDate,2024-01-01,\n,,\n"kind","A","B"\nwrite,16,1\nread,32,"1,001"' \
        '# firmware 2\nA\tB\n16\t1\n// again\n32\t1001\n' \
        'POWER7 dump 1 of 1\n  A     B\n---  ----\n 16     1\n 32  1001\n' \
        '| A | B |\n|---|---|\n| 16 | 1 |\n| 32 | 1001 |\n' \
        ',A,B\r0,16.0,1\r1,32.0,1001\r'; do
        printf '%b' "$text" >log
        run 0 pfcount --pmu power7 --replay log
        expect_equal "$(xargs <out)" '16 A 1000 B'
    done
}

test_bad_logs_get_their_line_and_column() {
    log kind,A write,0x7fzz read,5
    refused "line 2, column 2 \(A\): '0x7fzz'" --pmu power7
    log A,B '#N/A,1' 2,3
    refused "line 2, column 1 \(A\): '#N/A'" --pmu power7
    log A,B 0,1 '###,2'
    refused "line 3, column 1 \(A\): '###'" --pmu power7
    log A 1 '#DIV/0!'
    refused 'line 3, column 1' --pmu power7
    log kind,A write,1 reed,5
    refused "line 3, column 1 \(kind\): 'reed'" --pmu power7
    log A,B 1,2 3,4,5
    refused 'line 3: the row has 3 cells, but the header on line 1 has 2' --pmu power7
    log 'A B' '1 2' 3
    refused 'line 3: .*1 cell' --pmu power7
    log 1,2 3,4
    refused 'line 1: .*no header' --pmu power7
    log A,a 1,2
    refused 'columns 1 and 2 are both named' --pmu power7
    log kind,time read,1
    refused 'names no event' --pmu power7
    log A
    refused 'no row of register values' --pmu power7
    printf '\xff\xfeA\0\n\0' >log
    refused 'UTF-16' --pmu power7
    rm log
    refused 'cannot read log' --pmu power7
}

test_intervals_follow_the_time_column() {
    log 'time;A' '100;0' '100,5;1000' '101;3000' '102;2900' '105,25;4000' '105,5;4500'
    run 0 pfcount --pmu power7 --replay log --print-interval 1000 --format json
    expect_json '[.results[] | [.time, .value]] ==
        [[1, 3000], [2, 0], [5.25, 1000], [5.5, 500], [null, 4500]]'
    run 0 pfcount --pmu power7 --replay log -e duration_time
    expect_equal "$(count_of duration_time)" 5500000000
    log time,A 2,0 1,5
    refused 'line 3.*goes back' --pmu power7 --print-interval 10
    log time,A 12:00,0
    refused 'line 2.*not a time' --pmu power7 --print-interval 10
    log A 0 5
    refused 'column named time' --pmu power7 --print-interval 10
}

test_memory_is_constant_and_limits_hold() {
    need_plain_build "the sanitizers need more address space"
    (echo A && seq 0 2000000) | (ulimit -v 30000 && run 0 pfcount --pmu power7 --replay -)
    expect_equal "$(count_of A)" 2000000
    tr '\0' x </dev/zero | (ulimit -v 30000 && run 125 pfcount --pmu power7 --replay -)
    expect_match err 'longer than the limit'
    seq -s , -f 'e%g' 5000 >log
    refused 'more columns than the limit' --pmu power7
}

test_a_wrap_in_an_unfinished_last_line_draws_a_note() {
    printf 'B\n4000000000\n4100000000\n41' >log
    run 0 pfcount --pmu power7 --replay log
    expect_match err 'last line.*cut off'
    echo >>log
    run 0 pfcount --pmu power7 --replay log
    expect_no_match err 'cut off'
}

run_tests "$@"
