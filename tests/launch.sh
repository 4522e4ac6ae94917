#!/bin/sh
# Starts what a make target needs, building as little as it can. Run it at the workspace's root.
#   launch.sh upsolve ARGUMENT...   the upsolve command
#   launch.sh verdict               judges $P
#   launch.sh run | build           Cargo alone where it will do, and else the command
set -u

# Cargo refuses the whole workspace for one folder's sake, and then no tool can be built to say so.
explain() {
    folders=$(printf '%s\n' "$1" | sed -nE 's#.*(problems/[^`]*)/(Cargo\.toml|src/\.\.).*#\1#p' |
        grep -v '\*' | sed 's#/src/\.\.$##' | sort -u | bundle -s -d '&' - | sed 's/&/ and /g')
    case ${folders:+$1} in
    *"two packages named"*)
        echo "error: $folders have one package name: change \`name\` in the copy's Cargo.toml, or remove the copy and use \`make new P=copy FROM=original\`" ;;
    *manifest*)
        echo "error: $folders has no Cargo.toml that can be loaded: fix it, or move the folder out of problems/" ;;
    esac
    printf '%s\n' "$1"
    exit 1
} >&2

loadable() {
    complaint=$(cargo metadata --quiet --no-deps --format-version=1 2>&1 >/dev/null) || explain "$complaint"
}

# tool PROFILE FOLDER PACKAGE BINARY ARGUMENT...; Cargo shows its progress on the first build only.
tool() {
    build="cargo build --message-format=json-render-diagnostics --profile=$1 --package=$3 --bin=$4"
    if [ -x "${CARGO_TARGET_DIR:-target}/$2/$4" ]; then
        said=$($build --quiet 2>&1) || explain "$(printf '%s\n' "$said" | grep -v '^{')"
    else
        loadable
        said=$($build) || exit
    fi
    shift 4
    exec "$(printf '%s\n' "$said" | sed -n 's/.*"executable":"\(.*\)","fresh".*/\1/p')" "$@"
}

upsolve() { tool tools tools upsolve upsolve "$@"; }

# Whether the problem in a folder has a binary of the folder's name.
is_plain() { grep -qxF "name = \"${1##*/}\"" "$1/Cargo.toml" 2>/dev/null; }

case $1 in
upsolve)
    "$@" ;;
verdict)
    tool dev debug upsolve-workspace upsolve-verdict ;;
run)
    if ! is_plain "problems/$P" || grep -qE '(in|out)put-file' "problems/$P/Cargo.toml"; then
        upsolve run -- "$P"
    fi
    loadable
    exec cargo run --quiet --manifest-path="problems/$P/Cargo.toml" --bin="${P##*/}" ;;
build)
    if [ -n "$P" ]; then set -- "problems/$P"; else set -- problems/*/; fi
    for folder; do
        folder=${folder%/}
        is_plain "$folder" || upsolve build ${P:+-- "$P"}
        set -- "$@" --bin="${folder##*/}"
        shift
    done
    loadable
    exec cargo build --release --keep-going "$@" ;;
esac
