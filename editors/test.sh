#!/usr/bin/env bash
# Drives `aicc lsp` through Neovim and Helix, and packages the VS Code extension as target/editors/aicc.vsix.
# It needs Rust and micromamba, and installs the editors from conda-forge under target/editors.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
tools=$target/editors/tools
scratch=$(mktemp -d)
trap 'terminal kill-server 2>/dev/null || true; rm -rf "$scratch"' EXIT

install_tools() {
    local packages=("nvim>=0.11" helix)
    command -v tmux >/dev/null || packages+=(tmux)
    command -v npm >/dev/null || packages+=(nodejs)
    [[ -x $tools/bin/hx ]] || micromamba create --quiet --yes --prefix "$tools" --channel conda-forge "${packages[@]}"
}

# Runs a command in the test's project, with none of the user's own settings.
as_a_new_user() {
    env --chdir "$scratch/my game" LC_ALL=C.UTF-8 XDG_{CONFIG,DATA,STATE,CACHE}_HOME="$scratch/home" "$@"
}

terminal() {
    as_a_new_user tmux -u -f /dev/null -S "$scratch/terminal" "$@"
}

await_on_screen() {
    for _ in {1..600}; do
        [[ $(terminal capture-pane -p) == *"$1"* ]] && return
        sleep 0.1
    done
    terminal capture-pane -p
    echo "Helix never showed: $1" >&2
    return 1
}

test_neovim() {
    install -D editors/neovim/aicc.lua "$scratch/home/nvim/plugin/aicc.lua"
    # Scheduled, so that it runs as a user's keys would: once Neovim has finished starting.
    local script="vim.schedule(function() dofile([[$repository/editors/neovim/test.lua]]) end)"
    as_a_new_user timeout 600 nvim --headless -c "lua $script" </dev/null
}

test_helix() {
    install -D editors/helix/languages.toml "$scratch/home/helix/languages.toml"
    echo '/* é😀 */ Tree(root:Wiat(1))' >"$scratch/my game/trees/守卫 二.ron"
    terminal new-session -d -x 120 -y 24 hx "trees/守卫 二.ron"
    await_on_screen "● 1"
    terminal send-keys "]d"
    await_on_screen 'did you mean `Wait`?'
    terminal send-keys Space a
    await_on_screen 'Change `Wiat` to `Wait`'
    terminal send-keys Enter
    await_on_screen "root:Wait(1)"
    terminal send-keys ":format" Enter
    await_on_screen "root: Wait(1)"
    echo "Helix: ok"
}

package_for_vscode() {
    mkdir "$scratch/vscode"
    tar -C editors/vscode --exclude node_modules -cf - . | tar -C "$scratch/vscode" -xf -
    cat LICENSE-MIT LICENSE-APACHE >"$scratch/vscode/LICENSE"
    cd "$scratch/vscode"
    npm ci --ignore-scripts --no-audit --no-fund --loglevel error
    npm test
    npm run package -- --out "$target/editors/aicc.vsix"
}

cargo build --quiet --package aicc-cli
install_tools
export PATH=$target/debug:$tools/bin:$PATH
aicc init "$scratch/my game" >/dev/null 2>&1
test_neovim
test_helix
package_for_vscode
