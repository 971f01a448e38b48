#!/bin/bash
# --export, and the formats junit, bmf and html.
# shellcheck source=test/cli/results_lib.sh
. "$(dirname "$0")/results_lib.sh"
# shellcheck source=test/fake/machines.sh
. "$SOURCE_DIR/test/fake/machines.sh"

HOSTILE='<script>console.error(1)</script><img src=x.png> & "q" ]]>'

# Runs a suite that has a case of each verdict, with further options.
judge_suite() {
    need_breakpoints
    local settings
    settings="events = $(calls_of hit0)
max-increase = 10
repeat = 2"
    printf '%s\n' "$settings" "[$HOSTILE]" 'command = hits forks 1 100' '[same]' \
        'command = hits forks 1 7' '[lost]' 'command = true' >suite
    run 0 pfcount --suite suite --format json -o base.json
    printf '%s\n' "$settings" "[$HOSTILE]" 'command = hits forks 1 150' '[same]' \
        'command = hits forks 1 7' '[broken]' 'command = exit 3' >suite
    run 3 pfcount --suite suite --baseline base.json --tag "note=$HOSTILE" "$@"
}

test_every_export_has_the_same_run() {
    run 0 pfcount -e task-clock --export json:a.json --export CSV:a.csv --export text:a.txt true
    expect_equal "$(jq '.results[0].value' a.json)" "$(count_of task-clock)"
    expect_equal "$(sed -n 2p a.csv | cut -d, -f2)" "$(count_of task-clock)"
    cmp out a.txt
}

test_a_bad_export_runs_nothing() {
    run 125 pfcount --export yaml:a touch ran
    run 125 pfcount --export json:missing/a touch ran
    run 125 pfcount --export json:a --export csv:a touch ran
    run 125 pfcount --format html --append -o a touch ran
    [ ! -e ran ] || fail "it ran"
}

# The elements, their order and their required attributes are those of Ant's JUnit.xsd.
test_junit() {
    need python3
    judge_suite --export junit:result.xml
    python3 - "$HOSTILE" <<'END' || fail "$(cat result.xml)"
import datetime, sys, xml.etree.ElementTree as tree
suite, = tree.parse("result.xml").getroot()
assert [each.tag for each in suite] == ["properties"] + 4 * ["testcase"] + ["system-out", "system-err"]
assert {"name", "hostname", "time", "package", "id"} <= set(suite.attrib)
assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "2"]
datetime.datetime.strptime(suite.get("timestamp"), "%Y-%m-%dT%H:%M:%S")
cases = suite.findall("testcase")
assert all(set(each.attrib) == {"name", "classname", "time"} for each in cases)
assert {each.get("name"): [(child.tag, child.get("type")) for child in each] for each in cases} == {
    sys.argv[1]: [("failure", "failed")], "broken": [("error", "error")],
    "lost": [("error", "lost")], "same": []}
assert suite.find("properties/property").get("value") == sys.argv[1]
END
}

test_junit_holds_no_byte_that_xml_forbids() {
    need python3
    run 0 pfcount -e page-faults --format junit --name $'a\001b\377\xef\xbf\xbf' true
    python3 -c 'import xml.etree.ElementTree as tree; tree.parse("out")'
}

test_bmf_has_only_sound_counts() {
    judge_suite --export bmf:result.bmf
    expect_equal "$(jq -c 'map_values(.[])' result.bmf)" "$(jq -nc --arg name "$HOSTILE" '{
        ($name): {value: 150, lower_value: 150, upper_value: 150},
        same: {value: 7, lower_value: 7, upper_value: 7}}')"
    expect_match err 'bmf has no marks'
}

test_each_kind_of_page_stands_alone_in_a_browser() {
    need chromium python3
    need_plain_build "the pages are the same"
    judge_suite --export html:suite.html --export json:new.json
    run 0 pfcount --history base.json new.json --format html -o history.html
    run 0 pfcount -r 3 --param n=1..3 --format html -o sweep.html -e page-faults true '{n}'
    run 0 pfcount --print-interval 10 --format html -o intervals.html -e task-clock spin 50
    run 0 pfcount --report "$FIXTURES"/release-1.0/rank[01].json --format html -o ranks.html
    synthetic a.json instructions=10,11,12 -- '.results[0] += {quality: "scaled", coverage: 0.5}'
    run 0 pfcount --report a.json --baseline a.json --format html -o comparison.html
    (
        sapphire_rapids_sysroot
        run 0 pfcount-fake --topdown --format html -o topdown.html true
    )
    run 0 "$SOURCE_DIR/test/cli/browser.py" ./*.html
    jq -s 'INDEX(.page[2:-5])' out >pages
    expect_json 'length == 7 and all(.[]; .errors == [] and .requests == [] and .scripts == 0 and
        .charts > 0 and .has_dark and (.overflows | not))' pages
    expect_match <(jq -r .suite.text pages) '<script>console.error\(1\)</script><img src=x.png> &'
    expect_json '(.comparison.text | test("scaled")) and (.topdown.text | test("bottleneck"))' pages
}

run_tests "$@"
