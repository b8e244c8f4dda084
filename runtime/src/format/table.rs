//! Sections read as rows, as trees of rows, and as strings.

use core::cmp::Ordering;
use core::iter::successors;
use core::marker::PhantomData;

use super::{Field, IdRange, Name, Node, NodeId, State, StateId};

/// Rows of one type, one after another.
#[derive(Clone, Copy)]
pub struct Table<'a, R> {
    bytes: &'a [u8],
    row: PhantomData<R>,
}

impl<'a, R: Field> Table<'a, R> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8]) -> Self {
        Table { bytes, row: PhantomData }
    }

    pub fn len(self) -> usize {
        self.bytes.len() / R::SIZE
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.bytes.is_empty()
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<R> {
        let start = index.checked_mul(R::SIZE)?;
        self.bytes.get(start..start.checked_add(R::SIZE)?).map(R::read)
    }

    /// A binary search. `order` says how a row compares with the one that is wanted.
    pub fn find_sorted(self, order: impl Fn(&R) -> Ordering) -> Option<R> {
        let mut range = 0..self.len();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            let row = self.get(middle)?;
            match order(&row) {
                Ordering::Less => range.start = middle + 1,
                Ordering::Greater => range.end = middle,
                Ordering::Equal => return Some(row),
            }
        }
        None
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = R> + ExactSizeIterator + Clone + use<'a, R> {
        self.bytes.chunks_exact(R::SIZE).map(R::read)
    }
}

/// A row of a tree that is numbered in pre-order from 1, so that a subtree is a run of numbers.
pub trait Nested: Field {
    type Id: Copy + Ord;

    fn id(number: u16) -> Self::Id;
    fn number(id: Self::Id) -> u16;
    fn parent(&self) -> Self::Id;
    fn end(&self) -> u16;
}

macro_rules! nested {
    ($($row:ident $id:ident),*) => {$(
        impl Nested for $row {
            type Id = $id;

            #[inline(always)]
            fn id(number: u16) -> $id {
                $id(number)
            }

            #[inline(always)]
            fn number(id: $id) -> u16 {
                id.0
            }

            #[inline(always)]
            fn parent(&self) -> $id {
                self.parent
            }

            #[inline(always)]
            fn end(&self) -> u16 {
                self.end
            }
        }
    )*};
}

nested!(Node NodeId, State StateId);

/// These walks end only on a table that the verifier has seen.
impl<'a, R: Nested> Table<'a, R> {
    #[inline(always)]
    pub fn row(self, id: R::Id) -> Option<R> {
        self.get(usize::from(R::number(id)).checked_sub(1)?)
    }

    pub fn ids(self) -> impl DoubleEndedIterator<Item = R::Id> + use<R> {
        (1..=self.len() as u16).map(R::id)
    }

    #[inline]
    pub fn parent(self, id: R::Id) -> R::Id {
        self.row(id).map_or(R::id(0), |row| row.parent())
    }

    /// The row itself and everything inside it.
    #[inline]
    pub fn subtree(self, id: R::Id) -> IdRange {
        IdRange::between(R::number(id), self.row(id).map_or(0, |row| row.end()))
    }

    /// Whether `inner` is inside `outer`. Nothing is inside itself.
    #[inline]
    pub fn is_inside(self, inner: R::Id, outer: R::Id) -> bool {
        inner != outer && self.subtree(outer).contains(R::number(inner))
    }

    /// The row, its parent, and so on up.
    #[inline]
    pub fn lineage(self, id: R::Id) -> impl Iterator<Item = R::Id> + use<'a, R> {
        successors(Some(id), move |&id| Some(self.parent(id))).take_while(|&id| R::number(id) != 0)
    }

    /// The child of `parent` that is or holds `descendant`.
    #[inline]
    pub fn child_towards(self, parent: R::Id, descendant: R::Id) -> Option<R::Id> {
        self.lineage(descendant).take_while(|&id| id > parent).find(|&id| self.parent(id) == parent)
    }

    pub fn children(self, parent: R::Id) -> impl Iterator<Item = R::Id> + use<'a, R> {
        let first = R::id(R::number(parent).wrapping_add(1));
        successors(Some(first), move |&child| self.row(child).map(|row| R::id(row.end())))
            .take_while(move |&child| self.is_inside(child, parent))
    }

    pub fn children_reversed(self, parent: R::Id) -> impl Iterator<Item = R::Id> + use<'a, R> {
        let before = move |end: u16| self.child_towards(parent, R::id(end.saturating_sub(1)));
        successors(self.row(parent).and_then(|row| before(row.end())), move |&child| before(R::number(child)))
    }
}

/// UTF-8 strings, each after its length in LEB128.
#[derive(Clone, Copy)]
pub struct Strings<'a>(pub &'a [u8]);

impl<'a> Strings<'a> {
    pub fn get(self, name: Name) -> &'a str {
        self.try_get(name).unwrap_or_default()
    }

    pub fn try_get(self, name: Name) -> Option<&'a str> {
        let mut bytes = self.0.get(name.0 as usize..)?.iter();
        let mut length = 0;
        for shift in [0, 7, 14, 21] {
            let byte = *bytes.next()?;
            length |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return str::from_utf8(bytes.as_slice().get(..length)?).ok();
            }
        }
        None
    }
}
