//! Finds the files that one file names.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{FileId, Files, State};
use super::{Sources, path};
use crate::check::{FileSummary, ImportResolver, Lookup, Search};

/// How many files of a folder are held against a misspelt name. Every file of a project may have the same one.
const MOST_LISTED: usize = 1000;

pub(super) struct FileSearch<'a> {
    files: &'a mut Files,
    sources: &'a dyn Sources,
    folder: &'a Path,
    needs: Vec<FileId>,
}

impl<'a> FileSearch<'a> {
    pub fn new(files: &'a mut Files, sources: &'a dyn Sources, file: &'a Path) -> RefCell<Self> {
        RefCell::new(FileSearch { files, sources, folder: file.parent().unwrap_or(Path::new("")), needs: Vec::new() })
    }

    /// What was read or looked for, in order and once each.
    pub fn into_needs(mut self) -> Vec<FileId> {
        let mut seen = HashSet::new();
        self.needs.retain(|&file| seen.insert(file));
        self.needs
    }

    /// Where the file may be, in order.
    fn places(&self, name: &str, search: Search) -> Vec<PathBuf> {
        let name = name.replace('\\', "/");
        let is_path = name.starts_with("./") || name.starts_with("../");
        let mut folders = Vec::from_iter((search != Search::Schema || is_path).then(|| self.folder.to_owned()));
        match &self.files.schemas {
            _ if search == Search::Beside || is_path => {}
            Some(schemas) => folders.push(schemas.clone()),
            None => {
                let upwards = path::upwards(self.files.working_directory.as_deref(), self.folder);
                folders.extend(upwards.map(|folder| folder.join("schemas")));
            }
        }
        let has_extension = Path::new(&name).extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"));
        let endings: &[&str] = if search == Search::Beside || has_extension { &[""] } else { &[".ron", ".RON"] };
        let names: Vec<String> = endings.iter().map(|ending| format!("{name}{ending}")).collect();
        folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).collect()
    }

    fn listing(&mut self, place: &Path) -> &[String] {
        let folder = path::normalised(place.parent().unwrap_or(Path::new("")));
        self.files.listings.entry(folder).or_insert_with_key(|folder| {
            let mut names = self.sources.list(folder);
            names.retain(|name| super::is_source(Path::new(name)) || super::is_blob(Path::new(name), &[]));
            names.sort();
            names.truncate(MOST_LISTED);
            names
        })
    }
}

impl ImportResolver for RefCell<FileSearch<'_>> {
    fn find(&self, name: &str, search: Search) -> (PathBuf, Lookup) {
        let this = &mut *self.borrow_mut();
        let places = this.places(name, search);
        for place in &places {
            let id = this.files.open(this.sources, place);
            this.needs.push(id);
            let Files { entries, waiting, .. } = &*this.files;
            let lookup = match &entries[id.0].state {
                State::Unreadable(error) if is_absence(error) => continue,
                State::Unreadable(error) => Lookup::Unreadable(error.to_string()),
                State::Blob(bytes) => Lookup::Found(FileSummary::Blob(Arc::clone(bytes))),
                State::Read(_) => Lookup::Unusable,
                State::Waiting => {
                    let cycle = waiting.iter().skip_while(|&&file| file != id);
                    Lookup::Cycle(cycle.map(|file| entries[file.0].path.clone()).collect())
                }
                State::Checked(checked) => checked.summary.clone().map_or(Lookup::Unusable, Lookup::Found),
            };
            return (entries[id.0].path.clone(), lookup);
        }
        let likeliest = places.iter().find(|place| !this.listing(place).is_empty()).or(places.first());
        (likeliest.map(|place| path::normalised(place)).unwrap_or_default(), Lookup::Missing)
    }

    fn near(&self, name: &str, search: Search) -> Vec<String> {
        let this = &mut *self.borrow_mut();
        let mut places = this.places(name, search);
        places.dedup_by(|one, other| one.parent() == other.parent());
        places.iter().flat_map(|place| this.listing(place).to_vec()).collect()
    }
}

pub(super) fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
