# What the C and C# test scripts share.

source "$(dirname "${BASH_SOURCE[0]}")/../../.ci/blocks.sh"

# Builds the library, the blobs and the generated code, and enters their folder. Sets $root and $libraries.
# Usage: prepare LANGUAGE EXTENSION
prepare() {
    root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
    cd "$root"
    # Apart, or the library's features would have the compiler built again.
    cargo build --quiet -p aicc-cli -p aicc-test-page
    cargo build --quiet -p aicc-c --features studio
    libraries=$(realpath "${CARGO_TARGET_DIR:-target}/debug")
    local work=$libraries/../games/$1
    rm -rf "$work"
    "$libraries/aicc" build --deny-warnings trees tests/games/fixtures tests/games/parity --out "$work"
    cd "$work"
    export AICC_GAMES_DIR=$PWD/games
    generate "$@"
}

# Usage: generate LANGUAGE EXTENSION
generate() {
    local schema
    for schema in "$root"/schemas/*.ron "$root"/tests/games/fixtures/schemas/*.ron; do
        "$libraries/aicc" gen "$1" "$schema" --out "$(basename "$schema" .ron).$2"
    done
}

# Installs those of some Debian packages that are missing.
need() {
    dpkg --status "$@" &>/dev/null || apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "$@"
}

# Usage: fails_with PATTERN COMMAND...
fails_with() {
    local output
    if output=$("${@:2}" 2>&1) || ! grep -q "$1" <<<"$output"; then
        printf '%s\nThis should have failed with "%s": %s\n' "$output" "$1" "${*:2}" >&2
        return 1
    fi
}

# Reads what an example printed.
check_goblin() {
    diff -u <(printf 'Grub %s\n' "gives chase" stops flees) -
}

# The command must open the recordings that a test has written, and find the same ticks in each.
check_recordings() {
    local name
    for name in lone member; do
        "$libraries/aicc" run "$root/tests/games/fixtures" --recording $name.air | diff -u "$root/tests/games/recording.trace" -
        "$libraries/aicc" view "$root/tests/games/fixtures" --recording $name.air --out $name.html
    done
}

# Usage: check_parity COMMAND...
check_parity() {
    local name
    for name in goblin player; do
        "$@" "$name" <"$root/tests/games/parity/$name.script" | diff -u "$root/tests/games/parity/$name.trace" -
    done
}
