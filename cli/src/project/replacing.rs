//! Replaces several files as one, though a running game may have some of them open.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use aicc_compiler::base::text::shown;

use super::Staged;
use crate::exit::Error;

/// A game that loads a blob, or a virus scanner, has it open for much less than this.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Commits every file or none. It commits none either if one of `to_remove` is in use.
pub fn commit_all(files: Vec<Staged>, to_remove: &[PathBuf]) -> Result<(), Error> {
    // Asked first, so that a game that watches the folder does not load new blobs that are then taken back.
    for path in files.iter().map(Staged::target).chain(to_remove.iter().map(PathBuf::as_path)) {
        once_closed(path, || refuse_if_open(path))?;
    }
    let mut replaced = Vec::new();
    let committed = files.into_iter().try_for_each(|file| {
        let path = file.target().to_owned();
        let before = path.exists().then(|| fs::read(&path)).transpose().map_err(Error::cannot_write(&path))?;
        file.commit().map(|()| replaced.push((path, before)))
    });
    committed.map_err(|error| {
        let stuck = replaced.iter().filter(|(path, before)| put_back(path, before.as_deref()).is_err());
        let stuck: Vec<_> = stuck.map(|(path, _)| format!("`{}`", shown(path))).collect();
        if stuck.is_empty() { error } else { error.help(format!("build again: only {} changed", stuck.join(", "))) }
    })
}

fn put_back(path: &Path, before: Option<&[u8]>) -> Result<(), Error> {
    match before {
        Some(bytes) => Staged::new(path, bytes)?.map_or(Ok(()), Staged::commit),
        None => once_closed(path, || fs::remove_file(path)),
    }
}

/// Makes a change to a file, and waits a little if Windows refuses because another program has the file open.
pub fn once_closed(path: &Path, change: impl Fn() -> io::Result<()>) -> Result<(), Error> {
    let start = Instant::now();
    loop {
        match change() {
            Err(error) if may_be_open(&error) && start.elapsed() < LONGEST_WAIT => {
                thread::sleep(Duration::from_millis(10))
            }
            Err(error) if may_be_open(&error) => {
                let help = "another program may have it open; a game should close a blob once it has read it";
                return Err(Error::cannot_write(path)(error).help(help));
            }
            result => return result.map_err(Error::cannot_write(path)),
        }
    }
}

fn may_be_open(error: &io::Error) -> bool {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}

/// Fails as a rename over the file would, if it was opened by `fopen` or by .NET.
#[cfg(windows)]
fn refuse_if_open(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE: u32 = 0x1_0000;
    match fs::File::options().access_mode(DELETE).open(path) {
        Err(error) if may_be_open(&error) => Err(error),
        _ => Ok(()),
    }
}

#[cfg(not(windows))]
fn refuse_if_open(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_failure_takes_back_what_was_committed() {
        let folder = tempfile::tempdir().unwrap();
        let [edited, added, blocked] = ["edited.aib", "added.aib", "blocked.aib"].map(|name| folder.path().join(name));
        fs::write(&edited, "old").unwrap();
        let files = [&edited, &added, &blocked].map(|path| Staged::new(path, b"new").unwrap().unwrap());
        fs::create_dir(&blocked).unwrap();

        assert!(commit_all(files.into(), &[]).unwrap_err().message.unwrap().contains("blocked.aib"));
        assert_eq!(fs::read(&edited).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
