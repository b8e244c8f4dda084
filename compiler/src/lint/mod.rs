//! Finds what is legal but seldom meant.
//!
//! One cause gives one warning. A behaviour is looked at with the files that it uses in place, but a warning belongs
//! to the file that holds what makes it a mistake, so the users of a file do not repeat what is said in it.

mod allow;
mod comparison;
mod constant;
mod graph;
mod plus;
mod script;
#[cfg(test)]
mod tests;
mod tree;
mod unused;

use std::collections::HashSet;
use std::sync::Arc;

pub(crate) use self::allow::Allowances;
pub(crate) use self::script::unreachable_results;
use self::tree::Trees;
use crate::base::{Problem, Source};
use crate::expand::{Expansion, ScopeId, unknown_arguments};
use crate::model::{Behaviour, Expression, Hook, Node, State};
use crate::syntax::Document;

/// The warnings of one file, given those `found` in the schema or scenario that it is, and the behaviours written in it.
///
/// For a file with errors there are none of those, and only its `allow` comments are looked at.
pub(crate) fn file(
    source: &Source,
    document: &Document,
    found: Vec<Problem>,
    behaviours: &[Arc<Behaviour>],
) -> Vec<Problem> {
    let (allowances, mut warnings) = Allowances::read(source.text(), document);
    warnings.extend(found);
    for behaviour in behaviours {
        // A file's warnings must not depend on the defaults of its parameters.
        let arguments = unknown_arguments(behaviour);
        let expansion = &Expansion::for_any_user(behaviour, &arguments);
        let trees = Trees::new(expansion);
        warnings.extend(trees.warnings());
        warnings.extend(constant::warnings(expansion));
        warnings.extend(plus::warnings(expansion, source.text()));
        // The steps of a scenario may read what a behaviour inside it does not.
        if behaviour.span.start == document.root.span.start {
            warnings.extend(unused::warnings(expansion));
        }
        if expansion.is_graph() {
            warnings.extend(graph::warnings(expansion, &trees));
        }
    }
    let mut seen = HashSet::new();
    warnings.retain(|warning| !allowances.silence(warning) && seen.insert((warning.code, warning.span)));
    warnings
}

/// The nodes that stand in the behaviour's own file, apart from defaults, which give no warnings.
fn own_nodes<'a>(expansion: &Expansion<'a>) -> impl Iterator<Item = &'a Node> {
    expansion[ScopeId::TOP].behaviour.nodes()
}

/// The states that stand in the behaviour's own file.
fn own_states<'a>(expansion: &Expansion<'a>) -> impl Iterator<Item = &'a State> {
    expansion[ScopeId::TOP].behaviour.states().iter()
}

/// The hooks that stand in the behaviour's own file, also inside a `When`.
fn own_hooks<'a>(expansion: &Expansion<'a>) -> impl Iterator<Item = &'a Hook> {
    own_nodes(expansion).flat_map(Node::hooks).chain(own_states(expansion).flat_map(State::hooks))
}

/// The whole expressions of the nodes and states in the behaviour's own file.
fn own_values<'a>(expansion: &Expansion<'a>) -> impl Iterator<Item = &'a Expression> {
    let in_hooks = own_states(expansion).flat_map(State::hooks).flat_map(Hook::expressions);
    let guards = own_states(expansion).flat_map(State::all_transitions).flat_map(|it| it.guards());
    let locks = own_states(expansion).flat_map(|it| &it.locked);
    let arguments = own_states(expansion).flat_map(|state| &state.used).flat_map(|used| &used.arguments);
    own_nodes(expansion).flat_map(Node::expressions).chain(arguments).chain(in_hooks).chain(guards).chain(locks)
}
