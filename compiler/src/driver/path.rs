//! Works with paths by their text alone, without asking the file system.

use std::path::{Component, Path, PathBuf};

/// Without `.`, and with `..` only at the start.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

/// One spelling for every way to write a path, as far as the working directory is known.
pub fn absolute(working_directory: Option<&Path>, path: &Path) -> PathBuf {
    normalised(&working_directory.unwrap_or(Path::new("")).join(path))
}

/// The folder and each one above it. Those of a relative path stay relative, and go on through `..`.
pub fn upwards(working_directory: Option<&Path>, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_named = |component: &Component| matches!(component, Component::Normal(_));
    let levels = absolute(working_directory, folder).components().filter(is_named).count();
    std::iter::successors(Some(folder.to_owned()), |folder| Some(normalised(&folder.join("..")))).take(levels + 1)
}
