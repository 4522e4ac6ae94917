#!/bin/sh
# Builds the bundles of the problems named, as Rust 1.63 for this system and for Windows and as
# edition 2024, and judges each build. It checks `common` as edition 2018 too.
# OLD_RUSTC names a rustc 1.63 other than Debian's.
set -eu

old_rustc=${OLD_RUSTC:-/usr/bin/rustc}
windows=x86_64-pc-windows-gnu
largest_bundle=29000

need() {
    echo "error: $1 is missing; on Debian 12, install $2" >&2
    exit 1
}
"$old_rustc" --version 2>/dev/null | grep -q '^rustc 1\.63\.' || need "Rust 1.63 at $old_rustc" rustc
test -d "$("$old_rustc" --print target-libdir --target $windows)" ||
    need "its standard library for Windows" libstd-rust-dev-windows
command -v x86_64-w64-mingw32-gcc >/dev/null || need "the MinGW linker" gcc-mingw-w64-x86-64-win32
command -v wine >/dev/null && command -v wineserver >/dev/null || need wine "wine, wine64 and wine64-preloader"

upsolve() { cargo run --quiet --profile=tools --package=upsolve -- "$@"; }

builds=$(mktemp -d)
export WINEPREFIX="$builds/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$builds"' EXIT
trap 'exit 130' INT TERM
# The judge kills whatever a case leaves behind, so wine's services must be up beforehand.
mkdir "$WINEPREFIX"
wineserver --persistent
wine wineboot --init >/dev/null 2>&1 || need "a working wine" "wine, wine64 and wine64-preloader"

# Rust 1.63 finds needless an `unsafe` block that edition 2024 asks for.
"$old_rustc" -A unused-unsafe -D warnings --edition 2018 --crate-type lib --emit metadata --out-dir "$builds" common/src/lib.rs

# A judged program inherits none of wine's settings.
{ echo '#!/bin/sh'; export -p | grep WINE; echo 'exec wine "$0.exe"'; } >"$builds/windows"
chmod +x "$builds/windows"

for problem; do
    bundle=${CARGO_TARGET_DIR:-target}/bundle/$problem.rs
    upsolve bundle "$problem"
    if [ "$(wc -c <"$bundle")" -gt $largest_bundle ]; then
        echo "error: $bundle is over $largest_bundle bytes" >&2
        exit 1
    fi

    "$old_rustc" -O -D warnings --edition 2021 "$bundle" -o "$builds/rust-1.63"
    "$old_rustc" -O -D warnings --edition 2021 "$bundle" -o "$builds/windows.exe" --target $windows
    rustc -O -D warnings --edition 2024 "$bundle" -o "$builds/edition-2024"
    # A solution may need a later edition, but `common` must not.
    sed -n '/^mod common {/,$p' "$bundle" | sed '$a fn main() {}' | rustc -A warnings --emit metadata -o "$builds/edition-2015" -
    for build in rust-1.63 edition-2024 windows; do
        upsolve test "$problem" --program "$builds/$build"
    done
done

# `process::exit` keeps the output on Windows too.
rustc_for_windows() { "$old_rustc" -O -A warnings --edition 2021 --target $windows "$@"; }
rustc_for_windows --crate-type rlib --crate-name common --out-dir "$builds" common/src/lib.rs
rustc_for_windows --extern common="$builds/libcommon.rlib" -o "$builds/windows.exe" common/examples/habits.rs
test "$(echo exit | "$builds/windows" | tr -d '\r\n')" = 123 || { echo "error: output is lost on Windows" >&2; exit 1; }
