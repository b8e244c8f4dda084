//! A behaviour that a scenario runs, loaded.

use std::sync::Arc;

use aicc_compiler::Diagnostic;
use aicc_compiler::base::{Code, Problem};
use aicc_compiler::lower::{self, Detail, Lowered, Probe};
use aicc_compiler::model::{self, Site};
use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{EntryKind, Item, Magic, Writer};
use aicc_runtime::{Behaviour, LoadError};

/// A scenario's first behaviour, or one that it reloads or restores into.
pub struct LoadedBehaviour {
    /// Counts a run's behaviours from 0.
    pub number: usize,
    /// Absent for a blob.
    pub model: Option<Arc<model::Behaviour>>,
    /// Empty without [`Detail::Probes`].
    pub probes: Vec<Probe>,
    pub(crate) behaviour: Behaviour<Schema>,
}

impl LoadedBehaviour {
    /// `site` is where the scenario asks for it, and `before` is the behaviour that it takes over from.
    pub(crate) fn load(
        subject: &model::Subject,
        before: Option<&LoadedBehaviour>,
        detail: Detail,
        site: &Site,
    ) -> Result<LoadedBehaviour, Diagnostic> {
        let number = before.map_or(0, |before| before.number + 1);
        let (model, lowered, schema) = match subject {
            model::Subject::Blob(blob) => {
                let needed = Schema::of_blob(blob).map_err(refusal(site))?;
                (None, Lowered { blob: blob.to_vec(), probes: Vec::new() }, with_variables_of(before, &needed))
            }
            model::Subject::Source(model) => {
                let lowered = lower::behaviour(model, detail)
                    .map_err(|problem| Diagnostic::new(Arc::clone(&model.source), *problem))?;
                (Some(model), lowered, lower::schema(&model.schema))
            }
        };
        Schema::new(schema)
            .and_then(|schema| LoadedBehaviour::link(number, model, lowered, schema))
            .map_err(refusal(site))
    }

    pub(crate) fn link(
        number: usize,
        model: Option<&Arc<model::Behaviour>>,
        Lowered { blob, probes }: Lowered,
        schema: Schema,
    ) -> Result<LoadedBehaviour, LoadError> {
        let behaviour = Behaviour::load(schema, &blob)?;
        Ok(LoadedBehaviour { number, model: model.cloned(), probes, behaviour })
    }

    pub(crate) fn schema(&self) -> &Schema {
        self.behaviour.bindings()
    }
}

/// A blob names only what it uses, but a game's blackboard is whole. So the variables from before are kept too.
fn with_variables_of(before: Option<&LoadedBehaviour>, needed: &Schema) -> Vec<u8> {
    let is_kept = |item: &Item<'_>| {
        matches!(item.kind(), EntryKind::Enum | EntryKind::Variable)
            && needed.interface().find(item.kind(), item.name()).is_none()
    };
    let kept = before.into_iter().flat_map(|before| before.schema().interface().items()).filter(is_kept);
    let mut schema = Writer::default();
    needed.interface().items().chain(kept).for_each(|item| schema.redeclare(item));
    schema.finish(Magic::Schema)
}

/// For a blob or a save that aicc made itself, and that the runtime refuses all the same.
pub(crate) fn refusal(site: &Site) -> impl Fn(LoadError) -> Diagnostic {
    move |error| {
        let message = format!("the runtime refuses this: {error}");
        let help = "make the behaviour and its schema smaller; if they are small, this is a fault in aicc";
        Diagnostic::new(Arc::clone(&site.source), Problem::new(Code::LimitExceeded, site.span, message, help))
    }
}
