# Tests the headers of `aicc gen cpp`, and what must not compile. A part of ../test.sh.

generate cpp hpp

# With the C headers, which they hold a copy of.
printf '#include "%s"\n' *.hpp all.c >all.cpp
for compiler in "g++ -std=c++17" "clang++ -std=c++20"; do
    $compiler "${flags[@]}" -Wunused-parameter -Wconversion -Wshadow -Wnon-virtual-dtor -fsyntax-only all.cpp
done

g++ -std=c++17 "${flags[@]}" "$here/tests/classes.cpp" "${shared[@]}" -o classes
clang++ -std=c++17 -gdwarf-4 -fno-exceptions -fno-rtti "${flags[@]}" "$here/tests/classes.cpp" "${shared[@]}" -o bare
"${valgrind[@]}" -q ./classes
./bare
fails_with "aicc: .*null" ./bare mistake

# Usage: compile COMPILER STATEMENT
compile() {
    $1 -I. -I"$here/include" -fsyntax-only - <<<"
        #include \"goblin.h\"
        #include \"raider.h\"
        void game(AiccAgent agent, AiccGroup group, const AiccHost *host, float *timer) { $2; }"
}

for compiler in "gcc -xc -std=c99" "clang -xc" "g++ -xc++ -std=c++11"; do
    for call in "goblin_tick(agent, host, @, NULL, 0, NULL)" "aicc_agent_stop(agent, host, @)" \
        "raider_get_band_since_shout(group, @, timer)" "raider_set_band_since_shout(group, @, 1)"; do
        compile "$compiler -Wall -Wextra -Wconversion -pedantic -Werror -Wno-unused-parameter" \
            "${call/@/aicc_seconds(0.5)}; ${call/@/aicc_nanoseconds(16000000)}"
        fails_with "AiccTime" compile "$compiler" "${call/@/1 / 60.0f}"
    done
    fails_with "AiccTime" compile "$compiler" "aicc_agent_stop(agent, host, 2)"
    fails_with "error" compile "$compiler" "AiccTime now = 1.5f"
done

fails_with "nodiscard" g++ -std=c++17 "${flags[@]}" -fsyntax-only -xc++ - <<<'
    #include "goblin.hpp"
    void game(goblin_ai::Agent &agent, goblin_ai::Host &host) { agent.tick(host, std::chrono::seconds(1)); }'
