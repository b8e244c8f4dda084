//! Finds the files that a command is about.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use aicc_compiler::base::text::{count, shown};
use aicc_compiler::driver::{Spellings, discover, every_path, identity, is_foreign};
use aicc_compiler::{Disk, Sources};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::cannot_read;
use crate::console::Console;
use crate::exit::Error;

/// The folders of a project that is laid out as usual.
pub const TREES: &str = "trees";
pub const SCHEMAS: &str = "schemas";

#[derive(clap::Args)]
pub struct Paths {
    /// Files, and folders to search for .ron files [default: trees]
    #[arg(value_parser = spelt_path())]
    pub(super) paths: Vec<PathBuf>,
    #[arg(skip)]
    wants_schemas: bool,
}

/// A source file that was named or found.
#[derive(PartialEq, Eq)]
pub struct Found {
    pub path: PathBuf,
    /// Its path from the folder that was searched, or else its name.
    pub relative: PathBuf,
    /// The command line names the file itself, so it is taken for aicc's whatever it holds.
    pub is_named: bool,
}

impl Found {
    /// Whether it is another program's RON, which a search of a folder passes over.
    pub fn is_foreign(&self, sources: impl Sources) -> bool {
        !self.is_named && sources.read(&self.path).is_ok_and(|bytes| is_foreign(&self.path, &bytes))
    }
}

/// Whether its name starts with a dot. A game's library passes over such files and folders.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Reads a path to a file or folder from the command line, to the same effect on every file system.
pub fn spelt_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        // The folders above a project are spelt in many ways, by shells and editors alike, and no other machine has them.
        let base = path.parent().filter(|_| path.is_absolute()).unwrap_or(Path::new(""));
        let spelling = Spellings::default().of(&Disk, base, path.strip_prefix(base).unwrap_or(&path));
        let spelt = base.join(spelling.path);
        match spelling.differs_in_case {
            true if spelt.exists() => Err(format!("it is in the wrong letter case; did you mean `{}`?", shown(&spelt))),
            _ if path.exists() || !spelt.exists() => Ok(path),
            _ => Ok(spelt),
        }
    })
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
        let mut files = self.search(discover)?;
        let named: HashSet<_> = files.iter().filter(|file| file.is_named).map(|file| identity(&file.path)).collect();
        let mut seen = HashSet::new();
        files.retain_mut(|file| {
            let real = identity(&file.path);
            file.is_named = named.contains(&real);
            seen.insert(real)
        });
        Ok(files)
    }

    /// At least one file, by every path that leads to it.
    pub fn find_every_path(&self) -> Result<Vec<Found>, Error> {
        self.search(every_path)
    }

    fn search(&self, walk: fn(&Path) -> io::Result<Vec<PathBuf>>) -> Result<Vec<Found>, Error> {
        let is_miscased = || Spellings::default().of(&Disk, Path::new(""), Path::new(TREES)).differs_in_case;
        if self.paths.is_empty() && (!Path::new(TREES).exists() || is_miscased()) {
            return Err(Error::new(format_args!("there is no `{TREES}` folder here"))
                .help("name the files or folders to use, or start a project with `aicc init`"));
        }
        let mut files = Vec::new();
        for root in &self.roots() {
            let is_folder = fs::metadata(root).map_err(cannot_read(root, TREES))?.is_dir();
            let base = if is_folder { Some(root.as_path()) } else { root.parent() };
            for path in walk(root).map_err(Error::new)? {
                let relative = base.and_then(|base| path.strip_prefix(base).ok()).unwrap_or(&path).into();
                files.push(Found { path, relative, is_named: !is_folder });
            }
        }
        if files.is_empty() { Err(self.none_found(".ron files")) } else { Ok(files) }
    }

    /// Says how many of the files that were found are other programs'. It fails if they all are.
    pub fn note_foreign(&self, console: &mut Console, found: usize, ours: usize) -> Result<(), Error> {
        if ours < found {
            console.note(format_args!("Passed over {} of other programs.", count(found - ours, "file")));
        }
        if ours == 0 { Err(self.none_found("schemas, trees, graphs or scenarios")) } else { Ok(()) }
    }

    /// The error that the paths hold no such things.
    pub fn none_found(&self, things: &str) -> Error {
        let roots: Vec<_> = self.roots().iter().map(|root| format!("`{}`", shown(root))).collect();
        Error::new(format_args!("there are no {things} in {}", roots.join(" or ")))
    }
}
