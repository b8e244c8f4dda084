//! What the studio knows of a project, and how it changes one. It touches no file itself.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aicc_compiler::base::text::shown;
use aicc_compiler::model::{Behaviour, File, Site};
use aicc_compiler::{Diagnostic, Severity};
use aicc_runtime::studio::protocol::ContentHash;
use serde_json::{Value, json};

/// How many edited versions of behaviours are remembered.
const MOST_EARLIER: usize = 64;

/// A behaviour or a scenario, compiled.
pub struct ProjectFile {
    /// As the command line leads to it.
    pub path: PathBuf,
    /// This is known even if it has errors.
    pub is_scenario: bool,
    /// Absent if it has errors.
    pub model: Option<File>,
    /// That of its blob, if it has one.
    pub content_hash: Option<u64>,
    /// Its own, and those of the files that it needs.
    pub diagnostics: Vec<Diagnostic>,
}

/// Writes the project's files.
pub trait Editor: Send {
    /// Puts `text` in the place of `site`, which is in the file `open` or in one that this needs.
    ///
    /// # Errors
    ///
    /// Why nothing was written, in words for the designer.
    fn replace(&mut self, open: &Path, site: &Site, text: &str) -> Result<(), String>;

    /// Writes a new file, if `text` is a scenario that passes.
    ///
    /// # Errors
    ///
    /// Why nothing was written, in words for the designer.
    fn add_scenario(&mut self, path: &Path, text: &str) -> Result<(), String>;
}

/// The files at one time.
#[derive(Default)]
pub(super) struct Project {
    pub files: Vec<ProjectFile>,
    /// Behaviours as they were before they were edited, latest first. A game may still run them.
    earlier: Vec<Origin>,
}

/// The source of one version of a behaviour.
#[derive(Clone)]
pub(super) struct Origin {
    pub path: PathBuf,
    pub content_hash: ContentHash,
    pub model: Arc<Behaviour>,
}

impl Project {
    /// The project after a save.
    pub fn followed_by(&self, files: Vec<ProjectFile>) -> Project {
        let mut known = HashSet::<_>::from_iter(files.iter().filter_map(|file| file.content_hash).map(ContentHash));
        let earlier = self.origins().filter(|origin| known.insert(origin.content_hash));
        Project { files, earlier: earlier.take(MOST_EARLIER).collect() }
    }

    /// The behaviours as they are, and then as they were.
    pub fn origins(&self) -> impl Iterator<Item = Origin> {
        self.files.iter().filter_map(ProjectFile::origin).chain(self.earlier.iter().cloned())
    }

    pub fn file(&self, path: &Path) -> Option<&ProjectFile> {
        self.files.iter().find(|file| file.path == path)
    }
}

impl ProjectFile {
    /// What the page calls it.
    pub(super) fn name(&self) -> String {
        shown(&self.path)
    }

    pub(super) fn origin(&self) -> Option<Origin> {
        let Some(File::Behaviour(model)) = &self.model else { return None };
        Some(Origin {
            path: self.path.clone(),
            content_hash: ContentHash(self.content_hash?),
            model: Arc::clone(model),
        })
    }

    /// As `Entry` in page/client.js.
    pub(super) fn entry(&self) -> Value {
        let errors = self.diagnostics.iter().filter(|it| it.severity() == Severity::Error).count();
        let warnings = self.diagnostics.len() - errors;
        json!({ "path": self.name(), "isScenario": self.is_scenario, "errors": errors, "warnings": warnings })
    }
}
