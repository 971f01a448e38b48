#!/bin/bash
# The documents describe the program as it is.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

long_options() {
    grep -oE -- '--[a-z][a-z-]*' | sort -u
}

# The tags of the manual's entries, without their markup.
manual_entries() {
    sed -n '/^\.SH OPTIONS/,/^\.SH OUTPUT/{/^\.TP/{n;p}}' "$SOURCE_DIR/man/pfcount.1" |
        sed 's/\\-/-/g; s/\\f[BIPR]//g'
}

help_entries() {
    pfcount --help | grep -E '^ +-' | cut -c1-38
}

test_help_manual_and_completion_name_the_same_options() {
    help_entries | long_options >from-help
    expect_between "$(wc -l <from-help)" 50 200
    manual_entries | long_options | diff from-help - || fail "the manual differs from --help"
    pfcount --complete-words -- | cut -f1 | long_options |
        diff from-help - || fail "the completion differs from --help"
    diff <(help_entries | grep -oE ' -[[:alnum:]]' | sort) \
        <(manual_entries | sed 's/^/ /' | grep -oE ' -[[:alnum:]]' | sort) ||
        fail "the short options differ"
}

test_the_readmes_examples_print_what_it_shows() {
    need gzip valgrind
    need_perf_event
    [ "$(uname -m)" = x86_64 ] || skip "the examples are from x86-64"
    sed -n '/^## Examples/,/^## With a PMU/s/^    //p' "$SOURCE_DIR/README" >examples
    expect_between "$(grep -c '^\$ ' examples)" 5 20
    local command
    sed -n 's/^\$ //p' examples | while read -r command; do
        echo "\$ $command"
        sh -c "$command" 2>>err </dev/null || echo "failed with status $?"
    done >out
    diff <(shape <examples) <(shape <out) || fail "the README is out of date"
}

test_every_file_has_the_programs_version() {
    local version
    version=$(pfcount -V | cut -d' ' -f2)
    cd "$SOURCE_DIR"
    expect_equal "$(head -qn1 NEWS man/*.[1-9] packaging/debian/changelog | grep -cF "$version")" 7
    expect_match packaging/pfcount.spec "^Version: +$version$"
}

# ask_bootstrap MANAGER: what it says on a system that has only that package manager.
ask_bootstrap() {
    rm -rf bin && mkdir bin
    ln -s "$(type -P dirname)" bin
    ln -s "$(type -P true)" "bin/$1"
    PATH=$PWD/bin run 127 "$SOURCE_DIR/bootstrap" check
}

test_bootstrap_names_the_packages_of_other_systems() {
    ask_bootstrap dnf
    expect_match err 'dnf install .*libpfm-devel .*check-devel'
    ask_bootstrap pacman
    expect_match err 'pacman -S .* libpfm .* check'
    ask_bootstrap zypper
    expect_match err 'the equivalents of these yourself: .*libpfm4-dev'
}

run_tests "$@"
