//! Paths as GitHub wants them in an annotation: from the top of the repository, wherever the command runs.

use std::env;
use std::path::{Path, PathBuf};

use aicc_compiler::driver::identity;

use crate::project::real;

/// The path of a file from the top of its repository, or as it is if it lies in none.
pub fn path_in_repository(path: &Path) -> PathBuf {
    let real = real(path);
    let workspace = env::var_os("GITHUB_WORKSPACE").map(|folder| identity(folder.as_ref()));
    let is_top = |folder: &&Path| folder.join(".git").is_dir() || workspace.as_deref() == Some(folder);
    // `.git` is a file in a worktree, but also in a submodule, whose paths mean nothing to the repository around it.
    let top = real.ancestors().find(is_top).or_else(|| real.ancestors().find(|folder| folder.join(".git").exists()));
    top.and_then(|top| real.strip_prefix(top).ok()).unwrap_or(path).into()
}
