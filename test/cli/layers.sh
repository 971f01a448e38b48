#!/bin/bash
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# Lowest first. A file belongs to the first of these that begins its path.
LAYERS='markers/ simulator/ base/ arch/ libevents/ pfcount/symbols/ pfcount/metric/ pfcount/import/
    pfcount/measure/ pfcount/job/
    pfcount/plan/ pfcount/perf/ pfcount/source/ pfcount/result/ pfcount/saved/ pfcount/history/
    pfcount/report/ pfcount/lookup/ pfcount/request/ pfcount/'

# bad_includes ROOT: prints each include that points up, or is not a path from the root.
bad_includes() {
    (cd "$1" && grep -r --include='*.[ch]' '^ *# *include *"' arch base libevents pfcount simulator) |
        awk -F '[:"]' -v names="$LAYERS" '
            function layer(path, i) {
                for (i = 1; i <= count; i++)
                    if (index(path, layers[i]) == 1)
                        return i
                return count + 1
            }
            BEGIN { count = split(names, layers, " ") }
            layer($3) > layer($1) || $3 ~ /\.\./ { print $1 " includes " $3 }'
}

test_includes_point_one_way() {
    expect_equal "$(bad_includes "$SOURCE_DIR")" ""
}

test_wrong_includes_are_found() {
    mkdir -p simulator arch base libevents pfcount/{plan,source}
    echo '#include "arch/a.h"' | tee arch/same.c libevents/down.c >base/up.c
    printf '#include "%s"\n' pfcount/source/a.h pfcount/cmd.h a.h base/../arch/a.h >pfcount/plan/b.h
    bad_includes . >out
    expect_equal "$(cut -d ' ' -f 1 out | uniq -c | xargs)" "1 base/up.c 4 pfcount/plan/b.h"
}

# files_with REGEX: the source files that match.
files_with() {
    (cd "$SOURCE_DIR" && grep -rlE --include='*.[ch]' -- "$1" arch base libevents pfcount simulator | sort | xargs)
}

test_only_main_sees_the_command_line() {
    expect_equal "$(files_with '"pfcount/request/' | xargs -n 1 | grep -v ^pfcount/request/)" pfcount/main.c
}

test_perf_event_open_is_called_from_one_place() {
    expect_equal "$(files_with '(SYS|NR)_perf_event_open')" pfcount/perf/perf_open.c
    expect_equal "$(files_with '[=n] perf_open\(')" pfcount/perf/perf.c
}

# Each of these links a constructor that runs CPUID, which costs a twentieth of a start-up.
test_the_cpu_is_not_probed_at_every_start() {
    expect_equal "$(files_with '__builtin_cpu_(supports|is|init)\(|target_clones\(')" ""
}

test_a_struct_tag_has_one_meaning() {
    cd "$SOURCE_DIR"
    expect_equal "$(grep -rhoE --include='*.[ch]' '^(struct|union|enum) [a-z_0-9]+ \{' \
        arch base libevents pfcount simulator | cut -d ' ' -f 2 | sort | uniq -d | xargs)" ""
}

test_a_failed_test_fails_its_script() {
    printf '%s\n' ". '$SOURCE_DIR/test/cli/lib.sh'" 'test_bad() { false; }' 'test_good() { :; }' \
        'run_tests "$@"' >script
    run 1 bash script
    run 0 bash script test_good
}

run_tests "$@"
