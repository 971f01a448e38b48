#!/bin/bash
# perf's ways of naming events.
# shellcheck source=test/cli/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

test_modifiers_and_terms_that_change_no_count() {
    local name
    sapphire_rapids_sysroot
    for name in instructions:{p,ppp,P,S,b,uDp,uep,I,W} instructions//u 0:1 0:0x1:up \
        instructions/period=1000/ instructions/freq=99,call-graph=fp,time/uP \
        'group{instructions}' '{instructions}:Su'; do
        run 0 pfcount-fake --format json -e "$name" true
        expect_json '.results | length == 1 and
            all(.value == 2000 and .canonical == "instructions" and .levels == "u")'
    done
}

test_terms_name_and_change_an_event() {
    sapphire_rapids_sysroot
    expect_rows 'insn=2000 a:b,c=27000 raw=97000 cache=1000' -e instructions/name=insn/ \
        -e "r1a/name='a:b,c'/" -e 4:0x6530160/name=raw/ -e cpu/L1-dcache-misses,name=cache/ true
    run 0 pfcount-fake -i cpu/event=instructions,cmask=1/
    expect_match out 'config=0x10000c0 '
    run 0 pfcount-fake -i cycles/cmask=2,inv/k
    expect_match out 'config=0x280003c '
}

test_a_label_on_a_software_event_counts_even_with_skip_missing() {
    need_perf_event
    run 0 pfcount --skip-missing -e page-faults/name=pf/,1:2 pages 1000
    expect_between "$(count_of pf)" 1000 1200
    expect_equal "$(count_of 1:2)" "$(count_of pf)"
    run 0 pfcount -e "$(breakpoint hits hit0)/name=hit/u" hits forks 0 5
    expect_equal "$(count_of hit)" 5
}

test_pinned_and_exclusive_reach_the_kernel() {
    need strace
    need_perf_event
    need_plain_build "LeakSanitizer cannot run under strace"
    run 0 strace -o calls -e trace=perf_event_open pfcount -e faults:D,minor-faults:e true
    expect_match calls 'PAGE_FAULTS,.*pinned=1'
    expect_match calls 'PAGE_FAULTS_MIN,.*exclusive=1'
}

test_a_weak_group_falls_apart_only_if_it_must() {
    local nine='{r1,r2,r3,r4,r5,r6,r7,r8,r9}'
    sapphire_rapids_sysroot
    expect_refusal 'no room for r9' -e "$nine"
    run 0 pfcount-fake --format json -e "$nine:W" true
    expect_json '[.results[].quality] == [range(9) | "scaled"]'
    run 0 pfcount-fake --check-events-only --format json -e '{r1,r2}:W'
    expect_json '[.sets[0].events[].group] == [1, 1]'
}

test_the_rest_is_refused_with_its_reason() {
    sapphire_rapids_sysroot
    expect_refusal 'only sampling' -e cycles:R
    expect_refusal 'idle time only when it samples' -a -e cycles:I
    expect_refusal 'use --no-inherit' -e cycles/no-inherit/
    expect_refusal 'summed by core' -e cpu/cycles,percore/
    expect_refusal 'name it' -e 2:100
    expect_refusal 'no PMU or event' -e intel_pt//u
}

run_tests "$@"
