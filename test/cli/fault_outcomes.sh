#!/bin/bash
# Fails one chosen system call (test/fake/faults.c), and expects the one outcome that is right.
# shellcheck source=test/cli/function_lib.sh
. "$(dirname "$0")/function_lib.sh"
# shellcheck source=test/cli/cgroup_lib.sh
. "$SOURCE_DIR/test/cli/cgroup_lib.sh"

PFCOUNT_VALGRIND_TOOL=$(compgen -G "$BUILD_DIR/simulator/pfcount-valgrind-*")
export PFCOUNT_VALGRIND_TOOL
NO_FILES='Too many open files in system'
NO_MEMORY='Cannot allocate memory'
NO_SPACE='No space left on device'
BAD_IO='Input/output error'
WRAPPER=()

# with FAULT STATUS ARGUMENT...
with() {
    rm -f fault
    FAULT=$1 run "$2" "${WRAPPER[@]}" pfcount-faulty "${@:3}"
    [ -e fault ] || fail "$1 never came"
}

# stops FAULT MESSAGE ARGUMENT...: with no result, and that first line.
stops() {
    with "$1" 125 "${@:3}"
    expect_equal "$(cat out)" ''
    expect_equal "$(head -n 1 err)" "pfcount: $2"
}

test_the_markers_memory() {
    need_perf_event
    local cause='cannot share memory with the markers' count=(--regions -e faults marked nested)
    stops memfd_create:1 "$cause: $NO_FILES" "${count[@]}"
    stops ftruncate:1 "$cause: File too large" "${count[@]}"
    stops mmap:1 "$cause: $NO_MEMORY" "${count[@]}"
}

test_the_valgrind_tool() {
    need_own_tool
    local count=(--simulate -e instructions loop-100000)
    local copy="cannot copy $PFCOUNT_VALGRIND_TOOL into memory"
    local share='cannot share memory with the simulation'
    stops memfd_create:1 "$share: $NO_FILES" "${count[@]}"
    stops ftruncate:1 "$share: File too large" "${count[@]}"
    stops socketpair:1 "$share: $NO_FILES" "${count[@]}"
    stops memfd_create:2 "cannot make a file for Valgrind's messages: $NO_FILES" "${count[@]}"
    stops memfd_create:3 "$copy: $NO_FILES" --reproducible "${count[@]}"
    stops sendfile:1 "$copy: $NO_MEMORY" --reproducible "${count[@]}"
}

test_the_processes_of_jobs() {
    need_own_tool
    local fault
    for fault in "memfd_create:1 $NO_FILES" 'fork:1 Resource temporarily unavailable'; do
        with "${fault%% *}" 125 --simulate --jobs 2 --name a --name b -c true -c true
        expect_equal "$(grep -c "cannot start a process for --jobs: ${fault#* }" err)" 2
    done
}

test_an_import_keeps_the_old_index() {
    local import=(--import-tables "$FIXTURES/tables") cause='cannot write index/tables.index'
    export PFCOUNT_TABLES=index
    mkdir index
    echo old >index/tables.index
    stops open=x86/mapfile.csv "cannot read $FIXTURES/tables/x86/mapfile.csv: $NO_FILES" "${import[@]}"
    stops mkostemp:1 "$cause: $NO_SPACE" "${import[@]}"
    stops write:1 "$cause: $NO_SPACE" "${import[@]}"
    stops fsync:1 "$cause: $BAD_IO" "${import[@]}"
    stops rename:1 "$cause: $BAD_IO" "${import[@]}"
    expect_equal "$(cat index/*)" old
}

test_an_index_that_cannot_be_read_is_not_called_damaged() {
    local cause="the index of the vendors' tables, index/tables.index, cannot be read"
    export PFCOUNT_TABLES=index
    run 0 pfcount --import-tables "$FIXTURES/tables"
    stops open=tables.index "$cause: $NO_FILES" --pmu amdzen5 -i zen5_only
    stops mmap:1 "$cause: $NO_MEMORY" --pmu amdzen5 -i zen5_only
}

test_a_suite_and_a_history() {
    printf '[a]\ncommand = touch ran\n' >a.suite
    stops open=a.suite "cannot read a.suite: $NO_FILES" --suite a.suite
    stops read:1 "cannot read a.suite: $BAD_IO" --suite a.suite
    stops open=a.csv "cannot open the outfile a.csv: $NO_FILES" --suite a.suite --export csv:a.csv
    [ ! -e ran ] || fail "the case ran"
    cp "$FIXTURES/release-1.0/live.json" .
    stops fopen:1 "cannot open live.json: $NO_FILES" --history live.json
}

test_an_outfile_that_cannot_be_renamed_is_overwritten() {
    local fault count=(--trace "$FIXTURES/psim-clear.trace" -e loads -o folder/result)
    mkdir folder
    for fault in mkostemp:1 rename:1; do
        echo 'the old result, which is longer' >folder/result
        with $fault 0 "${count[@]}"
        expect_equal "$(cat folder/*)" '30 loads # simulated'
    done
    echo old >folder/result
    stops write:1 "cannot write the results to folder/result: $NO_SPACE" "${count[@]}"
    expect_equal "$(cat folder/*)" old
    expect_equal "$(count_of loads err)" 30
}

test_the_pipe_for_a_commands_output() {
    need_traps
    local count=(--no-cmd-output=pipe -e emulation-faults seq 100000)
    stops pipe2:1 "cannot start a process for seq: $NO_FILES" "${count[@]}"
    stops read:1 "cannot read the command's output: $BAD_IO" "${count[@]}"
    with signalfd:1 0 "${count[@]}"
    expect_equal "$(cat out err)" '0 emulation-faults'
}

test_the_stub_of_max_rss() {
    local cause='cannot start a process for true'
    stops mmap:1 "$cause: $NO_MEMORY" -e max-rss true
    stops socketpair:1 "$cause: $NO_FILES" -e max-rss true
    stops sendmsg:1 "$cause: No buffer space available" -e max-rss true
    stops recvmsg:1 "$cause: $NO_MEMORY" -e max-rss true
}

test_the_control_pipes() {
    need_traps
    local fault count=(--control 'fifo:ctl,ack' -e "$(breakpoint hits hit0)")
    mkfifo ctl ack
    stops open=ctl "--control: cannot open ctl: $NO_FILES" "${count[@]}" true
    stops open=ack "--control: cannot open ack: $NO_FILES" "${count[@]}" true
    expect_no_match err mkfifo
    for fault in "read:1 read a command: $BAD_IO" "write:1 acknowledge a command: $NO_SPACE"; do
        with "${fault%% *}" 0 "${count[@]}" \
            -c 'exec 3<ack; echo ping >ctl; head -c5 <&3 >answer; hits forks 0 7'
        expect_match out '^7 mem:.* # partial.*commands were lost'
        expect_match err "^pfcount: --control: cannot ${fault#* }"
    done
}

test_an_attach_without_its_watches() {
    need_traps
    spin 60000 &
    trap 'kill $spinner' EXIT
    local fault unseen="a setuid exec in process $! would stop its counters unseen: $NO_MEMORY"
    spinner=$!
    for fault in perf_open:2 mmap:1; do
        with $fault 0 -p $spinner -e mem:0x1000:x true
        expect_equal "$(count_of mem:0x1000:x)" 0
        expect_match err "^pfcount: $unseen$"
    done
    wait_until grep -q spin /proc/$spinner/maps
    stops perf_open:4 "cannot watch thread $spinner for an exec: $NO_MEMORY" \
        -p $spinner -e mem:main:x true
}

test_a_cgroup() {
    need_system_wide
    make_cgroups a
    stops perf_open_cgroup:1 \
        "cgroup $OWN/a: cannot count cs on CPU 0: perf_event_open failed: $NO_MEMORY" \
        -G "$OWN/a" -C 0 -e cs true
}

test_a_topology_that_cannot_be_read_is_not_guessed() {
    need_system_wide
    local file
    for file in core_id physical_package_id thread_siblings_list; do
        stops open=$file "cannot read this machine's description in /sys and /proc: $NO_FILES" \
            --per-core -e cs true
    done
}

test_a_filter_that_cannot_be_set() {
    need_tracefs
    local fault WRAPPER=(with_tracefs)
    for fault in ioctl:1 ioctl:2; do
        stops $fault "the kernel refuses the filter 'fd==1' for syscalls:sys_enter_write: $BAD_IO" \
            -e syscalls:sys_enter_write --filter fd==1 seq 1
    done
}

run_tests "$@"
