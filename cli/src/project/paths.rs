//! Finds the files that a command is about.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use aicc_compiler::driver::{discover, identity};

use super::cannot_read;
use crate::exit::Error;

/// The folders of a project that is laid out as usual.
pub const TREES: &str = "trees";
pub const SCHEMAS: &str = "schemas";

#[derive(clap::Args)]
pub struct Paths {
    /// Files, and folders to search for .ron files [default: trees]
    pub paths: Vec<PathBuf>,
    #[arg(skip)]
    wants_schemas: bool,
}

/// A source file that was named or found.
#[derive(PartialEq, Eq)]
pub struct Found {
    pub path: PathBuf,
    /// Its path from the folder that was searched, or else its name.
    pub relative: PathBuf,
}

impl Paths {
    pub fn new(paths: Vec<PathBuf>) -> Paths {
        Paths { paths, wants_schemas: false }
    }

    /// The paths that were given, or else both the trees and the schemas.
    pub fn or_project(given: &[PathBuf]) -> Paths {
        Paths { paths: given.into(), wants_schemas: true }
    }

    pub fn roots(&self) -> Vec<PathBuf> {
        if !self.paths.is_empty() {
            return self.paths.clone();
        }
        let schemas = Some(PathBuf::from(SCHEMAS)).filter(|folder| self.wants_schemas && folder.exists());
        [TREES.into()].into_iter().chain(schemas).collect()
    }

    /// At least one file, and none twice.
    pub fn find(&self) -> Result<Vec<Found>, Error> {
        if self.paths.is_empty() && !Path::new(TREES).exists() {
            return Err(Error::new(format_args!("there is no `{TREES}` folder here"))
                .help("name the files or folders to use, or start a project with `aicc init`"));
        }
        let (roots, mut seen, mut files) = (self.roots(), HashSet::new(), Vec::new());
        for root in &roots {
            let is_folder = fs::metadata(root).map_err(cannot_read(root, TREES))?.is_dir();
            let base = if is_folder { Some(root.as_path()) } else { root.parent() };
            for path in discover(root).map_err(Error::new)? {
                if seen.insert(identity(&path)) {
                    let relative = base.and_then(|base| path.strip_prefix(base).ok()).unwrap_or(&path).into();
                    files.push(Found { path, relative });
                }
            }
        }
        if files.is_empty() { Err(self.none_found(".ron files")) } else { Ok(files) }
    }

    /// The error that the paths hold no such things.
    pub fn none_found(&self, things: &str) -> Error {
        let roots: Vec<_> = self.roots().iter().map(|root| format!("`{}`", root.display())).collect();
        Error::new(format_args!("there are no {things} in {}", roots.join(" or ")))
    }
}
