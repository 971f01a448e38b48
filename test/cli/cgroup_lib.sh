# shellcheck shell=bash
# Cgroups for a test, below its own.

# make_cgroups NAME...: sets CGROUPS to their folder, and OWN to its path. They go with the test.
make_cgroups() {
    local mount
    mount=$(awk '$3 == "cgroup2" { print $2; exit }' /proc/mounts)
    ! grep -q perf_event /proc/mounts || skip "perf_event has a hierarchy of version 1"
    OWN=$(sed -n 's|^0::||p' /proc/self/cgroup | sed 's|/$||')/pfcount-test-$BASHPID
    CGROUPS=$mount$OWN
    { [ -n "$mount" ] && mkdir "$CGROUPS"; } 2>/dev/null || skip "this user can make no cgroup"
    trap 'find "$CGROUPS" -depth -type d -exec rmdir {} +' EXIT
    (cd "$CGROUPS" && mkdir -p "$@")
    export CGROUPS
    # shellcheck disable=SC2016
    printf '%s\n' '#!/bin/sh' 'echo $$ >"$CGROUPS/$1/cgroup.procs"; shift; exec "$@"' >within
    chmod +x within
}
