# shellcheck shell=bash
# Source this, define test_* functions as for test/cli/lib.sh, and end with
#     run_guest_tests [OPTION of test/guest/run]... -- "$@"
# The whole file then runs in one boot of the guest, as root, with busybox's commands.

# shellcheck source=test/cli/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cli/lib.sh"

as_user() {
    chmod -R a+rwX .
    as-user "$@"
}

# set_paranoid LEVEL: until the end of the test. The guest starts at 3, as Debian does.
set_paranoid() {
    trap 'echo 3 >/proc/sys/kernel/perf_event_paranoid' EXIT
    echo "$1" >/proc/sys/kernel/perf_event_paranoid
}

# skip_guest_tests REASON NAME...
skip_guest_tests() {
    local reason=$1 name number=0
    shift
    echo "1..$#"
    for name; do
        number=$((number + 1))
        if [ "${CI:-}" = true ]; then
            echo "not ok $number ${name#test_}: CI must run it, but $reason"
        else
            echo "ok $number ${name#test_} # SKIP $reason"
        fi
    done
}

run_guest_tests() {
    local options=() folder status=0
    while [ "$1" != -- ]; do
        options+=("$1")
        shift
    done
    shift
    if [ -n "${IN_GUEST:-}" ]; then
        unset IN_GUEST
        run_tests "$@"
        return
    fi
    # shellcheck disable=SC2046 # Function names are single words.
    [ $# -gt 0 ] || set -- $(compgen -A function test_)
    folder=$(mktemp -d)
    mkdir -p "$folder"/test/{cli,guest}
    cp "$SOURCE_DIR/test/cli/lib.sh" "$folder/test/cli/"
    cp "$SOURCE_DIR/test/guest/lib.sh" "$0" "$folder/test/guest/"
    ln -s "$FIXTURES" "$folder/test/"
    "$SOURCE_DIR/test/guest/run" "${options[@]}" - "$folder/test" 2>"$folder/err" \
        <<<"IN_GUEST=yes bash test/guest/$(basename "$0") $*" || status=$?
    sed 's/^/# /' "$folder/err"
    if [ "$status" = "$SKIPPED" ]; then
        skip_guest_tests "$(sed -n 's/^guest: //p' "$folder/err")" "$@"
        status=0
    fi
    rm -rf "$folder"
    return "$status"
}
