//! What is over at once: instant actions, `Set`, `Raise` and `When`.

use std::slice;
use std::sync::Arc;

use super::{Call, Event, Expression, Place};
use crate::base::Span;

#[derive(Debug)]
pub struct Hook {
    pub span: Span,
    pub kind: HookKind,
}

#[derive(Debug)]
pub enum HookKind {
    /// An instant action.
    Call(Call),
    Set(Place, Expression),
    Raise(Arc<Event>),
    When {
        test: Expression,
        then: Vec<Hook>,
        otherwise: Vec<Hook>,
    },
}

impl Hook {
    /// Each of the hooks, and after a `When` those of both its lists.
    pub fn with_inner(hooks: &[Hook]) -> impl Iterator<Item = &Hook> {
        let mut ahead: Vec<&Hook> = hooks.iter().rev().collect();
        std::iter::from_fn(move || {
            let hook = ahead.pop()?;
            if let HookKind::When { then, otherwise, .. } = &hook.kind {
                ahead.extend(then.iter().chain(otherwise).rev());
            }
            Some(hook)
        })
    }

    /// The name of what it calls, sets or raises.
    pub fn name(&self) -> &str {
        match &self.kind {
            HookKind::Call(call) => &call.function.declaration.name,
            HookKind::Set(place, _) => place.name(),
            HookKind::Raise(event) => &event.declaration.name,
            HookKind::When { .. } => "",
        }
    }

    /// Its own, and not those of the hooks that it holds.
    pub fn expressions(&self) -> &[Expression] {
        match &self.kind {
            HookKind::Call(call) => &call.arguments,
            HookKind::Set(_, value) | HookKind::When { test: value, .. } => slice::from_ref(value),
            HookKind::Raise(_) => &[],
        }
    }
}
