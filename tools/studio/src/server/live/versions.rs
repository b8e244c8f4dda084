//! The versions of behaviours that a game has run, each with its source if the project has or had one.

use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use aicc_compiler::base::text::shown;
use aicc_compiler::lower::{self, Detail, Lowered};
use aicc_compiler::model::Subject;
use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{Directory, Magic, VERSION};
use aicc_runtime::studio::protocol::ContentHash;
use aicc_runtime::{Behaviour, Bindings};
use aicc_simulator::content_hash;
use serde_json::json;

use crate::Diagram;
use crate::diagram::PartId;
use crate::page::Sheet;
use crate::server::messages::Wide;
use crate::server::project::{Origin, Project};

/// How many are kept that no agent runs any more.
const MOST_UNUSED: usize = 64;

/// One version of a behaviour, drawn.
pub struct Version {
    pub hash: ContentHash,
    /// What the game calls the behaviour.
    pub name: String,
    pub behaviour: Behaviour<Schema>,
    pub origin: Option<Origin>,
    /// The source, or else the blob.
    pub subject: Subject,
    pub diagram: Diagram,
    /// As `LiveSheet` in page/client.js.
    pub json: String,
}

impl Version {
    fn new(known: &Known, origin: Option<Origin>) -> Version {
        let Known { hash, name, behaviour, .. } = known;
        let blob = || Subject::Blob(behaviour.unlinked_blob().into());
        let subject = origin.as_ref().map_or_else(blob, |origin| Subject::Source(Arc::clone(&origin.model)));
        let diagram = Diagram::of(&subject);
        let parts = |parts: &[PartId]| json!(Vec::from_iter(parts.iter().map(|part| part.0)));
        let json = format!(
            r#"{{"behaviour":{},"version":{},"file":{},"states":{},"nodes":{},"sheet":{}}}"#,
            json!(name),
            json!(Wide(hash.0)),
            json!(origin.as_ref().map(|origin| shown(&origin.path))),
            parts(diagram.states()),
            parts(diagram.nodes()),
            Sheet::new(&diagram).json,
        );
        Version { hash: *hash, name: name.clone(), behaviour: behaviour.clone(), origin, subject, diagram, json }
    }

    /// Its source, lowered with probes.
    pub fn probed(&self) -> Option<Lowered> {
        lower::behaviour_as(&self.origin.as_ref()?.model, Detail::Probes, format_of(&self.behaviour)).ok()
    }
}

struct Known {
    hash: ContentHash,
    name: String,
    behaviour: Behaviour<Schema>,
    /// It is drawn when it is first wanted.
    drawn: Option<Rc<Version>>,
    /// Whether the project has changed since.
    is_stale: bool,
}

#[derive(Default)]
pub struct Versions {
    project: Arc<Project>,
    /// Oldest first.
    known: VecDeque<Known>,
}

impl Versions {
    pub fn take_project(&mut self, project: Arc<Project>) {
        self.project = project;
        self.known.iter_mut().for_each(|known| known.is_stale = true);
    }

    /// Takes in a version from the game, in place of any that has the same hash. It ignores a blob that does not load.
    pub fn add(&mut self, name: &str, schema: Schema, blob: &[u8]) {
        let (Ok(hash), Ok(behaviour)) = (content_hash(blob).map(ContentHash), Behaviour::load(schema, blob)) else {
            return;
        };
        let drawn = self.known.iter().position(|known| known.hash == hash).and_then(|at| self.known.remove(at)?.drawn);
        let drawn = drawn.filter(|drawn| drawn.behaviour.bindings().schema() == behaviour.bindings().schema());
        self.known.push_back(Known { hash, name: name.into(), behaviour, drawn, is_stale: true });
    }

    pub fn has(&self, hash: ContentHash) -> bool {
        self.known.iter().any(|known| known.hash == hash)
    }

    /// Whether this is a new version of a behaviour that was drawn from its source, and no file compiles to it yet.
    pub fn awaits_source(&self, name: &str, hash: ContentHash) -> bool {
        let latest = self.known.iter().rev().filter(|known| known.name == name).find_map(|known| known.drawn.as_ref());
        !self.has(hash)
            && latest.is_some_and(|it| it.origin.as_ref().is_some_and(|origin| origin.content_hash == it.hash))
            && self.project.origins().all(|origin| origin.content_hash != hash)
    }

    /// It is the same one each time, until an edit gives it another picture, or other lines in its file.
    pub fn get(&mut self, hash: ContentHash) -> Option<Rc<Version>> {
        let known = self.known.iter_mut().find(|known| known.hash == hash)?;
        if std::mem::take(&mut known.is_stale) {
            let origin = find_origin(&self.project, known).or_else(|| known.drawn.as_ref()?.origin.clone());
            let version = Version::new(known, origin);
            if known.drawn.as_ref().is_none_or(|drawn| drawn.json != version.json) {
                known.drawn = Some(Rc::new(version));
            }
        }
        known.drawn.clone()
    }

    /// What the file of a version holds now, which the game may be about to load.
    pub fn successor(&mut self, version: &Version) -> Option<Rc<Version>> {
        let origin = self.project.file(&version.origin.as_ref()?.path)?.origin()?;
        if !self.has(origin.content_hash) {
            let blob = lower::behaviour(&origin.model, Detail::Places).ok()?.blob;
            self.add(&version.name, version.behaviour.bindings().clone(), &blob);
        }
        self.get(origin.content_hash)
    }

    /// Forgets the oldest of those that are not in use.
    pub fn trim(&mut self, is_used: impl Fn(ContentHash) -> bool) {
        let mut unused = self.known.iter().filter(|known| !is_used(known.hash)).count();
        self.known.retain(|known| {
            let is_dropped = unused > MOST_UNUSED && !is_used(known.hash);
            unused -= usize::from(is_dropped);
            !is_dropped
        });
    }
}

/// Of several files that compile to the same, it prefers the one that has the behaviour's name.
fn find_origin(project: &Project, known: &Known) -> Option<Origin> {
    let has_name = |origin: &Origin| origin.path.with_extension("").ends_with(Path::new(&known.name));
    let matches = project.origins().filter(|origin| match format_of(&known.behaviour) {
        VERSION => origin.content_hash == known.hash,
        older => {
            let lowered = lower::behaviour_as(&origin.model, Detail::Stripped, older);
            lowered.is_ok_and(|lowered| content_hash(&lowered.blob) == Ok(known.hash.0))
        }
    });
    matches.min_by_key(|origin| !has_name(origin))
}

fn format_of(behaviour: &Behaviour<Schema>) -> u16 {
    Directory::read(behaviour.unlinked_blob(), Magic::Blob).map_or(VERSION, |directory| directory.version)
}
