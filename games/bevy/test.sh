#!/usr/bin/env bash
# Tests and lints the Bevy plugin, which is a workspace of its own.
set -euxo pipefail
cd "$(dirname "$0")"
source ../../.ci/blocks.sh

cargo test --workspace
cargo fmt --check --package aicc-bevy --package aicc-bevy-swarm --package aicc-bevy-trial
cargo clippy --workspace --all-targets -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# As a shipped game has it.
cargo clippy --package aicc-bevy -- -D warnings

# From its package, which can have no lock file until the runtime is published.
root=$(realpath ../..)
CARGO_TARGET_DIR=$(realpath "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo package --quiet --no-verify --allow-dirty --exclude-lockfile
version=$(cargo pkgid aicc-bevy | sed 's/.*[#@]//')
tar -xmzf "$CARGO_TARGET_DIR/package/aicc-bevy-$version.crate" -C "$work" --strip-components 1 --one-top-level=packaged
for file in README.md LICENSE-APACHE LICENSE-MIT; do
    test -s "$work/packaged/$file"
done
cp Cargo.lock "$work/packaged"
cargo check --quiet --all-features --manifest-path "$work/packaged/Cargo.toml" \
    --config "patch.crates-io.aicc-runtime.path='$root/runtime'" \
    --config "patch.crates-io.aicc-compiler.path='$root/compiler'"

# The page's manifest names crates and features that exist, and that go together.
ln -s "$root" "$work/aicc"
cargo new --quiet --vcs none "$work/game"
sed -i '/^\[dependencies\]/d' "$work/game/Cargo.toml"
blocks toml "$root/docs/bevy.md" >>"$work/game/Cargo.toml"
cargo generate-lockfile --quiet --manifest-path "$work/game/Cargo.toml"
test "$(grep -c '^name = "bevy_ecs"' "$work/game/Cargo.lock")" = 1

set +x
shipped=$(cargo tree --package aicc-bevy --edges normal,build)
if [[ $shipped == *aicc-compiler* ]]; then
    echo "aicc-bevy links the compiler without its feature \`compile\`" >&2
    exit 1
fi
