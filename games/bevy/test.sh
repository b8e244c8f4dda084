#!/usr/bin/env bash
# Tests and lints the Bevy plugin, which is a workspace of its own.
set -euxo pipefail
cd "$(dirname "$0")"

cargo test --workspace
cargo fmt --check --package aicc-bevy --package aicc-bevy-trial
cargo clippy --workspace --all-targets -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# As a shipped game has it.
cargo clippy --package aicc-bevy -- -D warnings
set +x
shipped=$(cargo tree --package aicc-bevy --edges normal,build)
if [[ $shipped == *aicc-compiler* ]]; then
    echo "aicc-bevy links the compiler without its feature \`compile\`" >&2
    exit 1
fi
