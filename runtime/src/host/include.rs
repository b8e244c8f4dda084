//! Lets a game treat agents of several schemas as agents of one that they all include.

use crate::format::Data;
use crate::{Bindings, Variable};

/// A schema that is `Base`, or includes it at any depth. Modules that were generated together implement it.
///
/// `Base`'s events and phases convert with `into()`, and `Agent::shared` gives its variables.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not known to include `{Base}`",
    note = "its schema must `include` the other, and both modules must come from one `Build::modules`"
)]
pub trait Includes<Base: Bindings>: Bindings<Event: From<Base::Event>, Phase: From<Base::Phase>> {
    /// Where each of `Base`'s variables lies in this schema's blackboard.
    #[doc(hidden)]
    const OFFSETS: &'static [u32];
}

/// An agent's bytes `B`, as the blackboard of an included schema sees them.
#[derive(Clone, Copy, Debug)]
pub struct Included<B> {
    pub(crate) bytes: B,
    pub(crate) offsets: &'static [u32],
}

impl<B> Included<B> {
    #[inline(always)]
    fn offset<T: Data>(&self, variable: Variable<T>) -> usize {
        self.offsets[variable.position()] as usize
    }
}

/// What a generated blackboard reads from.
pub trait Load {
    /// The value of one of that blackboard's variables.
    fn load<T: Data>(&self, variable: Variable<T>) -> T;
}

/// What a generated blackboard writes to.
pub trait Store {
    /// Gives one of that blackboard's variables a value.
    fn store<T: Data>(&mut self, variable: Variable<T>, value: T);
}

impl<B: AsRef<[u8]>> Load for B {
    #[inline(always)]
    fn load<T: Data>(&self, variable: Variable<T>) -> T {
        variable.load(self.as_ref())
    }
}

impl<B: AsMut<[u8]>> Store for B {
    #[inline(always)]
    fn store<T: Data>(&mut self, variable: Variable<T>, value: T) {
        variable.store(self.as_mut(), value);
    }
}

impl<B: AsRef<[u8]>> Load for Included<B> {
    #[inline(always)]
    fn load<T: Data>(&self, variable: Variable<T>) -> T {
        T::load(self.bytes.as_ref(), self.offset(variable))
    }
}

impl<B: AsMut<[u8]>> Store for Included<B> {
    #[inline(always)]
    fn store<T: Data>(&mut self, variable: Variable<T>, value: T) {
        let offset = self.offset(variable);
        value.store(self.bytes.as_mut(), offset);
    }
}
