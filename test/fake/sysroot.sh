# shellcheck shell=bash
# Synthetic /sys and /proc trees, in ./root, for the PMUs of test/fake/pmus.c.

# put PATH LINE...
put() {
    mkdir -p "root/$(dirname "$1")"
    printf '%s\n' "${@:2}" >"root/$1"
}

put_device() {
    put "sys/bus/event_source/devices/$1" "$2"
}

start_sysroot() {
    rm -rf root
    put_device software/type 1
    put proc/sys/kernel/perf_event_paranoid 2
    export PFCOUNT_SYSROOT=$PWD/root
}

# xeon_sysroot BOXES: two sockets of eight CPUs.
xeon_sysroot() {
    local box cpu
    start_sysroot
    put proc/cpuinfo $'processor\t: 0' $'vendor_id\t: GenuineIntel' $'cpu family\t: 6' \
        $'model\t\t: 45' $'model name\t: Synthetic Xeon'
    put sys/devices/system/cpu/online 0-15
    for cpu in {0..15}; do
        put "sys/devices/system/cpu/cpu$cpu/topology/physical_package_id" $((cpu / 8))
    done
    put_device cpu/type 4
    for ((box = 0; box < $1; box++)); do
        put_device "uncore_cbox_$box/type" $((20 + box))
        put_device "uncore_cbox_$box/cpumask" 0,8
        put_device "uncore_cbox_$box/format/event" config:0-7
        put_device "uncore_cbox_$box/format/umask" config:8-15
        put_device "uncore_cbox_$box/format/filter_opc" config1:23-31
        put_device "uncore_cbox_$box/events/lines" event=0x34
        put_device "uncore_cbox_$box/events/lines.scale" 6.103515625e-5
        put_device "uncore_cbox_$box/events/lines.unit" MiB
    done
}

hybrid_sysroot() {
    start_sysroot
    put sys/devices/system/cpu/online 0-1
    put_device cpu_core/type 4
    put_device cpu_core/cpus 0
    put_device cpu_atom/type 10
    put_device cpu_atom/cpus 1
    put_device cpu_atom/format/event config:0-7
}
