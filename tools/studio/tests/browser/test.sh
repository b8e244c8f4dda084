#!/usr/bin/env bash
# Tests the pages of `aicc view` and `aicc studio` in headless Chromium, also against running games.
# It needs Node.js, and installs the rest on Debian.
set -euo pipefail
cd "$(dirname "$0")"

if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get -o DPkg::Lock::Timeout=600 install -y -qq chromium fonts-dejavu-core
fi
export CHROMIUM="${CHROMIUM:-$(command -v chromium)}"

npm ci --silent
npx tsc --project page.tsconfig.json
npx tsc --project tsconfig.json

cargo build --quiet -p arena --bins --examples
source ../../../../tests/games/prepare.sh
need mono-mcs mono-runtime
here=$PWD
prepare csharp cs
mcs -unsafe -codepage:utf8 -out:Studio.exe "$root"/games/csharp/{Runtime/*,Tests~/{Studio,Knight}}.cs *.cs

export AICC=$libraries/aicc CSHARP_GAME=$PWD/Studio.exe LD_LIBRARY_PATH=$libraries
cd "$here"
node --test --test-concurrency=1 page.test.js studio.test.js live.test.js
