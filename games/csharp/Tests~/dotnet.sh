# Packs the NuGet package and runs a new .NET 8 project on it. Then builds the Unity package's code against a stand-in for
# Unity, and plays the manual's MonoBehaviour. A part of ../test.sh.

if ! command -v dotnet >/dev/null; then
    sdk=$libraries/../dotnet
    [[ -d $sdk ]] || micromamba create --quiet --yes --prefix "$sdk" --channel conda-forge dotnet-sdk=8
    export DOTNET_ROOT=$sdk/lib/dotnet PATH=$sdk/lib/dotnet:$PATH
fi
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_HOME=$PWD/home NUGET_PACKAGES=$PWD/packages
quietly=(--verbosity quiet --disable-build-servers -warnaserror)
# The library must come from the package.
unset LD_LIBRARY_PATH

mkdir -p feed runtimes/linux-x64
cp "$libraries/libaicc_c.so" runtimes/linux-x64
strip runtimes/linux-x64/libaicc_c.so
echo "<configuration><packageSources><clear /><add key='feed' value='feed' /></packageSources></configuration>" >nuget.config

pack=(dotnet pack "$here/NuGet~" "${quietly[@]}" -p:RestoreConfigFile="$PWD/nuget.config" --artifacts-path artifacts -o feed)
"${pack[@]}" -p:Runtimes="$PWD/runtimes"
fails_with "no native library" "${pack[@]}" --no-build -p:Runtimes="$PWD/nowhere"

version=$(cd "$root" && cargo pkgid aicc-c | sed 's/.*[#@]//')
grep -q "\"version\": \"$version\"" "$here/package.json"

# Every generated class must compile under a new project's settings, with nullable references and implicit usings.
dotnet new console --no-restore --no-update-check --framework net8.0 -o game >/dev/null
dotnet add game package Aicc --version "$version" --no-restore >/dev/null
cp *.cs game
cp "$here/Tests~/Example.cs" game/Program.cs
dotnet build game "${quietly[@]}" -o game/out
dotnet game/out/game.dll | check_goblin

"$here/Tools~/package.sh" package x86_64-unknown-linux-gnu runtimes/linux-x64/libaicc_c.so "$libraries/libaicc_c.so"
find package -mindepth 1 ! -name '*.meta' -printf '%p.meta\n' | xargs ls >/dev/null

mkdir unity
cat >unity/unity.csproj <<XML
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>netstandard2.1</TargetFramework>
    <LangVersion>9</LangVersion>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
    <DefineConstants>UNITY_5_3_OR_NEWER;UNITY_2020_2_OR_NEWER;UNITY_2021_2_OR_NEWER</DefineConstants>
  </PropertyGroup>
  <ItemGroup>
    <Compile Include="../package/**/*.cs;$here/Tests~/Unity/*.cs;../*.cs" />
  </ItemGroup>
</Project>
XML
dotnet build unity "${quietly[@]}" -o unity/out
LD_LIBRARY_PATH=package/Plugins/Studio dotnet exec --runtimeconfig game/out/game.runtimeconfig.json unity/out/unity.dll
