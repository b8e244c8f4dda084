//! `Set(ammo, +1)`, which reads as adding one and sets the variable to 1.

use super::own_hooks;
use crate::base::{Code, Problem, abridged};
use crate::expand::Expansion;
use crate::model::{Hook, HookKind};

pub(super) fn warnings(expansion: &Expansion, text: &str) -> Vec<Problem> {
    own_hooks(expansion).filter_map(|hook| warning(hook, text)).collect()
}

fn warning(hook: &Hook, text: &str) -> Option<Problem> {
    let HookKind::Set(place, value) = &hook.kind else { return None };
    let (variable, number) = (abridged(place.name()), abridged(text.get(value.span.range())?.strip_prefix('+')?));
    let message = format!("this sets `{variable}` to {number}, and does not add to it");
    let help = format!("to add, write `Set({variable}, \"{variable} + {number}\")`; otherwise remove the `+`");
    Some(Problem::new(Code::SetWithPlus, value.span, message, help))
}
