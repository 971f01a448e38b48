#!/bin/bash
# Programs in which a function's count is easily wrong: each gives the right one, or a mark.
# shellcheck source=test/cli/function_lib.sh
. "$(dirname "$0")/function_lib.sh"

# The plugin calls plug() once as it is loaded.
build_plugins() {
    need gcc
    need_traps
    cat >plugin.c <<'END'
volatile int stored;
__attribute__((noipa)) void plug(void) { stored = 1; }
__attribute__((constructor)) static void start(void) { plug(); }
END
    cat >host.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>
static void call(void *library, int times) { while (times--) ((void (*)(void))dlsym(library, "plug"))(); }
int main(int argc, char **argv) {
    void *first = dlopen("./one.so", RTLD_NOW);
    call(first, 9);
    if (*argv[1] == 'c') call(dlopen("./two.so", RTLD_NOW), 99);
    if (*argv[1] == 'n') call(dlmopen(LM_ID_NEWLM, "./one.so", RTLD_NOW), 99);
    if (*argv[1] == 'm' && chdir("elsewhere") == 0 && dlopen("libm.so.6", RTLD_NOW)) call(first, 90);
}
END
    gcc -shared -fPIC -o one.so plugin.c
    cp one.so two.so
    mkdir elsewhere
    gcc -o host host.c -ldl
}

test_a_plugin_whose_path_stops_resolving() {
    build_plugins
    run 0 pfcount --function plug -e mem:stored:w ./host move
    expect_equal "$(xargs <out)" '100 mem:stored:w 100 calls'
    gcc -shared -fPIC -O2 -falign-functions=256 -o elsewhere/one.so plugin.c
    run 0 pfcount -e mem:plug:x ./host move
    expect_equal "$(cat out)" '100 mem:plug:x'
}

test_every_copy_of_a_library_counts() {
    build_plugins
    for way in copy namespace; do
        run 0 pfcount --function plug -e faults ./host $way
        expect_match out '^110 calls$'
        run 0 pfcount -e mem:plug:x ./host $way
        expect_match out 'partial.*a copy of it was not watched'
    done
    gcc -o linked host.c -ldl -Wl,--no-as-needed ./one.so
    run 0 pfcount --function plug -e faults ./linked copy
    expect_match out 'calls # partial'
    expect_match err 'another copy, in ./two.so'
}

test_functions_that_share_their_code() {
    need gcc ld.gold
    need_traps
    echo 'volatile int v; __attribute__((noipa)) void rare(void) { v = 1; }
        __attribute__((noipa)) void often(void) { v = 1; }
        int main(void) { rare(); for (int i = 0; i < 500; i++) often(); }' |
        gcc -O2 -ffunction-sections -fuse-ld=gold -Wl,--icf=all -xc - -o folded
    run 0 pfcount --function rare -e faults ./folded
    expect_match out '^501 calls # approximate.*also that of often'
    run 0 pfcount -e mem:often:x ./folded
    expect_match out 'approximate.*also that of rare'
    run 0 pfcount --function write -e faults echo
    expect_match out '^1 calls$'
    need_own_tool
    run 0 pfcount --simulate --function rare -e instructions ./folded
    expect_match out 'calls # approximate.*also that of often'
}

test_indirect_functions_that_pick_the_same_code() {
    need_traps
    [ "$(uname -m)" = x86_64 ] || skip "memcpy is known to be memmove only on x86-64"
    run 0 pfcount --function memcpy -e faults ls
    expect_match out 'calls # approximate.*memmove'
}

# Four coroutines make 10 calls each, and are parked in every one.
test_coroutines() {
    need gcc
    need_traps
    cat >parked.c <<'END'
#include <stdlib.h>
#include <ucontext.h>
static ucontext_t home, away[4];
static int turn;
__attribute__((noipa)) void work(void) { swapcontext(&away[turn], &home); asm(""); }
static void body(void) { for (int i = 0; i < 10; i++) work(); }
int main(int argc, char **argv) {
    char local[4][32768];
    for (int i = 0; i < 4; i++) {
        getcontext(&away[i]);
        away[i].uc_stack = (stack_t){argc > 1 ? local[i] : malloc(32768), 0, 32768};
        away[i].uc_link = &home;
        MAKE(&away[i], body, 0);
    }
    for (int i = 0; i < 44; i++) swapcontext(&home, &away[turn = i % 4]);
}
END
    gcc -O2 -DMAKE=makecontext -o parked parked.c
    # This one shows by nothing but its stacks.
    gcc -O2 -include dlfcn.h -D_GNU_SOURCE -o hidden parked.c -ldl \
        -DMAKE='((void (*)(void *, void *, int))dlsym(RTLD_DEFAULT, "makecontext"))'
    for command in ./parked './parked local' ./hidden; do
        run 0 pfcount --function work -e faults -c "$command"
        expect_match out 'calls # partial'
        expect_match err "coroutine.*mem:work:x"
        run 0 pfcount -e mem:work:x -c "$command"
        expect_equal "$(cat out)" '40 mem:work:x'
    done
    need_own_tool
    for command in ./parked './parked local' ./hidden; do
        run 0 pfcount --simulate --function work -e instructions -c "$command"
        expect_match out 'calls # partial'
    done
}

test_go() {
    need go
    need_traps
    cat >main.go <<'END'
package main
var total int
//go:noinline
func leaf() { total++ }
func main() {
    done := make(chan bool)
    for g := 0; g < 8; g++ { go func() { for i := 0; i < 25; i++ { leaf() }; done <- true }() }
    for g := 0; g < 8; g++ { <-done }
}
END
    GOCACHE=$PWD/cache go build -o goroutines main.go
    run 0 pfcount --function main.leaf -e faults ./goroutines
    expect_match out 'calls # partial'
    run 0 pfcount -e mem:main.leaf:x ./goroutines
    expect_equal "$(cat out)" '200 mem:main.leaf:x'
}

test_a_deep_stack_is_no_coroutines() {
    need gcc
    echo '#include <pthread.h>
        __attribute__((noipa)) void step(void) {}
        __attribute__((noipa)) void work(void) { step(); }
        void *deep(void *p) { volatile char room[1 << 20]; room[0] = 0; work(); return p; }
        int main(void) { pthread_t t; deep(0); pthread_create(&t, 0, deep, 0); pthread_join(t, 0); }' |
        gcc -pthread -xc - -o deep
    expect_steps 2 2 --function work ./deep
}

# expect_each_name PROGRAM REGEX COUNT: the functions that nm -C prints with that in their names.
expect_each_name() {
    local name
    nm -C "$1" | grep -E "^[0-9a-f]+ [tTW] .*$2" | cut -d ' ' -f 3- | sort | uniq -u >names
    expect_between "$(wc -l <names)" "$3" 1000
    while read -r name; do
        run 0 pfcount --check-events-only -e faults --function "$name" "$1"
    done <names
}

test_cxx_names_as_nm_prints_them() {
    need g++
    need_traps
    cat >names.cc <<'END'
#include <string>
extern "C" void step() {}
namespace { struct Shape {
    Shape() {}
    int area() const & { step(); return 1; }
    int area() && { return 2; }
    int operator*(const char *) { return 3; }
    int operator[](int) { return 4; }
    std::string name() { return ""; }
}; }
template <class T> T twice(T *, Shape) { step(); step(); return T(); }
int main() { Shape s; s.area(); Shape().area(); s * ""; s[1]; s.name(); twice((int *)0, s); [](Shape) {}(s); }
END
    g++ -o names-cxx names.cc
    expect_each_name ./names-cxx Shape 7
    expect_steps 1 1 --function '(anonymous namespace)::Shape::area() const &' ./names-cxx
    expect_steps 2 1 --function 'twice<int>' ./names-cxx
}

test_rust_functions_may_have_been_merged() {
    need_traps
    rustc --version >/dev/null 2>&1 || skip "rustc is not installed"
    echo '#[inline(never)] fn twice(x: usize) -> usize { x * 2 }
        fn main() { println!("{}", twice(std::env::args().count())); }' >merged.rs
    rustc -O merged.rs
    run 0 pfcount --function merged::twice -e faults ./merged
    expect_match out '^1 calls$'
    expect_match err 'rustc has merged'
}

test_rust_names_as_nm_prints_them() {
    local scheme
    rustc --version >/dev/null 2>&1 || skip "rustc is not installed"
    need_traps
    cat >names.rs <<'END'
struct Grid<const N: usize>([u8; N]);
trait Shape { fn area(&self) -> usize; }
impl<const N: usize> Shape for Grid<N> { fn area(&self) -> usize { self.0.len() } }
fn apply<T>(value: T) -> T { value }
fn main() {
    for _ in 0..7 { Grid([0; 3]).area(); }
    let shape: &dyn Shape = &Grid([0; 3]);
    apply((shape, &mut [1i64][..], || 1, main as fn(), std::ptr::null::<u8>()));
}
END
    for scheme in '' -Csymbol-mangling-version=v0; do
        rustc $scheme -o names-rust names.rs
        expect_each_name ./names-rust 'names::' 3
    done
    run 0 pfcount -e faults --function '<names::Grid<3> as names::Shape>::area' ./names-rust
    expect_equal "$(count_of calls)" 7
}

test_a_symbol_that_is_never_hit_draws_no_advice() {
    need_traps
    run 0 pfcount -e mem:unused:x calls plain 1
    expect_equal "$(cat out err)" '0 mem:unused:x'
}

# The program handles SIGTSTP as top does: it tidies up, stops itself, and redraws.
test_ctrl_z_and_fg_in_a_terminal() {
    need python3 gcc
    need_traps
    cat >screen.c <<'END'
#include <signal.h>
#include <unistd.h>
static volatile int resumed;
__attribute__((noipa)) void draw(void) { usleep(1000); }
static void suspend(int number) { write(1, "tidied\n", 7); raise(SIGSTOP); write(1, "redrawn\n", 8); resumed++; }
int main(void) { signal(SIGTSTP, suspend); write(1, "ready\n", 6); while (resumed < 2) draw(); }
END
    gcc -o screen screen.c
    cat >terminal.py <<'END'
import os, pty, signal, sys
signal.alarm(60)
pid, terminal = pty.fork()
if pid == 0:
    os.execvp("bash", ["bash", "--norc", "-i"])
seen = b""
def send(keys, *awaited):
    global seen
    os.write(terminal, keys)
    for text in awaited:
        while text not in seen:
            seen += os.read(terminal, 4096)
        seen = seen[seen.index(text) + len(text):]
send(f"pfcount -e faults --function draw {sys.argv[1]}\n".encode(), b"ready")
for _ in range(2):
    send(b"\x1a", b"tidied", b"Stopped")
    send(b"fg\n", b"redrawn")
send(b"", b" calls")
END
    run 0 python3 terminal.py ./screen
    run 0 python3 terminal.py "-c './screen; true'"
}

run_tests "$@"
