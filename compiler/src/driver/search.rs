//! Finds the files that one file names.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfd};

use super::files::{FileId, Files, State};
use super::spelling::Spelling;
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

/// Where a file may be.
struct Candidate {
    base: PathBuf,
    /// The part that must be spelt as it is on the disk.
    rest: PathBuf,
}

impl Candidate {
    fn path(&self) -> PathBuf {
        self.base.join(&self.rest)
    }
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
    fn places(&self, name: &str, search: Search) -> Vec<Candidate> {
        let name = name.replace('\\', "/");
        let is_path = name.starts_with("./") || name.starts_with("../");
        let mut folders = Vec::from_iter((search != Search::Schema || is_path).then(|| (self.folder.to_owned(), "")));
        match &self.files.schemas {
            _ if search == Search::Beside || is_path => {}
            Some(schemas) => folders.push((schemas.clone(), "")),
            None => {
                let upwards = path::upwards(self.files.working_directory.as_deref(), self.folder);
                folders.extend(upwards.map(|folder| (folder, "schemas")));
            }
        }
        let has_extension = Path::new(&name).extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"));
        let endings: &[&str] = if search == Search::Beside || has_extension { &[""] } else { &[".ron", ".RON"] };
        let mut names: Vec<String> = endings.iter().map(|ending| format!("{name}{ending}")).collect();
        // Names come composed. The other usual form is tried too, since not all sources can list a folder.
        if !is_nfd(&name) {
            names.extend(endings.iter().map(|ending| name.nfd().chain(ending.chars()).collect()));
        }
        let place = |(base, folder): &(PathBuf, &str), name| Candidate {
            base: base.clone(),
            rest: Path::new(folder).join(name),
        };
        folders.iter().flat_map(|folder| names.iter().map(move |name| place(folder, name))).collect()
    }

    /// What is at a place, unless that is nothing, or is there only because the file system ignores case.
    fn open(&mut self, place: &Candidate) -> Option<(PathBuf, Lookup)> {
        let id = self.files.open(self.sources, &place.path());
        let is_absent = self.files.entries[id.0].state.is_absent();
        if !is_absent && self.spelling(place).differs_in_case {
            return None;
        }
        self.needs.push(id);
        let Files { entries, waiting, .. } = &*self.files;
        let lookup = match &entries[id.0].state {
            _ if is_absent => return None,
            State::Unreadable(error) => Lookup::Unreadable(error.to_string()),
            State::Blob(bytes) => Lookup::Found(FileSummary::Blob(Arc::clone(bytes))),
            State::Read(_) => Lookup::Unusable,
            State::Waiting => {
                let cycle = waiting.iter().skip_while(|&&file| file != id);
                Lookup::Cycle(cycle.map(|file| entries[file.0].path.clone()).collect())
            }
            State::Checked(checked) => checked.summary.clone().map_or(Lookup::Unusable, Lookup::Found),
        };
        Some((entries[id.0].path.clone(), lookup))
    }

    /// What is at a place under another spelling: the file itself if only the encoding of accents differs.
    fn open_respelt(&mut self, place: &Candidate) -> Option<(PathBuf, Lookup)> {
        let Spelling { path, differs_in_case } = self.spelling(place);
        let respelt = Candidate { base: place.base.clone(), rest: path };
        if !differs_in_case {
            return self.open(&respelt);
        }
        // It is read but not needed, so a watcher follows it and its errors stay out of this file's.
        let id = self.files.open(self.sources, &respelt.path());
        let is_absent = self.files.entries[id.0].state.is_absent();
        (!is_absent).then(|| (path::normalised(&respelt.path()), Lookup::WrongCase))
    }

    fn spelling(&mut self, place: &Candidate) -> Spelling {
        self.files.spellings.of(self.sources, &place.base, &place.rest)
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
        if let Some(found) = places.iter().find_map(|place| this.open(place)) {
            return found;
        }
        if let Some(found) = places.iter().find_map(|place| this.open_respelt(place)) {
            return found;
        }
        let paths: Vec<PathBuf> = places.iter().map(Candidate::path).collect();
        let likeliest = paths.iter().find(|path| !this.listing(path).is_empty()).or(paths.first());
        (likeliest.map(|path| path::normalised(path)).unwrap_or_default(), Lookup::Missing)
    }

    fn near(&self, name: &str, search: Search) -> Vec<String> {
        let this = &mut *self.borrow_mut();
        let mut places: Vec<PathBuf> = this.places(name, search).iter().map(Candidate::path).collect();
        places.dedup_by(|one, other| one.parent() == other.parent());
        places.iter().flat_map(|place| this.listing(place).to_vec()).collect()
    }
}
