//! How the studio finds games. Each keeps a file in one folder, which only its user can read.
//!
//! A game holds a lock on its file, so the file of one that has crashed is known for what it is.

use alloc::string::String;
use alloc::vec::Vec;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

const EXTENSION: &str = "aicc-game";

/// The messages may change with any version, so both sides must have the same.
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What a studio must send first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Token(u128);

/// A game that the studio can attach to. Later versions may only add fields at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// Of aicc, in the game.
    pub version: String,
    /// What the game calls itself.
    pub name: String,
    /// The id of its process.
    pub process: u32,
    pub(super) port: u16,
    pub(super) token: Token,
}

/// Where this user's games are listed.
pub fn games_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("AICC_GAMES_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".aicc").join("games")))
}

/// The games that are listed in a folder and still run, oldest first.
pub fn running_games(folder: &Path) -> Vec<Listing> {
    let mut running = Vec::from_iter(files(folder).filter(|(_, path)| is_locked(path)));
    running.sort();
    running.iter().filter_map(|(_, path)| postcard::from_bytes(&fs::read(path).ok()?).ok()).collect()
}

/// Each with the time at which it was written.
fn files(folder: &Path) -> impl Iterator<Item = (SystemTime, PathBuf)> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let listings = paths.filter(|path| path.extension() == Some(OsStr::new(EXTENSION)));
    listings.filter_map(|path| Some((path.metadata().and_then(|it| it.modified()).ok()?, path)))
}

fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| file.try_lock().is_err())
}

#[cfg(feature = "studio")]
impl Listing {
    /// For this process, with a new token.
    pub(super) fn new(name: &str, port: u16) -> std::io::Result<Listing> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(std::io::Error::other)?;
        let token = Token(u128::from_ne_bytes(bytes));
        Ok(Listing { version: VERSION.into(), name: name.into(), process: std::process::id(), port, token })
    }

    /// Lists the game until the file is dropped, and clears away the files of games that crashed.
    pub(super) fn publish(&self, folder: &Path) -> std::io::Result<tempfile::NamedTempFile> {
        use std::io::Write;

        // A younger file may be that of a game which is about to lock it.
        let is_old = |written: SystemTime| written.elapsed().is_ok_and(|age| age.as_secs() > 60);
        files(folder).filter(|(written, path)| is_old(*written) && !is_locked(path)).for_each(|(_, path)| {
            _ = fs::remove_file(path);
        });
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().prefix("").suffix(&[".", EXTENSION].concat()).tempfile_in(folder)?;
        file.write_all(&postcard::to_allocvec(self).map_err(std::io::Error::other)?)?;
        file.as_file().lock_shared()?;
        Ok(file)
    }
}
