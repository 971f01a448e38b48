# shellcheck shell=bash
# Builds synthetic /sys and /proc trees in ./root. The PMUs in them are those of pfcount-fake.

# put PATH LINE...
put() {
    [ -d "root/${1%/*}" ] || mkdir -p "root/${1%/*}"
    printf '%s\n' "${@:2}" >"root/$1"
}

put_device() {
    put "sys/bus/event_source/devices/$1" "$2"
}

# put_files DEVICE/FOLDER NAME=CONTENTS...
put_files() {
    local file
    for file in "${@:2}"; do
        put_device "$1/${file%%=*}" "${file#*=}"
    done
}

# start_sysroot CPUS
start_sysroot() {
    rm -rf root
    put fake/pmus
    put_device software/type 1
    put proc/sys/kernel/perf_event_paranoid 2
    put sys/devices/system/cpu/online "0-$(($1 - 1))"
    SYSROOT_CPUS=$1
    export PFCOUNT_SYSROOT=$PWD/root
}

# put_topology CPUS-OF-A-CORE CPUS-OF-A-LAST-CACHE CPUS-OF-A-SOCKET
put_topology() {
    local cpu file folder
    for ((cpu = 0; cpu < SYSROOT_CPUS; cpu++)); do
        folder=sys/devices/system/cpu/cpu$cpu
        put "$folder/topology/physical_package_id" $((cpu / $3))
        put "$folder/topology/die_id" 0
        put "$folder/topology/core_id" $((cpu % $3 / $1))
        for file in "$1:topology/thread_siblings_list" "$1:topology/core_cpus_list" \
            "$2:cache/index3/shared_cpu_list" "$3:topology/die_cpus_list" \
            "$3:topology/package_cpus_list"; do
            set -- "${@:1:3}" "${file%:*}"
            put "$folder/${file#*:}" "$((cpu / $4 * $4))-$((cpu / $4 * $4 + $4 - 1))"
        done
    done
    put sys/devices/system/cpu/smt/active $(($1 > 1))
}

# put_nodes CPU-LIST...
put_nodes() {
    local node
    for ((node = 0; node < $#; node++)); do
        put "sys/devices/system/node/node$node/cpulist" "${@:node+1:1}"
    done
}

# put_x86 VENDOR FAMILY MODEL [STEPPING]
put_x86() {
    put proc/cpuinfo $'processor\t: 0' $'vendor_id\t: '"$1" $'cpu family\t: '"$2" \
        $'model\t\t: '$(($3)) $'model name\t: Synthetic CPU @ 2.00GHz' $'stepping\t: '$((${4:-0}))
}

# put_arm FIRST-CPU LAST-CPU MIDR
put_arm() {
    local cpu
    put proc/cpuinfo $'processor\t: 0' $'CPU implementer\t: '"${3:0:4}"
    for ((cpu = $1; cpu <= $2; cpu++)); do
        put "sys/devices/system/cpu/cpu$cpu/regs/identification/midr_el1" "0x00000000${3#0x}"
    done
}

# put_core NAME TYPE DRIVER COUNTERS [FIRST-CPU LAST-CPU PERCENT-OF-A-TASK'S-TIME SPEED]
# With WATCHDOG=1, one of the counters is taken.
put_core() {
    put_device "$1/type" "$2"
    [ $# = 4 ] || put_device "$1/cpus" "$5-$6"
    [ $# -gt 4 ] || set -- "$@" 0 $((SYSROOT_CPUS - 1)) 100 1000
    put proc/sys/kernel/nmi_watchdog "${WATCHDOG:-0}"
    echo "$2 $3 $4 ${WATCHDOG:-0} ${*:5}" >>root/fake/pmus
}

# put_box NAME TYPE CPUMASK [DRIVER]: its type must be 20 or more.
put_box() {
    put_device "$1/type" "$2"
    [ -z "$3" ] || put_device "$1/cpumask" "$3"
    put_files "$1/format" event=config:0-7 umask=config:8-15
    echo "$2 ${4:-box} 4 0 0 0 100 1000" >>root/fake/pmus
}

# set_rates TYPE CONFIG=EVENTS-A-SECOND...
set_rates() {
    local rate
    for rate in "${@:2}"; do
        echo "$1 ${rate/=/ }" >>root/fake/rates
    done
}

put_intel_format() {
    put_files "$1/format" event=config:0-7 umask=config:8-15,40-47 edge=config:18 any=config:21 \
        inv=config:23 cmask=config:24-31 in_tx=config:32 in_tx_cp=config:33 \
        offcore_rsp=config1:0-63 ldlat=config1:0-15 frontend=config1:0-23
    put_files "$1/events" cpu-cycles=event=0x3c instructions=event=0xc0 \
        ref-cycles=event=0x00,umask=0x03
}

# put_intel_shares DEVICE HOW-MANY
put_intel_shares() {
    local i names=(retiring bad-spec fe-bound be-bound heavy-ops br-mispredict fetch-lat mem-bound)
    put_files "$1/events" slots=event=0x00,umask=0x4
    for ((i = 0; i < $2; i++)); do
        put_files "$1/events" "topdown-${names[i]}=event=0x00,umask=0x8$i"
    done
}

put_amd_format() {
    put_files cpu/format event=config:0-7,32-35 umask=config:8-15 edge=config:18 inv=config:23 \
        cmask=config:24-31
    put_files cpu/events cpu-cycles=event=0x76 instructions=event=0xc0
}
