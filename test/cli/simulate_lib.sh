# shellcheck shell=bash
# shellcheck source=test/cli/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# simulate STATUS ARGUMENT...: checks too that no file is left behind.
simulate() {
    need valgrind
    mkdir -p 'tmp %p'
    TMPDIR='tmp %p' run "$1" pfcount --simulate "${@:2}"
    expect_equal "$(ls -A 'tmp %p')" ''
}

need_x86_64() {
    [ "$(uname -m)" = x86_64 ] || skip "the expected counts are those of x86-64"
}

expect_simulated() {
    expect_json 'all(.results[]; .quality == "simulated")'
}

value() {
    jq ".results[] | select(.event == \"$1\") | .value" out
}

use_stock_tools() {
    export PFCOUNT_VALGRIND_TOOL=/missing
}

# install_pfcount PREFIX
install_pfcount() {
    install -D -t "$1/bin" "$BUILD_DIR/pfcount/pfcount"
    install -D -t "$1/libexec/pfcount" "$BUILD_DIR"/simulator/pfcount-valgrind-*
}

# build_c PROGRAM [OPTION]...: from stdin.
build_c() {
    need gcc
    gcc -O1 -x c -o "$1" "${@:2}" -
}

# ./loop32 runs 2,004 instructions.
build_32_bit() {
    # shellcheck disable=SC2016
    gcc -m32 -nostdlib -static -x assembler -o loop32 - 2>err <<<'.globl _start; _start:
        mov $1000, %ecx; 1: dec %ecx; jnz 1b; mov $1, %eax; xor %ebx, %ebx; int $0x80' || true
    ./loop32 || skip "32-bit programs cannot be built or run here"
}
