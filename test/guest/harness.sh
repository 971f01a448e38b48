#!/bin/bash
# Tests of test/guest/run itself.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"

GUEST=$SOURCE_DIR/test/guest

# boot STATUS ARGUMENT...
boot() {
    local status=0
    "$GUEST/run" "${@:2}" >out 2>err || status=$?
    [[ $status != "$SKIPPED" || ${CI:-} == true ]] || skip "$(tail -n 1 err)"
    expect_equal "$status" "$1"
}

test_files_go_in_and_output_and_status_come_back() {
    head -c 20000 "$BASH" >'binary data'
    echo 'cat binary*; as-user id -u >&2; sleep 1000000 & exit 7' >script
    boot 7 script 'binary data'
    cmp out 'binary data'
    expect_equal "$(cat err)" 1000
}

test_a_script_that_hangs_is_stopped() {
    boot 99 --timeout 1 - <<<'while :; do :; done'
    expect_match err 'limit of 1 s'
}

test_a_missing_emulator_is_a_skip_but_fails_in_ci() {
    local tool
    mkdir bin
    for tool in basename cp dirname ln mkdir mktemp realpath rm sed; do
        ln -s "$(type -P $tool)" bin/
    done
    run 0 env CI= PATH="$PWD/bin" "$GUEST/power.sh"
    expect_match out '^ok 1 .* # SKIP qemu-system-ppc64 is not installed'
    run 0 env CI=true PATH="$PWD/bin" "$GUEST/power.sh"
    expect_match out '^not ok 1 '
}

run_tests "$@"
