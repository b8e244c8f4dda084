//! An agent's variables under a registry, and how a key finds its own.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Typed;
use crate::Variable;
use crate::format::{EntryKind, Interface, Raw};
use crate::memory::VariableId;

/// An agent's variables, by the keys that [`Builder::variable`](super::Builder::variable) gave.
///
/// A key of another registry names the variable of the same name and type. If there is none, it reads as zero and
/// writes nothing.
#[derive(Clone, Copy, Debug)]
pub struct Blackboard<B>(pub(super) B, pub(super) &'static Keys);

impl<B: AsRef<[u8]>> Blackboard<B> {
    /// A variable's value.
    #[inline]
    pub fn get<T: Typed>(&self, variable: Variable<T>) -> T {
        self.1.offset(variable).map_or(T::from_raw(Raw::ZERO), |offset| T::load(self.0.as_ref(), offset))
    }
}

impl<B: AsMut<[u8]>> Blackboard<B> {
    /// Gives a variable a value.
    #[inline]
    pub fn set<T: Typed>(&mut self, variable: Variable<T>, value: T) {
        if let Some(offset) = self.1.offset(variable) {
            value.store(self.0.as_mut(), offset);
        }
    }
}

/// The id and the offset of each variable of a registry, in order.
#[derive(Debug, PartialEq)]
pub(super) struct Keys {
    ids: Vec<VariableId>,
    offsets: Vec<usize>,
}

impl Keys {
    pub const NONE: &Keys = &Keys { ids: Vec::new(), offsets: Vec::new() };

    /// They are never freed, since a [`Blackboard`] has no lifetime to borrow them for. With `std`, equal ones are shared.
    pub fn of(schema: Interface<'_>) -> &'static Keys {
        let offsets = schema.of_kind(EntryKind::Variable).map(|variable| variable.link()).collect();
        let keys = Keys { ids: VariableId::all(schema).collect(), offsets };
        #[cfg(feature = "std")]
        {
            static ALL: std::sync::Mutex<Vec<&Keys>> = std::sync::Mutex::new(Vec::new());
            let mut all = ALL.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            all.iter()
                .copied()
                .find(|known| **known == keys)
                .unwrap_or_else(|| *all.push_mut(Box::leak(Box::new(keys))))
        }
        #[cfg(not(feature = "std"))]
        Box::leak(Box::new(keys))
    }

    #[inline]
    fn offset<T: Typed>(&self, variable: Variable<T>) -> Option<usize> {
        self.offsets.get(variable.position_among(&self.ids)?).copied()
    }
}
