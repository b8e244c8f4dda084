//! Variables, constants and parameters that nothing reads.

use std::collections::HashSet;

use super::{written_in_states, written_nodes};
use crate::base::{Code, Problem, quoted};
use crate::model::{Behaviour, Declaration, ExpressionKind, Hook, HookKind, Node, Passing, Place};

pub(super) fn warnings(behaviour: &Behaviour) -> Vec<Problem> {
    let (read, set) = mentions(behaviour);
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
    consts.chain(vars).chain(parameters.filter_map(|it| unused(&it.declaration, "parameter", "params"))).collect()
}

/// The names that are read, and those that are set. A variable that fills an `Out` parameter counts as read, since
/// the call needs one whether or not its value matters.
fn mentions(behaviour: &Behaviour) -> (HashSet<&str>, HashSet<&str>) {
    let (hooks, guards) = written_in_states(behaviour);
    let hooks: Vec<&Hook> = hooks.collect();
    let in_nodes = written_nodes(behaviour).flat_map(Node::expressions);
    let mut read = HashSet::new();
    for value in in_nodes.chain(hooks.iter().flat_map(|hook| hook.expressions())).chain(guards).chain(&behaviour.folded)
    {
        value.walk(&mut |part| {
            read.extend(match &part.kind {
                ExpressionKind::Const(constant) => Some(&*constant.declaration.name),
                ExpressionKind::Parameter(_, parameter) => Some(&*parameter.declaration.name),
                ExpressionKind::Variable(place @ (Place::Own(..) | Place::Lent(..))) => Some(place.name()),
                _ => None,
            });
        });
    }
    let hooks = hooks.into_iter().chain(written_nodes(behaviour).flat_map(Node::hooks));
    let set = hooks.filter_map(|hook| if let HookKind::Set(place, _) = &hook.kind { Some(place.name()) } else { None });
    (read, set.collect())
}
