#!/usr/bin/env bash
# Tests the wrapper and generated classes under Mono and .NET 8. It runs on Debian, and installs what it needs.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../../tests/games/prepare.sh"

"$here/Tools~/meta.sh" --check
need mono-mcs mono-runtime
prepare csharp cs
export LD_LIBRARY_PATH=$libraries

compile=(mcs -langversion:6 -warn:4 -warnaserror -codepage:utf8)
"${compile[@]}" -unsafe -target:library -doc:Aicc.xml -out:Aicc.dll "$here"/Runtime/*.cs
# As in a game: another assembly, with no unsafe code.
"${compile[@]}" -r:Aicc.dll -target:library -doc:Generated.xml -out:Generated.dll *.cs
# As outside Unity: all in one assembly, where the wrapper's internal names are in sight.
"${compile[@]}" -unsafe -out:Example.exe "$here"/Runtime/*.cs *.cs "$here"/Tests~/Example.cs
compile+=(-r:Aicc.dll -r:Generated.dll)
"${compile[@]}" -out:Api.exe "$here"/Tests~/{Api,Crowds,Libraries,Recordings,Reentry,Knight,OwnNames,Raider,Scout}.cs
"${compile[@]}" -out:Studio.exe "$here"/Tests~/{Studio,Knight}.cs
"${compile[@]}" -out:Parity.exe "$here"/Tests~/Parity.cs
"${compile[@]}" -out:Goblins.exe "$root"/bench/foreign/Goblins.cs

mono Api.exe
check_recordings
"$libraries/test-page" mono Studio.exe
check_parity mono Parity.exe
mono Example.exe | check_goblin

source "$here/Tests~/dotnet.sh"

echo "The C# tests passed."
