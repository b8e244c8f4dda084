//! A variable of the blackboard, known by its type and its place.

use core::fmt;
use core::marker::PhantomData;

use crate::format::Data;

/// Names a blackboard variable of type `T` without a lookup. It belongs to one schema, and fits all its behaviours.
///
/// Generated code has one for each variable in its module `variables`, and a registry gives one for each it is told of.
/// Under another schema it reads or writes some other variable's bytes, or none.
pub struct Variable<T> {
    position: u32,
    offset: u32,
    ty: PhantomData<fn() -> T>,
}

/// The variable at this position in the schema, which lies `offset` bytes into the blackboard.
pub const fn variable<T>(position: u32, offset: u32) -> Variable<T> {
    Variable { position, offset, ty: PhantomData }
}

#[doc(hidden)]
impl<T: Data> Variable<T> {
    #[inline(always)]
    pub const fn position(self) -> usize {
        self.position as usize
    }

    #[inline(always)]
    pub const fn offset(self) -> usize {
        self.offset as usize
    }

    #[inline(always)]
    pub fn load(self, blackboard: &[u8]) -> T {
        T::load(blackboard, self.offset())
    }

    #[inline(always)]
    pub fn store(self, blackboard: &mut [u8], value: T) {
        value.store(blackboard, self.offset());
    }
}

impl<T> Clone for Variable<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Variable<T> {}

impl<T> fmt::Debug for Variable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Variable").field(&self.position).finish()
    }
}
