# shellcheck shell=bash
# shellcheck source=test/cli/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

need_traps() {
    need_perf_event
    case $(uname -m) in
    x86_64 | aarch64) ;;
    *) skip "traps work only on x86-64 and arm64" ;;
    esac
}

# count_steps STATUS ARGUMENT...: counts the calls of step() in the workload `calls`, as JSON.
count_steps() {
    need_traps
    run "$1" pfcount --format json -e mem:step:x "${@:2}"
}

# expect_steps STEPS CALLS ARGUMENT...
expect_steps() {
    count_steps 0 "${@:3}"
    expect_equal "$(jq -r '[.results[] | .value, .quality] | join(" ")' out)" "$1 exact $2 exact"
}

# expect_rows_at AXIS 'PLACE VALUE...; PLACE VALUE...': in the JSON of `out`. A quality follows its
# value unless it is exact or simulated, and the total's place is "-".
expect_rows_at() {
    expect_equal "$(jq -r --arg axis "$1" '[foreach (.results[] | select(.time == null)) as $row
        ({}; {before: .at, at: $row.at};
        (if .before == .at then "" else "; \($row.at[$axis] // "-")" end) + " \($row.value)" +
        ($row.quality | if . == "exact" or . == "simulated" then "" else " \(.)" end))] |
        add[2:]' out)" "$2"
}
