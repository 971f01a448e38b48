#!/bin/bash
# Installs as a user or a packager would. `make check-install` makes the tarball and runs this.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/cli/lib.sh"

unset MAKEFLAGS MAKELEVEL MFLAGS TESTS

INSTALLED='bin/pfcount
include/pfcount.h
libexec/pfcount/pfcount-valgrind-1
share/bash-completion/completions/pfcount
share/fish/vendor_completions.d/pfcount.fish
share/man/man1/pfcount.1
share/man/man3/pfcount.h.3
share/man/man5/pfcount-formats.5
share/man/man7/pfcount-events.7
share/man/man7/pfcount-guide.7
share/pfcount/tables.index
share/pkgconfig/pfcount.pc
share/zsh/site-functions/_pfcount'

files_in() {
    find "$1" ! -type d -printf '%P\n' | sort
}

# Builds the folder `checkout` in place, for the empty prefix `prefix`.
build_checkout() {
    run 0 env -C checkout ./configure --prefix="$PWD/prefix" CFLAGS=-O0
    run 0 make -C checkout -j"${JOBS:-$(nproc)}"
    PFCOUNT_TABLES=checkout/tables run 0 checkout/pfcount/pfcount --import-tables "$FIXTURES/tables"
}

expect_install_to_outlive_the_checkout() {
    run 0 make -C checkout install
    rm -rf checkout
    expect_equal "$(files_in prefix)" "$INSTALLED"
    run 0 prefix/bin/pfcount -e page-faults -m cpus-used true
    expect_between "$(count_of page-faults)" 10 10000
    expect_between "$(count_of cpus-used)" 0 2
    run 0 prefix/bin/pfcount --simulate --format json true
    expect_json '.simulator.tool == "pfcount"'
    PFCOUNT_TABLES=nowhere run 0 prefix/bin/pfcount --pmu amdzen5 -i zen5_only
    printf '#include <pfcount.h>\nint main(void) { PFCOUNT_BEGIN("a"); PFCOUNT_END("a"); }\n' >marked.c
    # shellcheck disable=SC2046
    run 0 cc $(PKG_CONFIG_PATH=prefix/share/pkgconfig pkg-config --cflags --libs pfcount) marked.c
    run 0 prefix/bin/pfcount --simulate --regions -e instructions ./a.out
    expect_equal "$(xargs <out)" '0 instructions # a, simulated 1 calls # a, simulated'
}

expect_destdir_to_install_and_uninstall() {
    run 0 make -C checkout install DESTDIR="$PWD/stage"
    expect_equal "$(files_in "stage$PWD/prefix")" "$INSTALLED"
    [ ! -e prefix ] || fail "the install went past DESTDIR"
    run 0 make -C checkout uninstall DESTDIR="$PWD/stage"
    expect_equal "$(files_in stage)" ""
}

test_from_the_tarball() {
    mkdir checkout
    tar -xf "$BUILD_DIR/$(sed -n 's/.*PACKAGE_STRING "\(.*\) \(.*\)"/\1-\2.tar.gz/p' \
        "$BUILD_DIR/config.h")" -C checkout --strip-components=1
    build_checkout
    expect_destdir_to_install_and_uninstall
    expect_install_to_outlive_the_checkout
}

test_from_a_clone() {
    need git autoreconf
    [ -e "$SOURCE_DIR/.git" ] || skip "the source is not a git checkout"
    run 0 git clone "file://$SOURCE_DIR" checkout
    run 0 autoreconf -i checkout
    build_checkout
    expect_install_to_outlive_the_checkout
}

run_tests "$@"
