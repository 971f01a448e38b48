# shellcheck shell=bash
# Known counts for the tests of results: synthetic saved results, and breakpoints in `hits`.

# shellcheck source=test/cli/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# synthetic FILE [EVENT=RUN,RUN...]... [-- JQ-FILTER]: a saved live result with only the basic keys.
synthetic() {
    local file=$1 rows=()
    shift
    while [ $# -gt 0 ] && [ "$1" != -- ]; do
        rows+=("$1")
        shift
    done
    jq -n --args '{
        version: 1, source: "live", host: {cpu: "synthetic"},
        commands: [{argv: ["work"], exit_status: 0}],
        results: [$ARGS.positional[] | split("=") | (.[1] | split(",") | map(tonumber)) as $runs | {
            event: .[0], value: ($runs | add / length), unit: null, quality: "exact",
            raw: null, coverage: 1, command: 0, place: null, time: null, runs: $runs}],
        comparisons: [], notes: []} | '"${2:-.}" "${rows[@]}" >"$file"
}

# The event that counts the calls of a function of `hits`.
calls_of() {
    nm "$BUILD_DIR/test/workloads/hits" | awk -v name="$1" '$3 == name { print "mem:0x" $1 ":x" }'
}

need_breakpoints() {
    need_perf_event
    [ -d /sys/bus/event_source/devices/breakpoint ] || skip "this kernel has no breakpoint events"
}

# expect_holds FILE OLDER-FILE: every key of the older is there, with its value.
expect_holds() {
    jq -e --slurpfile saved "$2" '
        def holds($old): if $old | type | IN("object", "array")
            then . as $new | $old | to_entries | all(. as $entry | $new[$entry.key] | holds($entry.value))
            else . == $old end;
        holds($saved[0])' "$1" >/dev/null || fail "something of $2 was lost"
}
