//! `Set(ammo, +1)`, which reads as adding one and sets the variable to 1.

use super::{own_nodes, own_states};
use crate::base::{Code, Problem, abridged};
use crate::expand::Expansion;
use crate::model::{Hook, HookKind, State};

pub(super) fn warnings(expansion: &Expansion, text: &str) -> Vec<Problem> {
    let in_nodes = own_nodes(expansion).flat_map(|node| node.contents().hooks);
    in_nodes.chain(own_states(expansion).flat_map(State::hooks)).filter_map(|hook| warning(hook, text)).collect()
}

fn warning(hook: &Hook, text: &str) -> Option<Problem> {
    let HookKind::Set(place, value) = &hook.kind else { return None };
    let (variable, number) = (abridged(place.name()), abridged(text.get(value.span.range())?.strip_prefix('+')?));
    let message = format!("this sets `{variable}` to {number}, and does not add to it");
    let help = format!("to add, write `Set({variable}, \"{variable} + {number}\")`; otherwise remove the `+`");
    Some(Problem::new(Code::SetWithPlus, value.span, message, help))
}
