//! An agent's variables under a registry, and how a key finds its own.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Typed;
use crate::Variable;
use crate::format::{EntryKind, Interface, Raw};
use crate::memory::Signature;

/// An agent's variables, by the keys that [`Builder::variable`](super::Builder::variable) gave.
///
/// A key of another registry names the variable of the same name and type. If there is none, it reads as zero and
/// writes nothing.
#[derive(Clone, Debug)]
pub struct Blackboard<B>(pub(super) B, pub(super) Option<Arc<Keys>>);

impl<B> Blackboard<B> {
    #[inline]
    fn offset<T: Typed>(&self, variable: Variable<T>) -> Option<usize> {
        let Keys { variables, offsets, .. } = self.1.as_deref()?;
        offsets.get(variable.position_among(variables)?).copied()
    }
}

impl<B: AsRef<[u8]>> Blackboard<B> {
    /// A variable's value.
    #[inline]
    pub fn get<T: Typed>(&self, variable: Variable<T>) -> T {
        self.offset(variable).map_or(T::from_raw(Raw::ZERO), |offset| T::load(self.0.as_ref(), offset))
    }
}

impl<B: AsMut<[u8]>> Blackboard<B> {
    /// Gives a variable a value.
    #[inline]
    pub fn set<T: Typed>(&mut self, variable: Variable<T>, value: T) {
        if let Some(offset) = self.offset(variable) {
            value.store(self.0.as_mut(), offset);
        }
    }
}

/// What the keys of a registry stand for, each in the order in which it was registered.
#[derive(Debug)]
pub(super) struct Keys {
    variables: Vec<Signature>,
    /// Of the variables.
    offsets: Vec<usize>,
    pub events: Vec<Signature>,
    pub phases: Vec<Signature>,
}

impl Keys {
    pub fn new(schema: Interface<'_>, events: Vec<Signature>, phases: Vec<Signature>) -> Arc<Keys> {
        let offsets = schema.of_kind(EntryKind::Variable).map(|variable| variable.link()).collect();
        Arc::new(Keys { variables: Signature::of_variables(schema).collect(), offsets, events, phases })
    }
}
