//! Live reload from `.ron` sources, which are compiled in the game's process and away from its thread.
//!
//! A behaviour is compiled again when it, a subtree or a schema changes, or a file that it looked for appears.

#![allow(clippy::result_large_err, reason = "at most one is made for each saved edit")]

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use aicc_runtime::Bindings;
use aicc_runtime::library::Inputs;
pub use aicc_runtime::watch::{News, Reason, Refusal, Watcher, Watching};

use super::source_folder::compile;
use crate::base::{Diagnostic, Format};

/// Watches trees and graphs, as a [`Builder`] does with nothing set: it tells of no warnings.
///
/// # Errors
///
/// If no thread can be started.
pub fn sources<S: Bindings + Clone + Send + Sync + 'static>(
    bindings: S,
    paths: impl IntoIterator<Item: Into<PathBuf>>,
    watching: Watching,
) -> io::Result<Watcher<S>> {
    Builder::new().start(bindings, paths, watching)
}

/// Sets up a [`Watcher`] of trees and graphs.
///
/// ```
/// use aicc_compiler::Format;
/// use aicc_compiler::watch::{Builder, Watcher, Watching};
///
/// fn watch<S: aicc_runtime::Bindings + Clone + Send + Sync + 'static>(bindings: S) -> std::io::Result<Watcher<S>> {
///     Builder::new()
///         .schemas("assets/schemas")
///         .on_warnings(|_, warnings| warnings.iter().for_each(|it| eprint!("{}", it.render(Format::Concise))))
///         .start(bindings, ["assets/goblin.ron"], Watching::Events)
/// }
/// ```
#[derive(Default)]
#[must_use = "nothing is watched until `start` is called"]
pub struct Builder {
    schemas: Option<PathBuf>,
    listener: Option<Listener>,
}

type OnWarnings = dyn FnMut(&Path, &[Diagnostic]) + Send;

struct Listener {
    tell: Box<OnWarnings>,
    /// For each watched file, the warnings that were last told.
    told: HashMap<PathBuf, String>,
}

impl Builder {
    /// One that looks for schemas in the nearest `schemas/`, and tells of no warnings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks for schemas in this folder instead.
    pub fn schemas(self, folder: impl Into<PathBuf>) -> Self {
        Builder { schemas: Some(folder.into()), ..self }
    }

    /// Calls `tell` with a watched path and all its warnings whenever they change, so with none once they are mended.
    ///
    /// They include those of its subtrees and schemas. A save with errors leaves them as they were. The calls come
    /// ahead of any [`News`] of the same save: the first from [`start`](Self::start), the rest from the watcher's thread.
    pub fn on_warnings(self, tell: impl FnMut(&Path, &[Diagnostic]) + Send + 'static) -> Self {
        Builder { listener: Some(Listener { tell: Box::new(tell), told: HashMap::new() }), ..self }
    }

    /// Watches these files. They need not exist yet.
    ///
    /// Each is compiled once before this returns, so the first news tells how the files stand now.
    ///
    /// # Errors
    ///
    /// If no thread can be started.
    pub fn start<S: Bindings + Clone + Send + Sync + 'static>(
        self,
        bindings: S,
        paths: impl IntoIterator<Item: Into<PathBuf>>,
        watching: Watching,
    ) -> io::Result<Watcher<S>> {
        let builder = RefCell::new(self);
        Watcher::start(bindings, paths, watching, move |path, inputs| builder.borrow_mut().blob(path, inputs))
    }

    fn blob(&mut self, path: &Path, inputs: &Inputs) -> Result<Vec<u8>, Reason> {
        let (blob, warnings) = compile(path, self.schemas.as_deref(), inputs)?;
        if let Some(listener) = &mut self.listener {
            listener.update(path, &warnings);
        }
        Ok(blob)
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("schemas", &self.schemas).finish_non_exhaustive()
    }
}

impl Listener {
    fn update(&mut self, path: &Path, warnings: &[Diagnostic]) {
        let report: String = warnings.iter().map(|warning| warning.render(Format::Concise)).collect();
        let told = self.told.entry(path.into()).or_default();
        if *told != report {
            *told = report;
            (self.tell)(path, warnings);
        }
    }
}
