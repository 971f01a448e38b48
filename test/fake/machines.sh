# shellcheck shell=bash
# Whole synthetic machines, with the files that Linux 6.12's drivers give them.
#
# Those with top-down events spend their slots alike: 20% in the front end, 10% on bad speculation,
# 45% in the back end and 25% retiring. On the second level, 15% is fetch latency, 8% mispredicted
# branches, 35% memory and 5% heavy operations.
# shellcheck source=test/fake/sysroot.sh
. "$SOURCE_DIR/test/fake/sysroot.sh"

# xeon_sysroot BOXES: an E5-2600 with two sockets of eight CPUs, and the watchdog.
xeon_sysroot() {
    local box
    start_sysroot 16
    put_x86 GenuineIntel 6 45
    put_topology 1 8 8
    WATCHDOG=1 put_core cpu 4 plain 4
    for ((box = 0; box < $1; box++)); do
        put_box "uncore_cbox_$box" $((20 + box)) 0,8 cbo
        put_files "uncore_cbox_$box" format/filter_opc=config1:23-31 events/lines=event=0x34 \
            events/lines.scale=6.103515625e-5 events/lines.unit=MiB
    done
}

add_tsc_and_shares() {
    put_box msr 30 '' msr
    put_files msr/events tsc=event=0
    set_rates 4 0x400=1000000 0x8000=250000 0x8100=100000 0x8200=200000 0x8300=450000 \
        0x8400=50000 0x8500=80000 0x8600=150000 0x8700=350000 0x10ad=0
}

# Two sockets of two cores of two threads.
# shellcheck disable=SC2120 # Its argument is optional.
sapphire_rapids_sysroot() {
    start_sysroot 8
    put_x86 GenuineIntel 6 "${1:-0x8f}" 8
    put_topology 2 4 4
    put_core cpu 4 intel 8
    put_intel_format cpu
    put_intel_shares cpu 8
    add_tsc_and_shares
    put_box uncore_cha_0 20 0,4
    put_box uncore_cha_1 21 0,4
    put_box cstate_core 22 0,2,4,6
    put_files cstate_core/events c6-residency=event=0x02
    put_box cstate_pkg 23 0,4
    put_files cstate_pkg/events c6-residency=event=0x02 c2-residency=event=0x00
    put_box power 24 0,4
    put_files power/events energy-pkg=event=0x02 energy-pkg.unit=Joules \
        energy-pkg.scale=2.3283064365386962890625e-10
    put_box occupancy 25 0 gauge
    put_files occupancy/events lines=event=6 lines.snapshot=1
}

# alder_lake_sysroot [PERCENT]: a task spends 70% of its time on the big core, CPU 0, and the rest
# on the small one, which is ten times slower, and whose slots are mostly lost in the front end.
# shellcheck disable=SC2120 # Its argument is optional.
alder_lake_sysroot() {
    start_sysroot 2
    put_x86 GenuineIntel 6 0x97 2
    put_topology 1 2 2
    put_core cpu_core 4 intel 8 0 0 "${1:-70}" 1000
    put_core cpu_atom 10 atom 6 1 1 $((100 - ${1:-70})) 100
    put_intel_format cpu_core
    put_intel_format cpu_atom
    put_intel_shares cpu_core 8
    add_tsc_and_shares
    put_files cpu_atom/events topdown-retiring=event=0xc2 topdown-bad-spec=event=0x73 \
        topdown-fe-bound=event=0x71 topdown-be-bound=event=0x74
    set_rates 10 0xc2=100000 0x73=50000 0x71=300000 0x74=50000 0x3c=100000
}

# Two sockets, each with two L3 caches and two memory controllers.
# shellcheck disable=SC2120 # Its argument is optional.
zen4_sysroot() {
    local box
    start_sysroot 8
    put_x86 AuthenticAMD "${1:-25}" "${2:-0x11}" 1
    put_topology 1 2 4
    put_core cpu 4 amd 6
    put_amd_format
    set_rates 4 0x76=100000 0x1000001a0=120000 0x100001ea0=270000 0x1000060a0=0 0x7aa=210000 \
        0xc1=150000
    put_box amd_l3 20 0,2,4,6
    for box in 0 1 2 3; do
        put_box "amd_umc_$box" $((21 + box)) $(((box >> 1) * 4))
    done
}

put_arm_events() {
    put_files "$1" format/event=config:0-15 events/cpu_cycles=event=0x0011 \
        events/inst_retired=event=0x0008 events/l1d_cache=event=0x0004 \
        events/l1d_cache_refill=event=0x0003
}

# A Graviton 3: Neoverse V1 cores and a mesh.
graviton_sysroot() {
    start_sysroot 4
    put_arm 0 3 0x411fd401
    put_topology 1 4 4
    put_core armv8_pmuv3_0 8 arm 6 0 3 100 1000
    put_arm_events armv8_pmuv3_0
    put_files armv8_pmuv3_0 caps/slots=0x00000008 events/op_retired=event=0x003a \
        events/op_spec=event=0x003b events/stall_slot_backend=event=0x003d \
        events/stall_slot_frontend=event=0x003e events/stall_slot=event=0x003f \
        events/br_mis_pred=event=0x0010
    set_rates 8 0x11=100000 0x3a=200000 0x3b=280000 0x3d=360000 0x3e=160000 0x3f=520000 0x10=0
    put_box arm_cmn_0 20 0
    put_files arm_cmn_0 format/type=config:0-15 format/eventid=config:16-26 identifier=43601 \
        format/wp_val=config1:0-63 format/wp_mask=config2:0-63 \
        'events/watchpoint_up=type=0x7770,eventid=0x0,wp_val=?,wp_mask=?'
}

m1_sysroot() {
    start_sysroot 2
    put_arm 0 0 0x611f0231
    put_arm 1 1 0x611f0221
    put_topology 1 2 2
    put_core apple_firestorm_pmu 8 apple 8 0 0 70 1000
    put_core apple_icestorm_pmu 9 apple 8 1 1 30 100
    put_files apple_firestorm_pmu format/event=config:0-7 events/cycles=event=0x02
    put_files apple_icestorm_pmu format/event=config:0-7 events/cycles=event=0x02
}

# big_little_sysroot DRIVER: a Cortex-A76 and a Cortex-A55.
big_little_sysroot() {
    start_sysroot 2
    put_arm 0 0 0x414fd0b0
    put_arm 1 1 0x412fd050
    put_topology 1 2 2
    put_core armv8_cortex_a76 8 "$1" 6 0 0 70 1000
    put_core armv8_cortex_a55 9 "$1" 6 1 1 30 100
    put_arm_events armv8_cortex_a76
    put_arm_events armv8_cortex_a55
}

# Imports the synthetic tables of test/fixtures.
use_tables() {
    export PFCOUNT_TABLES=$PWD/index
    run 0 pfcount --import-tables "$FIXTURES/tables"
}

# expect_rows 'NAME=VALUE[:QUALITY]...' OPTION...: all the rows of that count on the synthetic
# machine, to three decimals. A CPU's are named as CPU0:NAME.
expect_rows() {
    run 0 pfcount-fake --format json "${@:2}"
    expect_equal "$(rows_in out)" "$(xargs <<<"$1")"
}

# The same, but for the metrics alone.
expect_metrics() {
    run 0 pfcount-fake --format json "${@:2}"
    jq '.results |= map(select(.metric))' out >metrics.json
    expect_equal "$(rows_in metrics.json)" "$(xargs <<<"$1")"
}

rows_in() {
    jq -r '[.results[] | (if .place then .place + ":" else "" end) + .event + "=" +
        (.value | if . then . * 1000 | round / 1000 else . end | tostring) +
        (if .quality == "exact" then "" else ":" + .quality end)] | join(" ")' "$1"
}

# expect_refusal PATTERN OPTION...
expect_refusal() {
    run 125 pfcount-fake "${@:2}" touch ran
    [ ! -e ran ] || fail "the command ran"
    tr '\n' ' ' <err >message
    expect_match message "$1"
}
