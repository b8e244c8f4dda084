//! The forms of a path: real, relative to a folder, and as every system writes it.

use std::path::{Component, Path, PathBuf};

use aicc_compiler::base::text::composed;
use aicc_compiler::driver::{identity, normalised};

/// The absolute path with no links in it, whether or not there is anything there yet.
pub fn real(path: &Path) -> PathBuf {
    normalised(&identity(&Path::new(".").join(path)))
}

/// The [`real`] path of the folder that holds a file.
pub fn real_folder_of(file: &Path) -> PathBuf {
    real(file.parent().unwrap_or(file))
}

/// A relative path as it is written on every system.
pub fn portable(path: &Path) -> String {
    let parts: Vec<_> = path.components().map(|part| part.as_os_str().to_string_lossy()).collect();
    composed(&parts.join("/"))
}

/// The way from a folder to a path. Both are absolute, and have no `..`.
pub fn path_from(folder: &Path, path: &Path) -> PathBuf {
    let shared = folder.components().zip(path.components()).take_while(|(one, other)| one == other).count();
    // There is no way from one drive to another.
    let up = if shared == 0 { 0 } else { folder.components().count() - shared };
    std::iter::repeat_n(Component::ParentDir, up).chain(path.components().skip(shared)).collect()
}
