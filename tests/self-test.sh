#!/bin/sh
# Runs the tests of the packages named, and of `common`. With --if-changed first, it runs none if nothing that they
# test has changed since they last passed.
set -eu

record=${CARGO_TARGET_DIR:-target}/tools/self-test-passed
fingerprint() {
    {
        rustc -vV
        grep '^checksum' Cargo.lock
        find Cargo.toml Makefile README.md common docs tests -name target -prune -o -path tests/template -prune \
            -o -type f -exec cksum {} + | sort
    } | cksum
}

before=$(fingerprint)
if [ "$1" = --if-changed ]; then
    shift
    if [ "$before" = "$(cat "$record" 2>/dev/null)" ]; then
        echo "skipped the workspace's own tests, since nothing that they test has changed; \`make self-test\` runs them"
        exit
    fi
fi
rm -f "$record"
# Most tests wait for other processes, so more of them run at once than there are cores.
cargo test --quiet --profile=tools "$@" -- --test-threads=$(($(getconf _NPROCESSORS_ONLN) + 2))
# Apart, since its dependencies would turn on features for which the tools had to be built again.
cargo test --quiet --profile=tools --package=upsolve-common
echo "$before" >"$record"
