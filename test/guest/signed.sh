#!/bin/bash
# An arm64 CPU that signs its return addresses.
# shellcheck source=test/guest/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_return_by_retaa_is_seen() {
    run 0 pfcount -e mem:leaf:x --function work signed
    expect_equal "$(xargs <out)" '5 mem:leaf:x 5 calls'
}

run_guest_tests --cpu max,pauth-impdef=on --workloads signed -- "$@"
