#!/bin/bash
# Input at and past the figures under LIMITS in pfcount(1) and pfcount.h(3), with little memory.
# Those of logs, traces, metric files and saved results are with their other tests.
# shellcheck source=test/cli/results_lib.sh disable=SC2016
. "$(dirname "$0")/results_lib.sh"

MIB=$((1 << 20))

# capped MIB STATUS ARGUMENT...: runs pfcount in so much address space.
capped() {
    need_plain_build "the sanitizers need more address space"
    run "$2" sh -c 'ulimit -v "$0" && exec pfcount "$@"' $(($1 * 1024)) "${@:3}"
}

# refused MIB MESSAGE ARGUMENT...
refused() {
    capped "$1" 125 "${@:3}"
    expect_match err "$2"
}

# repeated COUNT CHARACTER
repeated() {
    head -c "$1" /dev/zero | tr '\0' "$2"
}

# pad FILE BYTES: with line ends.
pad() {
    local size
    size=$(wc -c <"$1")
    repeated $(($2 - size)) '\n' >>"$1"
}

# table [ENTRY]: one CPU with an event, and perhaps this entry.
table() {
    export PFCOUNT_TABLES=index
    mkdir -p tables/x86/chip
    echo 'GenuineIntel-6-8F,v1,chip,core' >tables/x86/mapfile.csv
    echo "[{\"EventName\": \"tick\", \"EventCode\": \"1\"}${1:+, $1}]" >tables/x86/chip/events.json
}

test_a_file_of_a_table() {
    local file=tables/x86/chip/events.json message='events.json is larger than the limit of 32 MiB'
    table
    pad $file $((32 * MIB))
    capped 64 0 --import-tables tables
    echo >>$file
    refused 32 "$message" --import-tables tables
    ln -sf /dev/zero $file
    refused 64 "$message" --import-tables tables
}

test_a_formula_of_a_table() {
    table "{\"MetricName\": \"m\", \"MetricExpr\": \"tick +$(repeated 16377 ' ')1\"}"
    capped 32 0 --import-tables tables
    sed -i 's/tick +/& /' tables/x86/chip/events.json
    refused 32 'MetricExpr is longer than the limit of 16384 bytes' --import-tables tables
    table "{\"MetricName\": \"m\", \"MetricExpr\": \"$(repeated 16000 '(')\"}"
    refused 32 'the limit is 64 levels' --import-tables tables
}

test_a_mapfile() {
    local file=tables/x86/mapfile.csv row=GenuineIntel-6-8F,v1,chip,core
    table
    yes $row | head -n 1000 >$file
    capped 32 0 --import-tables tables
    echo $row >>$file
    refused 32 'line 1001: .*the limit of 1000$' --import-tables tables
    ln -sf /dev/stdin $file
    yes '' | refused 32 'line 1001: .*the limit of 1000$' --import-tables tables
    refused 32 'line 1 is longer than the limit of 1 MiB' --import-tables tables </dev/zero
}

# Each of 64 CPUs has a standard event of 1 MiB eight times.
test_tables_that_would_make_too_large_an_index() {
    local cpu
    table "$(yes '{"ArchStdEvent": "long"}' | head -n 8 | paste -s -d ,)"
    echo "[{\"EventName\": \"long\", \"BriefDescription\": \"$(repeated $MIB x)\"}]" \
        >tables/x86/standard.json
    for cpu in {1..63}; do
        ln -s chip "tables/x86/chip$cpu"
        echo "GenuineIntel-7-$cpu,v1,chip$cpu,core" >>tables/x86/mapfile.csv
    done
    refused 1200 'larger than the limit of 512 MiB' --import-tables tables
    [ ! -e index/tables.index ] || fail "an index was written"
}

test_a_table_that_standard_entries_multiply() {
    table "$(yes '{"ArchStdEvent": "long"}' | head -n 5000 | paste -s -d ,)"
    echo "[{\"EventName\": \"long\", \"BriefDescription\": \"$(repeated $MIB x)\"}]" \
        >tables/x86/standard.json
    refused 200 'larger than the limit of 64 MiB' --import-tables tables
}

test_a_lack_of_memory_is_not_blamed_on_a_table() {
    table "$(yes '{}' | head -n 1000000 | paste -s -d ,)"
    refused 64 '^pfcount: out of memory$' --import-tables tables
}

test_an_index_is_never_read_whole() {
    table
    capped 32 0 --import-tables tables
    truncate -s $((512 * MIB + 1)) index/tables.index
    refused 32 "tables, index/tables.index, " --pmu chip -i tick
    ln -sf /dev/zero index/tables.index
    refused 32 "tables.index, is not an index" --pmu chip -i tick
}

# cases COUNT: a suite.
cases() {
    echo 'events = duration_time'
    seq "$1" | sed 's/.*/[c&]\ncommand = true/'
}

test_the_size_of_a_suite() {
    local message='larger than the limit of 4 MiB'
    cases 1 >suite
    pad suite $((4 * MIB))
    capped 32 0 --suite suite
    echo >>suite
    refused 32 "$message" --suite suite
    refused 32 "$message" --suite /dev/zero
    yes '[case]' | refused 32 "$message" --suite -
}

test_the_cases_of_a_suite() {
    cases 10000 >suite
    capped 64 0 --suite suite --only '^c10000$'
    cases 10001 >suite
    refused 64 'line 20002: .*cases than the limit of 10000$' --suite suite
}

# The heading is one of a case's keys, as its name.
test_the_keys_of_a_case() {
    cases 1 >suite
    yes 'max-increase = 1' | head -n 254 >>suite
    capped 32 0 --suite suite
    echo 'max-increase = 1' >>suite
    refused 32 'line 258: .*settings than the limit of 256$' --suite suite
}

# sweep COUNT VALUES: a suite whose case has so many parameters.
sweep() {
    printf '%s\n' 'events = duration_time' "[c$(seq -s '' -f '-{p%g}' "$1")]" 'command = true'
    seq -f "param = p%g=$2" "$1"
}

test_the_parameters_of_a_case() {
    sweep 32 1 >suite
    capped 32 0 --suite suite
    sweep 33 1 >suite
    refused 32 'line 36: --param: .*the limit of 32$' --suite suite
    sweep 32 1..4 >suite # 2^64 cases.
    refused 32 'cases than the limit of 10000$' --suite suite
    sweep 1 1..10000 >suite
    capped 64 0 --suite suite --only '^c-10000$'
    sweep 1 0..10000 >suite
    refused 32 'values than the limit of 10000$' --suite suite
    sweep 1 "$(repeated 10000 ,)" >suite
    refused 32 'values than the limit of 10000$' --suite suite
}

test_a_sweep_that_is_too_large_when_written_out() {
    printf '[c-{n}]\nparam = n=1..10000\ncommand = true %s\n' "$(repeated 7000 x)" >suite
    refused 32 'larger than the limit of 64 MiB$' --suite suite
    printf '[c]\nparam = n=%s\ncommand = true %s\n' "$(repeated 9000 x)" \
        "$(yes '{n}' | head -n 9000 | xargs)" >suite
    refused 32 'larger than the limit of 64 MiB$' --suite suite
    { echo 'param = n=1..10000' && cases 10000; } >suite
    refused 200 'more values than the limit of 1000000$' --suite suite
}

test_a_history_in_which_no_result_begins_or_ends() {
    refused 32 'no result begins within the limit of 256 MiB' --history /dev/zero
    yes '{' | refused 320 'a result is larger than the limit of 256 MiB' --history -
}

# Whole results are slower to read, so test/unit/history_test.c has those, and the counts.
test_the_results_of_a_history() {
    synthetic whole.json a=1
    yes '{"version":' | head -n 999999 >history
    capped 32 0 --history history whole.json
    yes '{"version":' | refused 32 'past the limit of 1000000 results$' --history -
}

test_the_courses_of_a_history() {
    seq -s , -f '{"event": "a", "value": 1, "place": "CPU%g"}' 200001 |
        sed 's/.*/{"version": 1, "source": "live", "results": [&]}/' >history
    refused 320 'past the limit of 200000 courses$' --history history
}

test_the_functions_of_a_saved_result() {
    local owner
    for owner in '' '.commands[0]'; do
        synthetic saved.json a=1 -- "$owner.counted.functions = [range(4096) | tostring]"
        capped 32 0 --report saved.json
        synthetic saved.json a=1 -- "$owner.counted.functions = [range(4097) | tostring]"
        refused 32 'functions than the limit of 4096$' --report saved.json
    done
}

# The command is already running, so what is past a limit of --control marks the counts.
controlled() {
    need_perf_event
    [ -p ctl ] || mkfifo ctl
    capped "$1" 0 --format json -e page-faults --control fifo:ctl -c "$2 >ctl"
}

test_a_command_of_control() {
    local name
    name=$(repeated $((4095 - 6)) x)
    controlled 32 "printf '%s\n' 'begin $name' 'end $name'"
    expect_json ".results[0] | .at.region == \"$name\" and .quality != \"partial\""
    controlled 32 "echo 'begin x$name'"
    expect_match err 'over 4,095 bytes'
    expect_json '.results | length == 1 and .[0].quality == "partial"'
}

test_the_regions_of_control() {
    controlled 256 "seq 65537 | sed 's/.*/end &/'"
    expect_equal "$(grep -c '"event": "calls"' out)" 65536
    expect_match out 'more regions than the limit'
}

test_an_endless_channel_ends_with_the_command() {
    need_perf_event
    capped 32 0 -e page-faults --control fd:3 sleep 0.1 3</dev/zero
    yes | capped 32 0 -e page-faults --control fd:0 sleep 0.1
    expect_match out 'partial, a command was not understood'
    repeated $((1 << 50)) x | capped 32 0 -e page-faults --control fd:0 sleep 0.1
}

# with_room RECORDS: runs the markers when the rest of their memory is taken. By the layout in
# pfcount.h(3), records of 320 bytes begin at 296, and the next one's offset is kept at 16.
with_room() {
    local used=$((296 + ((256 * MIB - 296) / 320 - $1) * 320)) bytes bit
    bytes=$(for bit in 0 8 16 24; do printf '\\%03o' $((used >> bit & 255)); done)
    capped 320 0 --regions --format json -e page-faults -c "printf '$bytes' |
        dd of=\$PFCOUNT_REGIONS_1 bs=1 seek=16 conv=notrunc status=none; marked overlapping"
}

test_the_markers_memory() {
    need_perf_event
    [[ $(uname -m) =~ x86_64|aarch64 ]] || skip "markers work only on x86-64 and arm64"
    with_room 2
    expect_json '[.results[] | select(.event == "page-faults") | [.value, .quality]] ==
        [[21, "exact"], [320, "exact"]]'
    with_room 1
    expect_match err 'filled their 256 MiB'
    expect_json '.results | length == 2 and all(.quality == "partial")'
    refused 32 'must allow a sparse file of 257 MiB' --regions -e page-faults touch ran
    [ ! -e ran ] || fail "the command ran"
}

run_tests "$@"
