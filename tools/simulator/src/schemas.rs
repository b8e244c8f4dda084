//! The schemas that a scenario's behaviours are loaded with.

use std::collections::HashSet;
use std::sync::Arc;

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::model::{Scenario, StepKind, Subject};
use aicc_runtime::LoadError;
use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{EntryKind, Item, Magic, Writer};

/// All of the schema that an agent needs beyond its first behaviour, so that a large schema costs it nothing.
///
/// It is `None` if the scenario goes on to another schema or restores a save, since then every variable may be kept or lost.
pub(crate) fn needed_by_steps(scenario: &Scenario, agent: usize) -> Option<Schema> {
    let Subject::Source(first) = &scenario.agents[agent].subject else { return None };
    let steps = || scenario.steps.iter().filter(|step| step.agent == agent);
    let mut parts = vec![Schema::new(lower::schema_of_steps(steps())).ok()?];
    for step in steps() {
        match &step.kind {
            StepKind::Reload(Subject::Source(next)) | StepKind::SaveAndRestore(Some(Subject::Source(next)))
                if Arc::ptr_eq(&next.schema, &first.schema) =>
            {
                parts.push(Schema::of_blob(&lower::behaviour(next, Detail::Stripped).ok()?.blob).ok()?);
            }
            StepKind::Reload(_) | StepKind::SaveAndRestore(Some(_)) | StepKind::Restore(_) => return None,
            _ => {}
        }
    }
    merged(parts.iter().flat_map(|part| part.interface().items())).ok()
}

/// What a blob needs, and what `others` have besides.
pub(crate) fn for_blob<'a>(blob: &[u8], others: impl Iterator<Item = Item<'a>>) -> Result<Schema, LoadError> {
    let (needed, others): (_, Vec<Item<'_>>) = (Schema::of_blob(blob)?, others.collect());
    merged(needed.interface().items().chain(others))
}

/// A blob names only what it uses, but a game's blackboard and tokens are all there. So these stay when a blob takes over.
pub(crate) fn blackboard(schema: &Schema) -> impl Iterator<Item = Item<'_>> {
    schema
        .interface()
        .items()
        .filter(|item| matches!(item.kind(), EntryKind::Enum | EntryKind::Variable | EntryKind::Token))
}

/// The schema, with any tokens that only the one `before` it has, so that the agent can give those back.
pub(crate) fn with_tokens(schema: Schema, before: Option<&Schema>) -> Result<Schema, LoadError> {
    let tokens = || before.into_iter().flat_map(|before| before.interface().of_kind(EntryKind::Token));
    if tokens().all(|token| schema.interface().find(EntryKind::Token, token.name()).is_some()) {
        return Ok(schema);
    }
    merged(schema.interface().items().chain(tokens()))
}

/// Of two items with one kind and name, the first counts.
pub(crate) fn merged<'a>(items: impl Iterator<Item = Item<'a>>) -> Result<Schema, LoadError> {
    let (mut schema, mut seen) = (Writer::default(), HashSet::new());
    items.filter(|item| seen.insert((item.kind(), item.name()))).for_each(|item| schema.redeclare(item));
    Schema::new(schema.finish(Magic::Schema))
}
