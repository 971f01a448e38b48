#include "arch/drivers.h"

#define INTEL_CORE MAKER_INTEL, "cpu?(_*)"
#define INTEL_BOX MAKER_INTEL, "uncore*"

const struct driver_files driver_files[] = {
    {INTEL_CORE, "format",
     .files = "event=config:0-7 umask=config:8-15,40-47 edge=config:18 pc=config:19 any=config:21 "
              "inv=config:23 cmask=config:24-31 in_tx=config:32 in_tx_cp=config:33 eq=config:36 "
              "offcore_rsp=config1:0-63 ldlat=config1:0-15 frontend=config1:0-23"},
    {INTEL_CORE, "events",
     .files = "cpu-cycles=event=0x3c instructions=event=0xc0 ref-cycles=umask=3 "
              "branch-instructions=event=0xc4 branch-misses=event=0xc5 "
              "cache-references=event=0x2e,umask=0x4f cache-misses=event=0x2e,umask=0x41"},
    {INTEL_CORE, "events",
     .files = "slots=umask=4 topdown-retiring=umask=0x80 topdown-bad-spec=umask=0x81 "
              "topdown-fe-bound=umask=0x82 topdown-be-bound=umask=0x83",
     .proof = "TOPDOWN.SLOTS"},
    {INTEL_CORE, "events",
     .files = "topdown-heavy-ops=umask=0x84 topdown-br-mispredict=umask=0x85 "
              "topdown-fetch-lat=umask=0x86 topdown-mem-bound=umask=0x87",
     .proof = "TOPDOWN.MEMORY_BOUND_SLOTS"},
    {INTEL_CORE, "events",
     .files = "topdown-retiring=TOPDOWN_RETIRING.ALL topdown-bad-spec=TOPDOWN_BAD_SPECULATION.ALL "
              "topdown-fe-bound=TOPDOWN_FE_BOUND.ALL topdown-be-bound=TOPDOWN_BE_BOUND.ALL",
     .proof = "TOPDOWN_RETIRING.ALL"},
    {INTEL_CORE, "events",
     .files = "cycles-t=event=0x3c,in_tx cycles-ct=event=0x3c,in_tx,in_tx_cp "
              "tx-start=event=0xc9,umask=1",
     .proof = "RTM_RETIRED.START"},
    {INTEL_BOX, "format",
     .files = "filter_opc=config1:23-31 filter_state=config1:18-22 filter_tid=config1:0-4",
     .tables = "jaketown"},
    {INTEL_BOX, "format", .files = "fc_mask=config:44-46", .tables = "skylakex|cascadelakex"},
    {INTEL_BOX, "format",
     .files = "event=config:0-7,21 umask=config:8-15,32-63 edge=config:18 inv=config:23 "
              "thresh=config:24-31 occ_sel=config:14-15 ch_mask=config:36-47 fc_mask=config:48-50 "
              "filter_opc=config1:52-60 filter_nc=config1:62 filter_state=config1:17-23 "
              "filter_tid=config1:0-9"},
    {MAKER_INTEL, "msr", "events",
     .files = "tsc=config=0 aperf=config=1 mperf=config=2 smi=config=4"},
    {MAKER_INTEL, "power", "events", .files = "energy-pkg=config=2 energy-ram=config=3"},
    {MAKER_INTEL, "cstate_core", "events",
     .files = "c1-residency=config=0 c3-residency=config=1 c6-residency=config=2 "
              "c7-residency=config=3"},
    {MAKER_INTEL, "cstate_pkg", "events",
     .files = "c2-residency=config=0 c3-residency=config=1 c6-residency=config=2 "
              "c7-residency=config=3 c8-residency=config=4 c9-residency=config=5 "
              "c10-residency=config=6"},

    {MAKER_AMD, "cpu", "format",
     .files = "event=config:0-7,32-35 umask=config:8-15 edge=config:18 inv=config:23 "
              "cmask=config:24-31"},
    {MAKER_AMD, "cpu", "events",
     .files = "cpu-cycles=event=0x76 instructions=event=0xc0 branch-instructions=event=0xc2 "
              "branch-misses=event=0xc3"},
    {MAKER_AMD, "amd_l3", "format",
     .files = "event=config:0-7 umask=config:8-15 enallslices=config:46 enallcores=config:47 "
              "sliceid=config:48-50 threadmask=config:56-57"},
    {MAKER_AMD, "amd_df", "format", .files = "event=config:0-7,32-35,59-60 umask=config:8-15",
     .tables = "amdzen[123]"},
    {MAKER_AMD, "amd_df", "format", .files = "event=config:0-7,32-37 umask=config:8-15,24-27"},
    {MAKER_AMD, "amd_umc*", "format", .files = "event=config:0-7 rdwrmask=config:8-9"},

    {MAKER_ARM, "armv8_pmuv3*", "format", .files = "event=config:0-15"},
    {MAKER_ARM, "armv8_pmuv3*", "events",
     .files = "cpu_cycles=event=0x11 inst_retired=event=8 br_retired=event=0x21 "
              "br_mis_pred=event=0x10 l1d_cache=event=4 l1d_cache_refill=event=3"},
    {MAKER_ARM, "hisi_*", "format", .files = "event=config:0-15"},
    {MAKER_OTHER, "cpu|cpum_cf|pai_*", "format", .files = "event=config:0-63"},
    {0},
};

unsigned driver_counters(enum maker maker)
{
    return maker == MAKER_AMD || maker == MAKER_ARM ? 6 : 0;
}
