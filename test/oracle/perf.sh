#!/bin/bash
# Every x86 table against perf, which needs no PMU for it: both tools get a synthetic machine on
# which an event counts the hash of its encoding. `make check-tables` runs this.
# PERF is the perf to compare with, and PERF_TABLES the tables that it was built from.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

PERF=${PERF:-perf}
EXCEPTIONS=$SOURCE_DIR/test/oracle/exceptions

need_perfs_tables() {
    need "$PERF" jq
    [ "$(uname -m)" = x86_64 ] || skip "perf has only the tables of its own architecture"
    unshare -m true || skip "perf must run in a private mount namespace, which needs root"
    local package
    package=linux-source-$("$PERF" --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1)
    tables=${PERF_TABLES:-$BUILD_DIR/tables/$package}
    [ -d "$tables" ] || "$SOURCE_DIR/packaging/fetch-tables" "$tables" "$package"
    export PFCOUNT_TABLES=$PWD/index FAKE_HASHED=yes
    run 0 pfcount --import-tables "$tables"
}

# Each folder, with the first CPU that the mapfile gives it to.
folders_and_cpus() {
    local pattern folder
    awk 'BEGIN { for (i = 0; i < 4096 * 32; i++) for (amd = 0; amd < 2; amd++)
        printf "%s-%d-%X-%X\n", amd ? "AuthenticAMD" : "GenuineIntel", i / 4096, i / 16 % 256,
            i % 16 }' | grep -E 'Intel-(6|18)-|AMD-2' >cpus
    grep -E '^(Genuine|Authentic)' "$tables/x86/mapfile.csv" |
        while IFS=, read -r pattern _ folder _; do
            echo "$folder $(grep -Exm 1 "$pattern(-.)?" cpus)"
            grep -Exv "$pattern(-.)?" cpus >rest && mv rest cpus
        done | awk '!seen[$1]++'
}

# entries FOLDER FILTER
entries() {
    jq -r "arrays | .[] | $2" "$tables/x86/$1"/*.json | sort -u
}

has_event() {
    grep -qs "\"EventName\": \"$2\"" "$tables/x86/$1"/*.json
}

put_intel_core() {
    put_intel_format "$2"
    if [ "$2" != cpu_atom ] && has_event "$1" TOPDOWN.SLOTS; then
        put_intel_shares "$2" "$(has_event "$1" TOPDOWN.MEMORY_BOUND_SLOTS && echo 8 || echo 4)"
    fi
}

# machine_for FOLDER CPU THREADS-OF-A-CORE
machine_for() {
    local vendor family model stepping
    IFS=- read -r vendor family model stepping <<<"$2"
    start_sysroot 2
    put_x86 "$vendor" "$family" "0x$model" "0x$stepping"
    put_topology "$3" 2 2
    put sys/devices/system/cpu/possible 0-1
    put sys/devices/system/cpu/present 0-1
    put proc/sys/kernel/perf_event_paranoid 0
    put_box msr 20 '' msr
    put_files msr/events tsc=event=0
    if [ "$vendor" = AuthenticAMD ]; then
        put_core cpu 4 amd 6
        put_amd_format
    elif grep -qs '"Unit": "cpu_core"' "$tables/x86/$1"/*.json; then
        put_core cpu_core 4 intel 8 0 0 100 1
        put_core cpu_atom 10 atom 6 1 1 100 1
        put_intel_core "$1" cpu_core
        put_intel_core "$1" cpu_atom
    else
        put_core cpu 4 intel 8
        put_intel_core "$1" cpu
    fi
    ln -s bus/event_source/devices/cpu_{core,atom} root/sys/devices/
    export PERF_CPUID=$2
}

perf_stat() {
    unshare -m env LD_PRELOAD="$BUILD_DIR/test/oracle/shim.so" SYSFS_PATH="$PWD/root/sys" \
        "$PERF" stat -o perf.out "$@" true 2>perf.err
}

# Prints "NAME COUNT" for each of the events that perf takes.
perfs_counts() {
    if perf_stat -x ' ' -e "$(IFS=, && echo "$*")"; then
        awk '/^[0-9]/ { print $2, $1 }' perf.out
    elif [ $# -gt 1 ]; then
        perfs_counts "${@:1:$# / 2}"
        perfs_counts "${@:$# / 2 + 1}"
    fi
}

our_counts() {
    sed -i -E 's/^([0-9]+ [a-z]+) [0-9]+/\1 1000/' root/fake/pmus
    pfcount-fake -u -k --skip-missing -e "$(IFS=, && echo "$*")" true 2>>err |
        awk '{ print $2, $1 }'
}

# compare FOLDER TOLERANCE: each line of `ours` or `theirs` has a name and a value.
compare() {
    awk -v folder="$1" -v tolerance="$2" '{ name = tolower($1) }
        FILENAME == "wanted" { wanted[name] }
        FILENAME == "ours" { ours[name] = $2 }
        FILENAME == "theirs" { theirs[name] = $2 }
        END { for (name in wanted) {
            a = name in ours ? ours[name] : "none"; b = name in theirs ? theirs[name] : "none"
            most = tolerance * (b * b > 1 ? (b < 0 ? -b : b) : 1)
            agree = a b !~ /[a-df-z]/ && a - b <= most && b - a <= most
            print agree ? "same" : "differs", folder, name, a, b } }' wanted ours theirs
}

# expect_agreement LEAST: prints how many agree.
expect_agreement() {
    awk '!/^#/ && NF { print "^differs " $1 " " $2 " " }' "$EXCEPTIONS" >excepted
    grep ^differs findings | grep -Evf excepted >unexplained || true
    rm -f out err
    [ ! -s unexplained ] || fail "ours, then perf's: $(head -n 100 unexplained)"
    expect_between "$(grep -c ^same findings)" "$1" 1e9
    echo "# $(grep -c ^same findings) agree; $(grep -c ^differs findings) are exceptions" >&3
}

test_every_core_event_encodes_as_in_perf() {
    local tables folder cpu names i
    need_perfs_tables
    while read -r folder cpu; do
        machine_for "$folder" "$cpu" 1
        entries "$folder" 'select(.EventName and (.Unit // "cpu" | test("^cpu(_core|_atom)?$"))) |
            "\(.Unit // "cpu")/\(.EventName | ascii_downcase)/"' >wanted
        mapfile -t names <wanted
        for ((i = 0; i < ${#names[@]}; i += 400)); do
            perfs_counts "${names[@]:i:400}"
            our_counts "${names[@]:i:400}" >&4
        done >theirs 4>ours
        compare "$folder" 0 >>findings
    done < <(folders_and_cpus)
    expect_agreement 13000
}

# encodings [OPTION]...
encodings() {
    pfcount-fake "$@" --format json -i '^[A-Z_0-9]+\.' |
        jq -r '.events[] | select(.encoding and (.name | test("^UNC_") | not)) |
            "\(.pmu)::\(.name) \(.encoding.config) \(.encoding.config1)"' | grep "^$folder::"
}

test_they_encode_on_paper_as_through_sysfs() {
    local tables folder cpu
    need_perfs_tables
    while read -r folder cpu; do
        machine_for "$folder" "$cpu" 1
        encodings >by-sysfs
        start_sysroot 2
        encodings --pmu "$folder" >on-paper
        join <(sort by-sysfs) <(sort on-paper) | awk '$2 != $4 || $3 != $5' >differences
        expect_equal "$(head differences)" ''
        cat on-paper >>all
    done < <(folders_and_cpus)
    expect_between "$(wc -l <all)" 13000 1e9
}

# A hybrid's metric is for the PMU of the event that perf prints it beside.
perfs_metrics() {
    perf_stat -j -M "$1" || true
    awk -F '"' '{ for (i = 2; i < NF; i += 2) {
        if ($i == "event" && $(i + 2) ~ /^cpu_(core|atom)/) pmu = substr($(i + 2), 1, 8) "/"
        if ($i == "metric-value") value = $(i + 1) ~ /[0-9]/ ? $(i + 1) : $(i + 2)
        if ($i == "metric-unit") {
            gsub(/[ :,]/, "", value)
            print pmu words[split($(i + 2), words, " ")] (pmu ? "/" : ""), value
        } } }' perf.out
}

test_levels_1_to_3_equal_perfs() {
    local tables folder cpu threads groups
    need_perfs_tables
    while read -r folder cpu; do
        groups=$(entries "$folder" '.MetricGroup // "" | scan("\\b(?:Topdown|Pipeline)L[123]\\b")')
        [ -n "$groups" ] || continue
        # perf 6.1 does not say which kind of core a metric is for.
        [[ $folder != alderlake || $("$PERF" --version) != *' 6.1.'* ]] || continue
        entries "$folder" 'select(.MetricGroup // "" | test("\\b(Topdown|Pipeline)L[123]\\b")) |
            if .Unit // "" | test("^cpu_") then "\(.Unit)/\(.MetricName)/" else .MetricName end' \
            >wanted
        for threads in 1 2; do
            machine_for "$folder" "$cpu" $threads
            perfs_metrics "$(paste -sd, <<<"$groups")" >theirs
            pfcount-fake -u -k --topdown=3 --split runs --format json true 2>>err |
                jq -r '.results[] | "\(.event) \(.value)"' >ours
            compare "$folder" 1e-6 >>findings
        done
    done < <(folders_and_cpus)
    expect_agreement 800
}

run_tests "$@" 3>&1
