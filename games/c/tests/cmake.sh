# Builds the examples with CMake, against the layout of a binary archive and against the checkout. A part of ../test.sh.

archive="$PWD/an archive" game="$PWD/a game"
mkdir -p "$archive"/{bin,lib} "$game"
cp -r "$here"/{cmake,include} "$archive"
ln -s "$libraries/aicc" "$archive/bin"
ln -s "$libraries"/libaicc_c.{a,so} "$archive/lib"
cp -r "$root"/{schemas,trees} "$here"/examples/goblin.{c,cpp} "$game"

# The manual's project, and the shared library beside it.
{
    blocks cmake "$root/docs/cpp.md"
    echo "enable_language(C)
        add_executable(goblin_c goblin.c)
        target_link_libraries(goblin_c PRIVATE aicc::shared)
        aicc_generate(goblin_c C schemas/goblin.ron BEHAVIOURS trees/goblin.ron BLOB_DIR stripped STRIP DENY_WARNINGS)"
} >"$game/CMakeLists.txt"
cmake -S "$game" -B built -G Ninja -DCMAKE_PREFIX_PATH="$archive" >/dev/null
cmake --build built
built/goblin built/ai/goblin.aib | check_goblin
built/goblin_c built/stripped/goblin.aib | check_goblin

mkdir "$archive/lib/studio"
ln -s "$libraries"/libaicc_c.{a,so} "$archive/lib/studio"
fails_with "" grep lib/studio built/build.ninja
cmake -B built -S "$game" -DAICC_STUDIO=ON >/dev/null
grep -q lib/studio/libaicc_c.a built/build.ninja
cmake --build built >/dev/null

# An edit to a tree gives a new blob and compiles nothing. One to a schema reaches the compiler.
sed -i 's/health < 20/health < 0/' "$game/trees/goblin.ron"
fails_with "" grep -E "Building|Linking" <<<"$(cmake --build built)"
[[ $(built/goblin built/ai/goblin.aib) == "Grub gives chase" ]]
sed -i 's/taunt: (),/&\nsulk: (),/' "$game/schemas/goblin.ron"
fails_with "sulk" cmake --build built --target goblin

checkout=(cmake -S "$here/examples" -B checkout -DCMAKE_PREFIX_PATH="$here" -DAICC_EXECUTABLE="$libraries/aicc")
fails_with "There is no libaicc_c.a" "${checkout[@]}" -DAICC_LIBRARY_DIR="$game"
"${checkout[@]}" -DAICC_LIBRARY_DIR="$libraries" >/dev/null
cmake --build checkout --target goblin_c >/dev/null
checkout/goblin_c goblin.aib | check_goblin
