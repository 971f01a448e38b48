# shellcheck shell=bash
# What the benchmarks share: running commands against each other, and printing the table.

# race ROUNDS COMMAND... [:: COMMAND...]...
# Sets wall and cpu, in ns, and peak, in KiB: arrays with each command's median.
# PAUSE_MS is idle time before each launch.
race() {
    local fields
    "$BUILD_DIR/test/bench/race" "$1" "${PAUSE_MS:-0}" "${@:2}" >medians
    wall=() cpu=() peak=()
    while read -ra fields; do
        wall+=("${fields[0]}") cpu+=("${fields[1]}") peak+=("${fields[2]}")
    done <medians
}

# calculate FORMAT EXPRESSION
calculate() {
    awk "BEGIN { printf \"$1\", $2 }"
}

# figure VALUE UNIT: a time given in ns, or a size given in KiB.
figure() {
    case $2 in
    ns) calculate '%.1f ns' "$1" ;;
    us) calculate '%.0f us' "$1 / 1e3" ;;
    ms) calculate '%.2f ms' "$1 / 1e6" ;;
    MiB) calculate '%.2f MiB' "$1 / 1024" ;;
    esac
}

print_row() {
    printf '| %-50s | %-26s | %6s | %-13s | %-6s |\n' "$@"
}

print_heading() {
    print_row 'A against B' 'A; B' 'A/B' Target Result
    print_row - - - - - | sed 's/ /-/g'
}

# compare TITLE A B UNIT [TARGET]: TARGET is a bound on A/B, such as '<= 1.1'.
compare() {
    local verdict=
    [ -z "${5:-}" ] || verdict=$(calculate %s "($2 / $3 $5) ? \"met\" : \"MISSED\"")
    print_row "$1" "$(figure "$2" "$4"); $(figure "$3" "$4")" "$(calculate %.2f "$2 / $3")" \
        "${5:-}" "$verdict"
}

# bound TITLE VALUE LIMIT UNIT
bound() {
    print_row "$1" "$(figure "$2" "$4")" '' "<= $(figure "$3" "$4")" \
        "$(calculate %s "$2 <= $3 ? \"met\" : \"MISSED\"")"
}

# A race is fair only if both sides do the same work.
require_same() {
    [ -n "$1" ] && [ "$1" = "$2" ] && return
    echo "the counts differ: '$1' and '$2'" >&2
    exit 1
}

# repeat_file FILE TIMES
repeat_file() {
    yes "$1" | head -n "$2" | xargs -d '\n' cat
}

skip() {
    echo "$*" >&2
    exit 1
}
