//! Holds a path against the names in its folders, so that it means the same on every file system.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::Sources;
use super::path::normalised;
use crate::base::text::{composed, folded_file_name};

/// The names in each folder that has been listed, by their folded form.
#[derive(Default)]
pub struct Spellings(HashMap<PathBuf, HashMap<String, Vec<String>>>);

/// A path as its folders spell it.
pub struct Spelling {
    /// A part that is in no listing stays as it was written.
    pub path: PathBuf,
    /// It differs from what was written in more than the encoding of its accents.
    pub differs_in_case: bool,
}

impl Spellings {
    /// How the path `written` is spelt, starting from the folder `base`.
    pub fn of(&mut self, sources: &dyn Sources, base: &Path, written: &Path) -> Spelling {
        let mut spelling = Spelling { path: PathBuf::new(), differs_in_case: false };
        for component in written.components() {
            let Some(name) = component.as_os_str().to_str().filter(|_| matches!(component, Component::Normal(_)))
            else {
                spelling.path.push(component);
                continue;
            };
            let alike = self.alike(sources, &base.join(&spelling.path), name);
            let same = alike.iter().find(|it| *it == name).or(alike.iter().find(|it| composed(it) == composed(name)));
            spelling.differs_in_case |= same.is_none() && !alike.is_empty();
            spelling.path.push(same.or(alike.iter().min()).map_or(name, String::as_str));
        }
        spelling
    }

    /// How many names have been listed.
    pub(super) fn count(&self) -> usize {
        self.0.values().map(HashMap::len).sum()
    }

    fn alike(&mut self, sources: &dyn Sources, folder: &Path, name: &str) -> &[String] {
        let names = self.0.entry(normalised(folder)).or_insert_with_key(|folder| {
            let mut names = HashMap::<_, Vec<_>>::new();
            sources
                .list(folder)
                .into_iter()
                .for_each(|name| names.entry(folded_file_name(&name)).or_default().push(name));
            names
        });
        names.get(&folded_file_name(name)).map_or(&[], Vec::as_slice)
    }
}
