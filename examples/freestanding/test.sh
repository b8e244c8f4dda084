#!/usr/bin/env bash
# Links the runtime into a program with no library at all, and runs that. Needs x86_64 Linux and binutils.
set -euo pipefail
cd "$(dirname "$0")"

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-../../target}
cargo fmt --check
cargo build --quiet
program=$CARGO_TARGET_DIR/debug/aicc-freestanding

headers=$(readelf --program-headers "$program")
symbols=$(nm "$program")
if grep -E 'INTERP|DYNAMIC' <<<"$headers" || grep -E ' U |malloc|__rust_alloc|__libc' <<<"$symbols"; then
    echo "The program is not freestanding." >&2
    exit 1
fi
"$program" | diff -u <(printf '%s\n' "start patrol" "start chase" "resume chase" "halt chase" "start flee") -

echo "The freestanding program ran."
