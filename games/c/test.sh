#!/usr/bin/env bash
# Tests the library and generated headers from C and C++. It runs on Debian, and installs what it needs.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../../tests/games/prepare.sh"

need g++ clang valgrind cmake ninja-build g++-mingw-w64-x86-64-win32
# These are of the build that ships. The programs below link the studio's.
(cd "$here" && cargo test --quiet --profile dev)
prepare c h

flags=(-g -Wall -Wextra -Werror -pedantic -I. -I"$here/include")
static=("$libraries/libaicc_c.a" -lpthread -ldl -lm)
shared=(-L"$libraries" -laicc_c -Wl,-rpath,"$libraries")
# Leaks that are only possible are the stacks of watcher threads, which end on their own time.
valgrind=(valgrind --error-exitcode=1 --leak-check=full
    --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect)

# Each header alone, and all together.
printf '#include "%s"\n' *.h >all.c
for file in *.h all.c; do
    for compiler in "gcc -xc -std=c11" "gcc -xc -std=gnu2x" "g++ -xc++ -std=c++11" "g++ -xc++ -std=gnu++20"; do
        echo "#include \"$file\"" | $compiler "${flags[@]}" -Wconversion -Wshadow -fsyntax-only -
    done
done

flags+=(-Wno-unused-parameter)
gcc -std=c99 "${flags[@]}" "$here/tests/api.c" "${static[@]}" -o api
g++ -std=c++11 "${flags[@]}" "$here/tests/threads.cpp" "${shared[@]}" -pthread -o threads
gcc -std=c99 "${flags[@]}" "$here/tests/unload.c" -ldl -pthread -o unload
for program in tests/{parity,scout,raider,reentry,crowd,library,recording,studio,allocations} examples/goblin; do
    gcc -std=c99 "${flags[@]}" "$here/$program.c" "${shared[@]}" -pthread -o "${program#*/}"
done
gcc -std=c99 "${flags[@]}" -fsyntax-only "$root/bench/foreign/goblins.c"

for program in api scout raider reentry crowd library recording; do
    "${valgrind[@]}" -q "./$program"
done
check_recordings
"$libraries/test-page" ./studio
./threads
./unload "$libraries/libaicc_c.so"
"${valgrind[@]}" -q ./threads
check_parity "${valgrind[@]}" -q ./parity
./goblin goblin.aib | check_goblin

count_allocations() {
    "${valgrind[@]}" ./allocations "$1" 2>&1 | grep -o '[0-9,]* allocs'
}
few=$(count_allocations 100)
many=$(count_allocations 2000)
diff <(echo "$few") <(echo "$many")

for part in cpp windows cmake; do
    source "$here/tests/$part.sh"
done

echo "The C and C++ tests passed."
