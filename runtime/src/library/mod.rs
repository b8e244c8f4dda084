//! A game's behaviours by name, from folders of blobs or of sources, whatever their schemas.
//!
//! A library keeps each file as a blob, and links it to a schema when the game first asks for that pair. A watcher's
//! thread only reads and compiles. What it finds takes effect in [`Library::refresh`], so nothing changes in mid-frame.

#![allow(clippy::result_large_err, reason = "refusals are rare, so their size costs nothing")]

mod error;
mod folder;
mod inputs;
mod link;
mod refusal;
mod scanner;
#[cfg(feature = "watch")]
mod watching;

use std::boxed::Box;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::string::{String, ToString};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::vec::Vec;

pub use error::Error;
pub use folder::{BlobFolder, Folder};
pub(crate) use link::Version;
pub use refusal::{Reason, Refusal};
#[doc(hidden)]
pub use {folder::Loaded, inputs::Inputs};

use self::link::{AnyLink, Link};
use self::scanner::{Catalogue, Scanner};
use crate::{Actions, Agent, Behaviour, Bindings, Dispatch, Origin, Reloaded, Save, Time};

/// The behaviours in some folders. Each is named by its path there, without the extension: `goblin`, `cave/bat`.
///
/// ```
/// use aicc_runtime::Library;
/// use aicc_runtime::library::BlobFolder;
/// use aicc_runtime::watch::Watching;
/// # use aicc_runtime::Time;
/// # use aicc_rust_game::{examples::*, goblin};
/// # let folder = tempfile::tempdir()?;
/// # let (path, now) = (folder.path(), Time::ZERO);
/// # std::fs::write(path.join("goblin.aib"), GOBLIN)?;
///
/// let mut library = Library::builder().folder(BlobFolder::new(path)).watch(Watching::Events)?;
/// let mut agent = library.behaviour(goblin::Schema, "goblin")?.spawn(0);
///
/// // In each frame:
/// if library.refresh() {
///     library.problems().for_each(|problem| eprintln!("{problem}"));
/// }
/// agent.reload_latest(&mut Body, now);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Library {
    folders: Vec<PathBuf>,
    catalogue: Catalogue,
    /// By name, one for each schema that the game has asked for it with.
    links: Mutex<BTreeMap<String, Vec<Box<dyn AnyLink>>>>,
    /// What the next `refresh` gives.
    is_changed: Mutex<bool>,
    #[cfg(feature = "watch")]
    watcher: Option<watching::FolderWatcher>,
}

/// Collects the folders of a [`Library`].
#[must_use = "nothing is read until `load` or `watch` is called"]
pub struct Builder(Vec<Box<dyn Folder>>);

impl Builder {
    /// Adds a folder. Its behaviours replace those of the same name in earlier ones. One that is missing is empty.
    pub fn folder(mut self, folder: impl Folder) -> Builder {
        self.0.push(Box::new(folder));
        self
    }

    /// Reads the folders once. Files that give no behaviour are among the library's [`problems`](Library::problems).
    pub fn load(self) -> Library {
        Library::of(&mut Scanner::new(self.0))
    }
}

impl Library {
    /// Begins a library with no folders.
    pub fn builder() -> Builder {
        Builder(Vec::new())
    }

    fn of(scanner: &mut Scanner) -> Library {
        Library {
            folders: scanner.folders(),
            catalogue: scanner.scan(),
            links: Mutex::default(),
            is_changed: Mutex::new(true),
            #[cfg(feature = "watch")]
            watcher: None,
        }
    }

    /// The latest good version of a behaviour. It is linked once, and shared from then on.
    ///
    /// # Errors
    ///
    /// If there is none of that name, or it has never been good, or it needs what `schema` does not have.
    pub fn behaviour<S>(&self, schema: S, name: &str) -> Result<Behaviour<S>, Error>
    where
        S: Bindings + Clone + Send + Sync + 'static,
    {
        let mut links = lock(&self.links);
        if let Some(known) = links.get(name).into_iter().flatten().find_map(|link| Link::behaviour_of(&**link, &schema))
        {
            return Ok(known);
        }
        let files = self.catalogue.get(name).ok_or_else(|| self.unknown(name))?;
        let link = Link::new(schema, name, files)
            .map_err(|refusal| refusal.map_or_else(|| self.unknown(name), Error::Refused))?;
        *lock(&self.is_changed) |= link.refusal().is_some();
        let behaviour = link.behaviour();
        links.entry(name.into()).or_default().push(Box::new(link));
        Ok(behaviour)
    }

    /// The behaviours that can be asked for, in the order of their names, each with the name of its schema's file.
    pub fn behaviours(&self) -> impl Iterator<Item = Origin<'_>> {
        self.catalogue.iter().filter_map(|(name, files)| {
            let file = files.iter().rfind(|file| file.blob.is_some())?;
            Some(Origin { behaviour: name, schema: file.schema.as_deref() })
        })
    }

    /// The behaviour that a save names, and the schema that it was saved under.
    ///
    /// # Errors
    ///
    /// If the save is damaged or names no behaviour, or the library has none of that name.
    pub fn find<'a>(&self, save: &'a Save) -> Result<Origin<'a>, Error> {
        let origin = Origin::read(save.as_ref()).map_err(Error::Save)?.ok_or(Error::Unnamed)?;
        self.schemas_of(origin.behaviour).map(|_| origin)
    }

    /// Restores a saved agent into the behaviour that the save names, as [`Agent::restore`] does.
    ///
    /// # Errors
    ///
    /// Those of [`find`](Self::find) and of [`behaviour`](Self::behaviour).
    pub fn restore<S, H: ?Sized>(
        &self,
        schema: S,
        save: &Save,
        actions: Actions,
        host: &mut H,
        now: Time,
    ) -> Result<(Agent<S>, Reloaded), Error>
    where
        S: Dispatch<H> + Clone + Send + Sync + 'static,
    {
        let mut agent = self.behaviour(schema, self.find(save)?.behaviour)?.spawn(0);
        let report = agent.restore(save, actions, host, now).map_err(Error::Save)?;
        Ok((agent, report))
    }

    /// Takes up what the watcher has found, for [`Agent::reload_latest`]. Call it between ticks.
    ///
    /// Gives true if the behaviours, problems or warnings may have changed, and on the first call. Otherwise it costs
    /// one atomic load.
    pub fn refresh(&mut self) -> bool {
        #[cfg(feature = "watch")]
        if let Some(catalogue) = self.watcher.as_ref().and_then(watching::FolderWatcher::take) {
            self.replace_catalogue(catalogue);
        }
        std::mem::take(self.is_changed.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// Why files as they stand now are not what runs. An error in a file that many use comes once.
    pub fn problems(&self) -> impl Iterator<Item = Arc<Refusal>> + use<> {
        let of_files = self.catalogue.values().flatten().filter_map(|file| file.refusal.clone());
        let mut problems: Vec<_> = of_files.filter(|it| !matches!(it.reason, Reason::NotABehaviour)).collect();
        problems.extend(lock(&self.links).values().flatten().filter_map(|link| link.refusal()));
        let mut seen = BTreeSet::new();
        problems.into_iter().filter(move |problem| match &problem.reason {
            Reason::Errors(report) => seen.insert(report.clone()),
            _ => seen.insert(problem.to_string()),
        })
    }

    /// The warnings of the sources that compile, each once and as `aicc check` prints it, without colour.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let mut seen = BTreeSet::new();
        let all = self.catalogue.values().flatten().flat_map(|file| &file.warnings);
        all.map(String::as_str).filter(move |&warning| seen.insert(warning))
    }

    /// The schemas that the files of a name are for, from the last folder's to the first's.
    #[doc(hidden)]
    pub fn schemas_of(&self, name: &str) -> Result<impl Iterator<Item = &str> + use<'_>, Error> {
        let files = self.catalogue.get(name).ok_or_else(|| self.unknown(name))?;
        match files.last().and_then(|file| file.refusal.clone()) {
            Some(refusal) if files.iter().all(|file| file.blob.is_none()) => Err(Error::Refused(refusal)),
            _ => Ok(files.iter().rev().filter_map(|file| file.schema.as_deref())),
        }
    }

    fn unknown(&self, name: &str) -> Error {
        Error::Unknown { name: name.into(), folders: self.folders.clone() }
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").field("folders", &self.folders).finish_non_exhaustive()
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Builder").field(&Vec::from_iter(self.0.iter().map(|folder| folder.path()))).finish()
    }
}
