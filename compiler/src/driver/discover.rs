//! Finds the source files under a folder.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Whether the name is that of a `.ron` file, and not of an editor's backup or lock for one.
pub fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_litter = [".#", "._", "~$"].iter().any(|prefix| name.starts_with(prefix));
    !is_litter && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

/// The source files under `root`, sorted, or `root` itself if it is not a folder.
///
/// Hidden folders are passed over. Links are followed, and a file with several paths comes once, by the path with the
/// fewest links.
pub fn discover(root: &Path) -> io::Result<Vec<PathBuf>> {
    if !fs::metadata(root).map_err(naming(root))?.is_dir() {
        return Ok(vec![root.into()]);
    }
    let mut search = Search::default();
    search.enter(root)?;
    while let Some(link) = search.links.pop_front() {
        // A link to nothing is what some editors leave as a lock.
        if let Ok(target) = fs::metadata(&link) {
            search.visit(link, target.file_type())?;
        }
    }
    search.files.sort();
    Ok(search.files)
}

#[derive(Default)]
struct Search {
    files: Vec<PathBuf>,
    /// Links wait until the real paths have had their turn.
    links: VecDeque<PathBuf>,
    /// The canonical paths of the files and folders met so far.
    seen: HashSet<PathBuf>,
}

impl Search {
    fn enter(&mut self, folder: &Path) -> io::Result<()> {
        if !self.is_new(folder)? {
            return Ok(());
        }
        let mut entries =
            fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(naming(folder))?;
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            let kind = entry.file_type().map_err(naming(&path))?;
            self.visit(path, kind)?;
        }
        Ok(())
    }

    fn visit(&mut self, path: PathBuf, kind: fs::FileType) -> io::Result<()> {
        if kind.is_symlink() {
            self.links.push_back(path);
        } else if kind.is_dir() && !is_hidden(&path) {
            self.enter(&path)?;
        } else if kind.is_file() && is_source(&path) && self.is_new(&path)? {
            self.files.push(path);
        }
        Ok(())
    }

    fn is_new(&mut self, path: &Path) -> io::Result<bool> {
        match fs::canonicalize(path) {
            Ok(canonical) => Ok(self.seen.insert(canonical)),
            // Editors save by replacing a file, so one may vanish while its folder is read.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(naming(path)(error)),
        }
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot read `{}`: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(files: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::Builder::new().prefix(".hidden").tempdir().unwrap();
        for path in files.iter().map(|file| folder.path().join(file)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    #[test]
    fn a_folder_gives_its_sources_in_order() {
        let litter = [".git/x.ron", ".#x.ron", "x.ron~", "#x.ron#", "._x.ron", "~$x.ron", "notes.txt"];
        let sources = ["a.RON", "b.ron/c.test.ron", "d.ron"];
        let folder = folder_with(&[&litter[..], &sources].concat());
        assert_eq!(discover(folder.path()).unwrap(), sources.map(|file| folder.path().join(file)));
    }

    #[test]
    fn a_file_gives_itself_and_a_missing_one_is_named() {
        let folder = folder_with(&["notes.txt"]);
        let file = folder.path().join("notes.txt");
        assert_eq!(discover(&file).unwrap(), [file]);
        assert!(discover(&folder.path().join("gone")).unwrap_err().to_string().contains("gone"));
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_but_give_nothing_twice() {
        let folder = folder_with(&["ai/real.ron", "outside/far.ron"]);
        let root = folder.path().join("ai");
        for (link, target) in [("alias.ron", "real.ron"), ("loop", "."), ("lock.ron", "gone"), ("more", "../outside")] {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }
        assert_eq!(discover(&root).unwrap(), ["more/far.ron", "real.ron"].map(|file| root.join(file)));
    }
}
