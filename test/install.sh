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

# expect_to_work PREFIX [WRAPPER]...: what is installed there does each of its jobs.
expect_to_work() {
    local pfcount=("${@:2}" "$1/bin/pfcount")
    run 0 "${pfcount[@]}" -e page-faults -m cpus-used true
    expect_between "$(count_of page-faults)" 10 10000
    expect_between "$(count_of cpus-used)" 0 2
    run 0 "${pfcount[@]}" --simulate --format json true
    expect_json '.simulator.tool == "pfcount"'
    PFCOUNT_TABLES=nowhere run 0 "${pfcount[@]}" --pmu amdzen5 -i zen5_only
    printf '#include <pfcount.h>\nint main(void) { PFCOUNT_BEGIN("a"); PFCOUNT_END("a"); }\n' >marked.c
    PKG_CONFIG_PATH=$1/share/pkgconfig run 0 "${@:2}" pkg-config --cflags --libs pfcount
    # shellcheck disable=SC2046
    run 0 "${@:2}" cc $(cat out) marked.c
    run 0 "${pfcount[@]}" --simulate --regions -e instructions ./a.out
    expect_equal "$(xargs <out)" '0 instructions # a, simulated 1 calls # a, simulated'
}

# expect_unpacked_to_work ROOT: the same for packages, whose files name /usr.
expect_unpacked_to_work() {
    PKG_CONFIG_SYSROOT_DIR=$1 PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 expect_to_work "$1/usr"
}

expect_install_to_outlive_the_checkout() {
    run 0 make -C checkout install
    rm -rf checkout
    expect_equal "$(files_in prefix)" "$INSTALLED"
    expect_to_work "$PWD/prefix"
}

unpack_tarball() {
    mkdir checkout
    tar -xf "$BUILD_DIR/$(sed -n 's/.*PACKAGE_STRING "\(.*\) \(.*\)"/\1-\2.tar.gz/p' \
        "$BUILD_DIR/config.h")" -C checkout --strip-components=1
}

expect_destdir_to_install_and_uninstall() {
    run 0 make -C checkout install DESTDIR="$PWD/stage"
    expect_equal "$(files_in "stage$PWD/prefix")" "$INSTALLED"
    [ ! -e prefix ] || fail "the install went past DESTDIR"
    run 0 make -C checkout uninstall DESTDIR="$PWD/stage"
    expect_equal "$(files_in stage)" ""
}

test_from_the_tarball() {
    unpack_tarball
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

# make_packages deb|rpm: into the folder `packages`, with synthetic tables.
make_packages() {
    unpack_tarball
    run 0 env -C checkout ./configure --disable-simulator
    run 0 make -C checkout "$1" TABLES_SOURCE="$FIXTURES/tables"
    mv "checkout/packages/$1" packages
    rm -rf checkout
}

# on_a_copy COMMAND...: what it writes to the system goes to the folder `copy`, and stays there.
on_a_copy() {
    # shellcheck disable=SC2016
    unshare --mount sh -ec 'for folder in usr var; do
            mkdir -p copy/$folder copy/$folder.work
            mount -t overlay -o lowerdir=/$folder,upperdir=copy/$folder,workdir=copy/$folder.work \
                none /$folder
        done
        exec "$@"' sh "$@"
}

test_debian_packages() {
    need dpkg-buildpackage dh lintian
    local package
    make_packages deb
    run 0 lintian --fail-on error packages/*.changes
    for package in pfcount pfcount-valgrind pfcount-tables; do
        dpkg-deb -x "packages/${package}_"*.deb "$package"
        dpkg-deb -x "packages/${package}_"*.deb all
    done
    sed -sn '/^Files: \*$/,/^$/s/^License: //p' all/usr/share/doc/pfcount{,-valgrind,-tables}/copyright >out
    expect_equal "$(paste -sd, out)" 'Expat,Expat and GPL-2+,GPL-2'
    expect_equal "$(files_in pfcount-valgrind/usr/libexec)" pfcount/pfcount-valgrind-1
    expect_equal "$(files_in pfcount-tables/usr/share/pfcount)" tables.index
    expect_equal "$(files_in pfcount | grep -c 'valgrind\|tables')" 0
    dpkg-deb -f packages/pfcount-valgrind_*.deb Built-Using >out
    expect_match out '^valgrind \(= [0-9]'
    expect_unpacked_to_work "$PWD/all"
    on_a_copy true 2>/dev/null || skip "they work unpacked; to install them needs root and overlayfs"
    rm -rf all
    run 0 on_a_copy dpkg --no-triggers --install packages/pfcount{,-valgrind,-tables}_*.deb
    expect_to_work /usr on_a_copy
    run 0 on_a_copy dpkg --no-triggers --purge pfcount pfcount-valgrind pfcount-tables
    expect_equal "$(files_in copy/usr | grep -c pfcount)" 0
}

test_rpm_packages() {
    need rpmbuild rpm2cpio cpio
    local package
    make_packages rpm
    rpm -qp --qf '%{NAME} %{LICENSE}\n' packages/RPMS/*/*.rpm 2>/dev/null | grep -v debug | sort >out
    expect_equal "$(cut -d' ' -f1,2 out | xargs)" \
        'pfcount MIT pfcount-tables GPL-2.0-only pfcount-valgrind MIT'
    expect_match out '^pfcount-valgrind MIT AND .*GPL'
    for package in packages/RPMS/*/*.rpm; do
        rpm2cpio "$package" | cpio --quiet -id
    done
    expect_unpacked_to_work "$PWD"
}

test_the_bare_binary() {
    need valgrind
    need_perf_event
    cp "$BUILD_DIR/pfcount/pfcount" .
    run 0 ./pfcount -e page-faults -m cpus-used true
    expect_between "$(count_of page-faults)" 10 10000
    run 0 ./pfcount --pmu itanium2 -i CPU_CYCLES
    expect_match out '^Code +: 0x12$'
    run 0 ./pfcount --trace "$FIXTURES/psim-clear.trace" -e loads
    expect_equal "$(count_of loads)" 30
    run 0 ./pfcount --report "$FIXTURES/release-1.0/live.json"
    run 0 ./pfcount --function write -e page-faults seq 1
    expect_equal "$(count_of calls)" 1
    cc -nostdlib -static -DN=100000 -o loop "$SOURCE_DIR/test/workloads/loop.S"
    run 0 ./pfcount --simulate -e instructions --format json ./loop
    expect_json '.simulator.tool == "stock" and .results[0].value == 200004'
}

run_tests "$@"
