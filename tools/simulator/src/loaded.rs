//! A behaviour that a scenario runs, loaded.

use std::sync::Arc;

use aicc_compiler::Diagnostic;
use aicc_compiler::base::{Code, Problem};
use aicc_compiler::lower::{self, Detail, Lowered, Probe};
use aicc_compiler::model::{self, Place, Site};
use aicc_runtime::dynamic::{Schema, VariableIndex};
use aicc_runtime::format::{Container, Directory, Magic};
use aicc_runtime::{Agent, Behaviour, Bindings, LoadError, Time, Value};

use crate::{content_hash, schemas};

/// A scenario's first behaviour, or one that it reloads or restores into.
pub struct LoadedBehaviour {
    /// The position of the agent that runs it.
    pub agent: usize,
    /// Counts that agent's behaviours from 0.
    pub number: usize,
    /// Absent for a blob.
    pub model: Option<Arc<model::Behaviour>>,
    /// Empty without [`Detail::Probes`].
    pub probes: Vec<Probe>,
    pub(crate) behaviour: Behaviour<Schema>,
    pub(crate) variables: VariableIndex<Schema>,
}

impl LoadedBehaviour {
    /// `site` is where the scenario asks for it, and `before` is the behaviour that it takes over from. A source gets
    /// its whole schema, unless there is `needed`: all that the scenario needs of it beyond its first behaviour.
    pub(crate) fn load(
        subject: &model::Subject,
        agent: usize,
        before: Option<&LoadedBehaviour>,
        needed: Option<&Schema>,
        detail: Detail,
        site: &Site,
    ) -> Result<LoadedBehaviour, Diagnostic> {
        let number = before.map_or(0, |before| before.number + 1);
        let before = before.map(LoadedBehaviour::schema);
        let (model, lowered, schema) = match subject {
            model::Subject::Blob(blob) => {
                let schema = schemas::for_blob(blob, before.into_iter().flat_map(schemas::blackboard));
                (None, Lowered { blob: blob.to_vec(), probes: Vec::new() }, schema)
            }
            model::Subject::Source(model) => {
                let lowered = lower::behaviour(model, detail)
                    .map_err(|problem| Diagnostic::new(Arc::clone(&model.source), *problem))?;
                let schema = match (needed, before) {
                    (Some(needed), None) => schemas::for_blob(&lowered.blob, needed.interface().items()),
                    // A copy, since the game tells the two behaviours of a reload apart by their schemas.
                    (Some(_), Some(before)) => Schema::new(before.schema().into()),
                    (None, _) => {
                        Schema::new(lower::schema(&model.schema)).and_then(|it| schemas::with_tokens(it, before))
                    }
                };
                (Some(model), lowered, schema)
            }
        };
        schema.and_then(|schema| LoadedBehaviour::link(agent, number, model, lowered, schema)).map_err(refusal(site))
    }

    pub(crate) fn link(
        agent: usize,
        number: usize,
        model: Option<&Arc<model::Behaviour>>,
        Lowered { blob, probes }: Lowered,
        schema: Schema,
    ) -> Result<LoadedBehaviour, LoadError> {
        let behaviour = Behaviour::load(schema, &blob)?;
        Ok(LoadedBehaviour {
            agent,
            number,
            model: model.cloned(),
            probes,
            variables: VariableIndex::new(&behaviour),
            behaviour,
        })
    }

    pub(crate) fn get<'a>(&'a self, agent: &'a Agent<Schema>, place: &Place, now: Time) -> Option<Value<'a>> {
        match *place {
            Place::Used { node, state, .. } => self.variables.get_used(agent, (node, state), place.name(), now),
            _ => self.variables.get(agent, place.name(), now),
        }
    }

    /// The checker has seen to the name and the type.
    pub(crate) fn set(&self, agent: &mut Agent<Schema>, place: &Place, value: Value<'_>, now: Time) {
        _ = match *place {
            Place::Used { node, state, .. } => self.variables.set_used(agent, (node, state), place.name(), value, now),
            _ => self.variables.set(agent, place.name(), value, now),
        };
    }

    /// The build without probes, if this one has them and the save was made under that.
    pub(crate) fn plain_build_that_made(&self, save: &[u8]) -> Option<Behaviour<Schema>> {
        let model = self.model.as_ref().filter(|_| !self.probes.is_empty())?;
        let blob = lower::behaviour(model, Detail::Stripped).ok()?.blob;
        let saved = Container { bytes: save, directory: &Directory::read(save, Magic::Save).ok()? }.saved().get(0)?;
        Behaviour::load(self.schema().clone(), &blob).ok().filter(|_| content_hash(&blob) == Ok(saved.content_hash))
    }

    /// The source, or else the blob.
    pub fn subject(&self) -> model::Subject {
        self.model.clone().map_or_else(|| model::Subject::Blob(self.blob().into()), model::Subject::Source)
    }

    pub fn blob(&self) -> &[u8] {
        self.behaviour.unlinked_blob()
    }

    pub(crate) fn schema(&self) -> &Schema {
        self.behaviour.bindings()
    }
}

/// For a blob or a save that aicc made itself, and that the runtime refuses all the same.
pub(crate) fn refusal(site: &Site) -> impl Fn(LoadError) -> Diagnostic {
    move |error| {
        let message = format!("the runtime refuses this: {error}");
        let help = "make the behaviour and its schema smaller; if they are small, this is a fault in aicc";
        Diagnostic::new(Arc::clone(&site.source), Problem::new(Code::LimitExceeded, site.span, message, help))
    }
}
