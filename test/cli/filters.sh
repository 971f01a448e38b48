#!/bin/bash
# --filter, --tid and -d.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

WRITE=syscalls:sys_enter_write
# Seven writes of 3 bytes to stdout, and a child's five of 10 bytes to descriptor 3.
WORK=(sh -c 'for i in 1 2 3 4 5 6 7; do echo ab; done >/dev/null; /usr/bin/python3 -Sc "import os
for i in range(5): os.write(3, bytes(10))" 3>/dev/null')

count() {
    need /usr/bin/python3
    need_tracefs
    run 0 with_tracefs pfcount --format json "$@" "${WORK[@]}"
}

test_one_tracepoint_with_two_filters_is_two_measures() {
    count -e $WRITE --filter 'fd == 1' -e $WRITE --filter 'fd == 3' -e $WRITE
    expect_json '[.results[] | [.filter, .value]] == [["fd == 1", 7], ["fd == 3", 5], [null, 12]]'
}

test_perf_gives_the_same_count() {
    need perf
    count -e $WRITE --filter 'fd == 1'
    with_tracefs perf stat -x, -o theirs -e $WRITE --filter 'fd == 1' "${WORK[@]}"
    expect_json ".results[0].value == $(grep $WRITE theirs | cut -d, -f1)"
}

test_several_filters_must_all_hold() {
    count -e $WRITE --filter 'fd > 0' --filter 'count == 10'
    expect_json '.results[0].value == 5'
}

test_a_filter_holds_in_every_way_of_counting() {
    local way
    for way in --per-task '--per-task --print-interval 5' '-r 2' '--exec-pattern python'; do
        # shellcheck disable=SC2086
        count $way -e $WRITE --filter 'fd == 3'
        expect_json '[.results[] | select(.time == null).value] | add == 5'
    done
}

test_a_baseline_with_another_filter_is_not_like() {
    count -e $WRITE --filter 'fd == 1'
    mv out saved.json
    run 125 with_tracefs pfcount -e $WRITE --filter 'fd == 3' --baseline saved.json \
        --max-increase 1 true
    expect_match err 'where fd == 1, and this result where fd == 3'
}

test_a_bad_filter_lists_the_fields() {
    need_tracefs
    run 125 with_tracefs pfcount -e $WRITE --filter 'descriptor == 1' touch ran
    expect_match err 'fields are .*fd, buf, count'
    [ ! -e ran ] || fail "the command ran"
}

test_a_string_of_the_programs_is_matched_or_refused() {
    need_tracefs
    local event=(with_tracefs pfcount -e syscalls:sys_enter_openat --filter)
    touch wanted
    run 125 "${event[@]}" 'filename == "wanted"' cat wanted
    expect_match err '\.ustring'
    "${event[@]}" 'filename.ustring == "wanted"' cat wanted wanted >out 2>err ||
        skip "this kernel has no .ustring"
    expect_match out '^2 '
}

test_a_filter_needs_a_tracepoint_before_it() {
    run 125 pfcount --filter 'fd == 1' -e faults true
    need_perf_event
    run 125 pfcount -e faults --filter 'fd == 1' true
    expect_match err 'not a tracepoint'
}

# Thread N touches N thousand pages, once it is told to.
test_single_threads() {
    need_perf_event
    need python3
    mkfifo go finished
    python3 -Sc 'import mmap, threading
start = threading.Event()
def work(pages):
    memory = mmap.mmap(-1, pages * 4096)
    memory.madvise(mmap.MADV_NOHUGEPAGE)
    start.wait()
    for i in range(pages): memory[i * 4096] = 1
threads = [threading.Thread(target=work, args=(n * 1000,)) for n in (1, 2, 4)]
for thread in threads: thread.start()
print(*[thread.native_id for thread in threads], flush=True)
open("go").read()
start.set()
for thread in threads: thread.join()
open("finished", "w").close()' >threads &
    wait_until test -s threads
    local first third pages=$((5000 * 4096 / $(getconf PAGESIZE)))
    read -r first _ third <threads
    run 0 pfcount -e faults --tid "$first,$third" -c ': >go; cat finished'
    expect_between "$(count_of faults)" $pages $((pages + 100))
}

test_detail_adds_perfs_cache_events() {
    sapphire_rapids_sysroot
    run 0 pfcount-fake --format json -d true
    expect_json '[.results[].event] | contains(["task-clock", "L1-dcache-loads",
        "L1-dcache-load-misses", "LLC-loads", "LLC-load-misses", "LLC-miss-rate"]) and
        (contains(["dTLB-loads"]) | not)'
    run 0 pfcount-fake --format json -dd -e cs true
    expect_json '[.results[].event] | .[0] == "cs" and
        contains(["L1-icache-load-misses", "dTLB-loads", "iTLB-load-misses"])'
}

run_tests "$@"
