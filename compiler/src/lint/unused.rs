//! Variables, constants and parameters that nothing reads.

use std::collections::HashSet;

use super::{own_nodes, own_states};
use crate::base::{Code, Problem, quoted};
use crate::expand::{Expansion, ScopeId};
use crate::model::{Declaration, ExpressionKind, Form, Hook, HookKind, Node, Passing, Place, State};

pub(super) fn warnings(expansion: &Expansion) -> Vec<Problem> {
    let (behaviour, (read, set)) = (expansion[ScopeId::TOP].behaviour, mentions(expansion));
    let unused = |declaration: &Declaration, noun: &str, section: &str| {
        let (name, is_set) = (quoted(&declaration.name), set.contains(&*declaration.name));
        let (message, help) = if is_set {
            let help = format!(
                "remove it and each `Set` of it; if the game reads it, move it from `{section}` to the schema's `blackboard`"
            );
            (format!("the {noun} {name} is set, but nothing reads it"), help)
        } else {
            (
                format!("nothing uses the {noun} {name}"),
                format!("use it where it was meant, or remove it from `{section}`"),
            )
        };
        (!read.contains(&*declaration.name)).then(|| Problem::new(Code::Unused, declaration.site.span, message, help))
    };
    // Setting an `Out` parameter is its purpose.
    let parameters = behaviour.parameters.iter();
    let parameters =
        parameters.filter(|it| !(matches!(it.passing, Passing::Out) && set.contains(&*it.declaration.name)));
    let consts = behaviour.consts.iter().filter_map(|it| unused(&it.declaration, "constant", "consts"));
    let vars = behaviour.vars.iter().filter_map(|it| unused(&it.declaration, "variable", "vars"));
    let parameters =
        parameters.map(|it| &it.declaration).chain(behaviour.node_parameters.iter().map(|it| &it.declaration));
    consts.chain(vars).chain(parameters.filter_map(|it| unused(it, "parameter", "params"))).collect()
}

/// The names that are read, and those that are set. A variable that fills an `Out` parameter counts as read, since
/// the call needs one whether or not its value matters.
fn mentions<'a>(expansion: &Expansion<'a>) -> (HashSet<&'a str>, HashSet<&'a str>) {
    let hooks = || own_states(expansion).flat_map(State::hooks);
    let guards = own_states(expansion).flat_map(State::all_transitions).flat_map(|it| it.when.iter().chain(&it.after));
    let in_states =
        hooks().flat_map(Hook::expressions).chain(guards).chain(own_states(expansion).flat_map(|it| &it.locked));
    let arguments = own_states(expansion).flat_map(|state| &state.used).flat_map(|used| &used.arguments);
    let defaults = expansion[ScopeId::TOP].behaviour.node_defaults.iter().flatten();
    let nodes = || own_nodes(expansion).chain(defaults.clone().flat_map(Node::with_descendants));
    let in_nodes = nodes().flat_map(Node::expressions);
    let mentions = nodes().filter(|node| matches!(node.form, Form::Parameter(..)));
    let mut read: HashSet<_> = mentions.map(|node| node.contents().label).collect();
    for value in in_nodes.chain(arguments).chain(in_states).chain(&expansion[ScopeId::TOP].behaviour.folded) {
        value.walk(&mut |part| {
            read.extend(match &part.kind {
                ExpressionKind::Const(constant) => Some(&*constant.declaration.name),
                ExpressionKind::Parameter(_, parameter) => Some(&*parameter.declaration.name),
                ExpressionKind::Variable(place @ (Place::Own(..) | Place::Lent(..))) => Some(place.name()),
                _ => None,
            });
        });
    }
    let hooks = hooks().chain(nodes().flat_map(|node| node.contents().hooks));
    (read, hooks.filter(|hook| matches!(hook.kind, HookKind::Set(..))).map(Hook::name).collect())
}
