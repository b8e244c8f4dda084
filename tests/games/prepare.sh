# What the C and C# test scripts share.

# Builds the library, the blobs and the generated code, and enters their folder. Sets $root and $libraries.
# Usage: prepare LANGUAGE EXTENSION
prepare() {
    root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
    cd "$root"
    cargo build --quiet -p aicc-c -p aicc-cli
    libraries=$(realpath "${CARGO_TARGET_DIR:-target}/debug")
    local work=$libraries/../games/$1 schema
    rm -rf "$work"
    "$libraries/aicc" build --deny-warnings trees tests/games/fixtures tests/games/parity --out "$work"
    for schema in schemas/*.ron tests/games/fixtures/schemas/*.ron; do
        "$libraries/aicc" gen "$1" "$schema" --out "$work/$(basename "$schema" .ron).$2"
    done
    cd "$work"
}

# Usage: check_parity COMMAND...
check_parity() {
    local name
    for name in goblin player; do
        "$@" "$name" <"$root/tests/games/parity/$name.script" | diff -u "$root/tests/games/parity/$name.trace" -
    done
}
