//! What a blob holds only so that agents and saves can be moved into it.

use std::collections::BTreeSet;

use aicc_runtime::Origin;
use aicc_runtime::format::{
    EntryPoint, EntryPointKind, HookHash, NodeId, NodeKind, Rename, Section, StateId, Target, Writer,
};

use super::token::token_of;
use super::tree::Exits;
use super::{Lowering, identity};
use crate::base::text::file_stem;
use crate::expand::{ExpandedNode, Expansion, ScopeId};
use crate::model;

/// The user of the behaviour itself and of its schemas.
const NOT_USED: (NodeId, StateId) = (NodeId::NONE, StateId::NONE);

/// The nodes at which a lane that started afresh would lose something: steps that it has taken, a timer, a count, a
/// draw, or hooks that it owes.
pub(super) fn nodes_with_progress(expansion: &Expansion<'_>) -> BTreeSet<NodeId> {
    let mut found = BTreeSet::new();
    for id in expansion.node_ids().filter(|&id| !expansion[id].kind.is_parallel()) {
        let ExpandedNode { kind, ref children, .. } = expansion[id];
        let keeps_something = kind.has_tally()
            || kind.has_bookmark()
            || matches!(kind, NodeKind::Finally | NodeKind::Random | NodeKind::WithToken);
        let mut has_progress = keeps_something || found.contains(&id);
        for &child in children {
            found.extend(has_progress.then_some(child));
            has_progress |= kind.is_ordered() && !expansion[child].is_test;
        }
    }
    found
}

/// Writes the entries of a schema, and those of files, each with the `Use` and the state that use its file.
pub(super) fn write_renames<'a>(
    writer: &mut Writer,
    schema: &'a model::Schema,
    of_files: impl IntoIterator<Item = (&'a model::Rename, (NodeId, StateId))>,
) {
    let of_schemas = schema.with_includes().flat_map(|schema| &schema.renamed).map(|entry| (entry, NOT_USED));
    let renames = of_schemas.chain(of_files).map(|(entry, user)| (&entry.old, &entry.new, user));
    for (old, new, (node, state)) in renames.collect::<BTreeSet<_>>() {
        let row = Rename { old: writer.name(old), new: writer.name(new), node, state };
        writer.push(Section::Renames, row);
    }
}

impl Lowering<'_> {
    /// Adds the places in a node's code from which a migration can carry on.
    pub(super) fn add_entry_points(&mut self, node: NodeId, start: Target, exits: Exits) {
        if self.version < Section::EntryPoints.since() {
            return;
        }
        let ExpandedNode { kind, is_test, lane, ref children, .. } = self.expansion[node];
        let has_progress = self.with_progress.contains(&node);
        let end = if kind == NodeKind::TryInOrder { exits.failure } else { exits.success };
        let is_computed = !children.is_empty() && self.memory.tallies.get(&node).is_some_and(|tally| tally.computed);
        let limit = match token_of(self.expansion, node) {
            Some(token) => Some(self.hold_token(node, token, Target::SUCCESS, Target::FAILURE)),
            None => (is_computed && !kind.remembers()).then(|| self.keep_limit(node, Target::SUCCESS)),
        };
        let tuned_limit = self.has_tuned_limit(node).then(|| self.keep_limit(node, Target::SUCCESS));
        let rows = [
            (EntryPointKind::Start, has_progress.then_some(start)),
            (EntryPointKind::End, (kind.is_ordered() && (has_progress || !is_test)).then_some(end)),
            (EntryPointKind::Limit, limit),
            (EntryPointKind::TunedLimit, tuned_limit),
            (EntryPointKind::PastLane, (lane == node && !exits.running.is_exit()).then_some(exits.running)),
        ];
        let rows = rows.into_iter().filter_map(|(kind, code)| Some(EntryPoint { node, kind, code: code? }));
        self.tables.entry_points.extend(rows);
    }

    /// Adds the rest of what migrations read, once the code is written.
    pub(super) fn describe_for_migration(&mut self) {
        let (expansion, writer) = (self.expansion, &mut self.entries.writer);
        let behaviour = expansion[ScopeId::TOP].behaviour;
        self.tables.entry_points.sort_unstable_by_key(|row| (row.node, row.kind));
        for state in expansion.state_ids() {
            writer.push(Section::StateHooks, HookHash { hash: identity::of_hooks(&expansion[state]) });
        }

        let of_files = expansion.scope_ids().map(|scope| &expansion[scope]).flat_map(|scope| {
            let user = scope.owner.map_or(NOT_USED, |owner| (owner.node, owner.state));
            scope.behaviour.renamed.iter().map(move |entry| (entry, user))
        });
        write_renames(writer, &behaviour.schema, of_files);

        let (file, schema_file) = (behaviour.source.path(), behaviour.schema.site.source.path());
        let schema = (schema_file != file).then(|| file_stem(schema_file));
        Origin::write(&file_stem(file), schema.as_deref(), writer);
    }
}
