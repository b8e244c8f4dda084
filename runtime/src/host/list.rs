//! The buffer that the game fills when it is asked for a list.

use core::fmt;
use core::marker::PhantomData;

use crate::format::{Data, Raw};
use crate::limits;

/// Where a query that returns a `List` puts its items. It lies on the stack, and is empty when the game gets it.
///
/// It holds [`CAPACITY`](List::CAPACITY) items. Any more are left out, and the tick reports
/// [`Fault::TooManyItems`](crate::Fault::TooManyItems).
pub struct List<'a, T> {
    buffer: &'a mut ListBuffer,
    item: PhantomData<fn(T)>,
}

impl<T: Data> List<'_, T> {
    /// The most items that a list can have.
    pub const CAPACITY: usize = limits::LIST_ITEMS;

    /// Adds an item at the end.
    #[inline]
    pub fn push(&mut self, item: T) {
        self.buffer.push(item.to_raw());
    }

    /// Whether one more item would be too many.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.buffer.items().len() == Self::CAPACITY
    }
}

/// Stops at the first item that is too many, so an endless iterator does no harm.
impl<T: Data> Extend<T> for List<'_, T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let room = Self::CAPACITY - self.buffer.items().len();
        items.into_iter().take(room + 1).for_each(|item| self.push(item));
    }
}

impl<T: Data + fmt::Debug> fmt::Debug for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.buffer.items().iter().map(|&raw| T::from_raw(raw))).finish()
    }
}

/// A [`List`] of whatever type.
pub struct ListBuffer {
    items: [Raw; limits::LIST_ITEMS],
    length: usize,
    has_overflowed: bool,
}

impl ListBuffer {
    /// An empty one.
    #[inline]
    pub const fn empty() -> ListBuffer {
        ListBuffer { items: [Raw::ZERO; _], length: 0, has_overflowed: false }
    }

    /// Lends it to the game.
    #[inline(always)]
    pub fn typed<T>(&mut self) -> List<'_, T> {
        List { buffer: self, item: PhantomData }
    }

    /// Adds an item, or notes that there was no room for it.
    #[inline]
    pub fn push(&mut self, item: Raw) {
        match self.items.get_mut(self.length) {
            Some(place) => (*place, self.length) = (item, self.length + 1),
            None => self.has_overflowed = true,
        }
    }

    /// Those that there was room for.
    #[inline]
    pub fn items(&self) -> &[Raw] {
        self.items.get(..self.length).unwrap_or_default()
    }

    pub(crate) fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }
}
