#!/usr/bin/env bash
# Copies the Unity package to a new folder, with the native library of one desktop target: the studio's build for the
# editor, and the plain one for players.
# Usage: package.sh FOLDER TARGET PLAIN_LIBRARY STUDIO_LIBRARY
set -euo pipefail
package=$(dirname "$0")/.. folder=$1 target=$2

case $target in
    x86_64-*-windows-*) system=Windows player=Win64 cpu=x86_64 ;;
    x86_64-*-darwin) system=OSX player=OSXUniversal cpu=x86_64 ;;
    aarch64-*-darwin) system=OSX player=OSXUniversal cpu=ARM64 ;;
    x86_64-*-linux-gnu) system=Linux player=Linux64 cpu=x86_64 ;;
    *) echo "There is no Unity package for $target." >&2 && exit 0 ;;
esac

# Usage: add_plugin LIBRARY SUBFOLDER IS_FOR_EDITOR
add_plugin() {
    local path=Plugins/$2/${1##*/}
    mkdir -p "$folder/Plugins/$2"
    cp "$1" "$folder/$path"
    meta "Plugins/$2" "folderAsset: yes"
    meta "$path" "PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: $3
      settings:
        CPU: $cpu
        DefaultValueInitialized: true
        OS: $system
  - first:
      Standalone: $player
    second:
      enabled: $((!$3))
      settings:
        CPU: $cpu"
}

# Usage: meta PATH SETTINGS
meta() {
    printf 'fileFormatVersion: 2\nguid: %.32s\n%s\n' "$(git hash-object --stdin <<<"org.aicc.runtime/$1")" "$2" >"$folder/$1.meta"
}

mkdir "$folder"
cp -R "$package"/{Editor,Runtime,package.json}{,.meta} "$folder"
add_plugin "$3" Player 0
add_plugin "$4" Studio 1
meta Plugins "folderAsset: yes"
