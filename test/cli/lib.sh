# shellcheck shell=bash
# Source this, define test_* functions, and end with run_tests "$@".
# Each test runs under `set -e` in its own subshell and empty folder, with pfcount and the
# workloads on PATH. Arguments pick tests by name. The status is 1 if any test failed.

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD_DIR=${BUILD_DIR:-$SOURCE_DIR/build}
FIXTURES=$SOURCE_DIR/test/fixtures
PATH=$BUILD_DIR/pfcount:$BUILD_DIR/test/workloads:$BUILD_DIR/test/fake:$PATH
# Tables that the user has imported must not change what a test sees.
export SOURCE_DIR BUILD_DIR FIXTURES PATH LC_ALL=C PFCOUNT_TABLES=
readonly SKIPPED=77

fail() {
    echo "$*"
    tail -n 40 out err 2>/dev/null || true
    exit 1
}

skip() {
    echo "$*"
    exit $SKIPPED
}

need() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# run STATUS COMMAND...: leaves its output in the files out and err.
run() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [ "$status" = "$expected" ] || fail "status $status, not $expected: $*"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [ "$1" = "$2" ] || fail "got '$1', not '$2'"
}

# expect_between ACTUAL LOW HIGH
expect_between() {
    awk -v n="$1" -v low="$2" -v high="$3" \
        'BEGIN { exit !(n ~ /^-?[0-9]/ && n + 0 >= low && n + 0 <= high) }' ||
        fail "got '$1', not $2 to $3"
}

# expect_match FILE EXTENDED-REGEX
expect_match() {
    grep -Eq -- "$2" "$1" || fail "$1 lacks /$2/"
}

expect_no_match() {
    ! grep -Eq -- "$2" "$1" || fail "$1 has /$2/"
}

# expect_json FILTER [FILE]: the filter gives true.
expect_json() {
    [ "$(jq "$1" "${2:-out}")" = true ] || fail "not true: $1"
}

# count_of EVENT [FILE]: its count in text output.
count_of() {
    awk -v event="$1" '$2 == event { print $1 }' "${2:-out}"
}

# Output less its counts, their units and their alignment, which differ from run to run.
shape() {
    sed -E 's/[+-]?[0-9][0-9.,]*/N/g; s/N( [mu]?s|k)\b/N/g; s/ +/ /g; s/^ //'
}

# breakpoint WORKLOAD SYMBOL [ACCESS]: the event for that symbol's address.
breakpoint() {
    nm "$(command -v "$1")" |
        awk -v symbol="$2" -v access="${3:-x}" '$3 == symbol { print "mem:0x" $1 ":" access }'
}

is_root() {
    [ "$(id -u)" = 0 ]
}

need_perf_event() {
    is_root || [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ] ||
        skip "perf_event_paranoid denies counting to this user"
}

need_system_wide() {
    is_root || [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 0 ] ||
        skip "counting whole CPUs needs root"
}

need_setuid() {
    is_root || skip "making a setuid program needs root"
    findmnt -no OPTIONS -T . | grep -qv nosuid || skip "this folder is mounted nosuid"
}

has_pmu() {
    compgen -G '/sys/bus/event_source/devices/cpu*' >/dev/null ||
        compgen -G '/sys/bus/event_source/devices/armv*' >/dev/null
}

need_no_pmu() {
    ! has_pmu || skip "this machine has a PMU"
}

need_own_tool() {
    compgen -G "$BUILD_DIR/simulator/pfcount-valgrind-*" >/dev/null ||
        skip "pfcount's Valgrind tool was not built"
}

need_plain_build() {
    [ -z "${SANITIZED:-}" ] || skip "$1"
}

# as_user COMMAND...: as an ordinary user, who may be unable to reach the build folder.
as_user() {
    is_root || {
        "$@"
        return
    }
    if [ ! -d .bin ]; then
        mkdir .bin
        find "$BUILD_DIR/pfcount" "$BUILD_DIR/test/workloads" -maxdepth 1 -type f -executable \
            -exec cp -t .bin {} +
        chmod -R a+rwX .
    fi
    setpriv --reuid=65534 --regid=65534 --clear-groups env PATH="$PWD/.bin:/usr/bin:/bin" "$@"
}

# with_tracefs COMMAND...: in a private mount namespace that has tracefs.
with_tracefs() {
    unshare -m sh -c 'mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing
        exec "$@"' sh "$@"
}

need_tracefs() {
    with_tracefs test -d /sys/kernel/tracing/events/syscalls 2>/dev/null ||
        skip "mounting tracefs in a private namespace needs root"
}

# wait_until COMMAND...: polls for up to 30 seconds.
wait_until() {
    for _ in $(seq 3000); do
        ! "$@" || return 0
        sleep 0.01
    done
    fail "never true: $*"
}

# A breakpoint on a whole CPU takes a slot from every task. Tests named in ALONE run by themselves.
take_turn() {
    local kind=-s
    [[ " ${ALONE:-} " != *" $1 "* ]] || kind=-x
    flock $kind 9 2>/dev/null || true
}

run_tests() {
    local names=("$@") name number=0 folder status failed=0
    [ $# -gt 0 ] || mapfile -t names < <(compgen -A function test_)
    echo "1..${#names[@]}"
    for name in "${names[@]}"; do
        number=$((number + 1))
        folder=$(mktemp -d)
        {
            take_turn "$name"
            (
                set -e
                cd "$folder"
                "$name"
            ) >"$folder.log" 2>&1 </dev/null 9<&-
        } 9<"$SOURCE_DIR/test/cli/lib.sh"
        status=$?
        case $status in
        0) echo "ok $number ${name#test_}" ;;
        "$SKIPPED") echo "ok $number ${name#test_} # SKIP $(tail -n 1 "$folder.log")" ;;
        *)
            echo "not ok $number ${name#test_}"
            sed 's/^/# /' "$folder.log"
            failed=1
            ;;
        esac
        rm -rf "$folder" "$folder.log"
    done
    return $failed
}
