//! Matches the values of a call with its slots. Two in the wrong order are one mistake, and it takes names to see it.

use super::{NameResolver, Wanted};
use crate::check::read::{Bound, CallSite, Fields, Slot, Term};
use crate::model::Type;
use crate::syntax::ValueKind;
use crate::syntax::expression::ExpressionKind;
use crate::vocabulary::{Builtin, Field, Kind, NodeKind, Word, Words};

impl NameResolver<'_> {
    pub fn bind<'t>(&self, call: &CallSite<'t>, slots: &[Slot<'_>]) -> Bound<'t> {
        self.file.match_slots(call, slots, || self.is_swapped(call, slots))
    }

    pub fn fields<'t>(&self, call: &CallSite<'t>, word: &'static Word) -> Fields<'t> {
        Fields { word, bound: self.bind(call, &Slot::of_word(word)) }
    }

    /// Whether a call's values fit these slots, so that a guess at its name is worth going on with.
    pub fn fits(&self, call: &CallSite<'_>, slots: &[Slot<'_>]) -> bool {
        self.file.passes(|| _ = self.bind(call, slots))
    }

    /// Whether a number stands for a node, or two values would each do only in the other's place.
    fn is_swapped(&self, call: &CallSite<'_>, slots: &[Slot<'_>]) -> bool {
        if slots.len() < 2 {
            return false;
        }
        let pairs = slots.iter().zip(&call.given).map(|(&slot, &(_, term))| (slot, term));
        let misfits: Vec<_> = pairs.filter(|&(slot, term)| !self.looks_right(slot, term)).collect();
        misfits.iter().any(|&(slot, term)| {
            let trades = |&(other_slot, other)| self.looks_right(slot, other) && self.looks_right(other_slot, term);
            slot.takes_node() && term.is_number() || misfits.iter().any(trades)
        })
    }

    /// Judges by the form of a value and its first name alone.
    fn looks_right(&self, slot: Slot<'_>, term: Term<'_>) -> bool {
        let head = term.ron().and_then(CallSite::named).map(|call| call.name).or(term.name()).map(|name| name.text);
        let declared = |wanted| head.and_then(|name| self.peek(name, wanted));
        let is_text = match term {
            Term::Ron(value) => matches!(value.kind, ValueKind::Text(_)),
            Term::Inner(inner) => matches!(inner.kind, ExpressionKind::Text(_)),
        };
        match slot {
            Slot::Field(Field { kind: Kind::Nodes | Kind::Options | Kind::Hooks, .. }) => {
                term.ron().is_some_and(|value| matches!(value.kind, ValueKind::List(_)))
            }
            Slot::Field(Field { kind: Kind::Label | Kind::Token, .. }) => is_text || term.name().is_some(),
            Slot::Field(Field { kind: Kind::Variable, .. }) => declared(Wanted::List).is_none(),
            Slot::Field(Field { kind: Kind::List, .. }) => is_text || declared(Wanted::List).is_some(),
            _ if slot.takes_node() => head.and_then(NodeKind::find).is_some() || declared(Wanted::Node).is_some(),
            _ if slot.ty() == Some(&Type::Text) => {
                is_text || declared(Wanted::Value).is_some_and(|symbol| symbol.ty() == Some(Type::Text))
            }
            _ if slot.takes_number() => match head {
                Some(name) => Builtin::find(name).is_some() || declared(Wanted::Value).is_some(),
                None => is_text || term.is_number(),
            },
            _ => true,
        }
    }
}
