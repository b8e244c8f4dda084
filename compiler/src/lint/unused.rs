//! Variables, constants, parameters and defs that nothing reads.

use std::collections::HashSet;

use super::{own_hooks, own_nodes, own_values};
use crate::base::{Code, Problem, quoted};
use crate::expand::{Expansion, ScopeId};
use crate::model::{Declaration, Expression, ExpressionKind, Form, Hook, HookKind, Node, Passing, Place};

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
    let defs = behaviour.defs.iter().filter_map(|it| unused(&it.declaration, "def", "defs"));
    let parameters =
        parameters.map(|it| &it.declaration).chain(behaviour.node_parameters.iter().map(|it| &it.declaration));
    consts.chain(vars).chain(defs).chain(parameters.filter_map(|it| unused(it, "parameter", "params"))).collect()
}

/// The names that are read, and those that are set. A variable that fills an `Out` parameter counts as read, since
/// the call needs one whether or not its value matters.
fn mentions<'a>(expansion: &Expansion<'a>) -> (HashSet<&'a str>, HashSet<&'a str>) {
    let behaviour = expansion[ScopeId::TOP].behaviour;
    let defaults = || behaviour.node_defaults.iter().flatten().flat_map(Node::with_descendants);
    let mentions = own_nodes(expansion).chain(defaults()).filter(|node| matches!(node.form, Form::Parameter(..)));
    let mut read: HashSet<_> = mentions.map(|node| node.contents().label).collect();
    let in_defs = behaviour.defs.iter().map(|def| &def.value);
    let values = own_values(expansion).chain(defaults().flat_map(Node::expressions));
    values.chain(&behaviour.folded).chain(in_defs).for_each(|value| add_names(value, &mut read));
    let hooks = own_hooks(expansion).chain(defaults().flat_map(Node::hooks));
    let set = hooks.filter(|hook| matches!(hook.kind, HookKind::Set(..))).map(Hook::name);
    (read, set.collect())
}

fn add_names<'a>(value: &'a Expression, read: &mut HashSet<&'a str>) {
    read.insert(match &value.kind {
        ExpressionKind::Const(constant) => &constant.declaration.name,
        ExpressionKind::Def(def) => &def.declaration.name,
        ExpressionKind::Parameter(_, parameter) => &parameter.declaration.name,
        ExpressionKind::Variable(place @ (Place::Own(..) | Place::Out(..))) => place.name(),
        _ => return value.for_each_part(|part| add_names(part, read)),
    });
}
