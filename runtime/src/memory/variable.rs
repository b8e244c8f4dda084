//! A variable of the blackboard, known by its type and its place.

use core::fmt;
use core::marker::PhantomData;

use crate::Type;
use crate::format::{Data, EntryKind, Interface, TypeKind, hash, hash_on};

/// Names a blackboard variable of type `T`, in every schema that has one of that name and type.
///
/// Generated code has one for each variable in its module `variables`, and a registry gives one for each it is told of.
/// So the key of an included schema fits the agents of all that include it. In its own schema it needs no search.
pub struct Variable<T> {
    position: u32,
    offset: u32,
    id: Option<Signature>,
    ty: PhantomData<fn() -> T>,
}

/// The variable at this position in the schema, which lies `offset` bytes into the blackboard.
pub const fn variable<T>(position: u32, offset: u32) -> Variable<T> {
    Variable { position, offset, id: None, ty: PhantomData }
}

/// A hash of the name and the type of a variable, an event or a phase, by which one schema's key fits another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature(pub u64);

impl Signature {
    pub(crate) fn new<'a>(name: &str, kind: TypeKind, variants: impl IntoIterator<Item = &'a str>) -> Signature {
        let words = [kind.name()].into_iter().chain(variants);
        Signature(words.fold(hash(name.as_bytes()), |id, word| hash_on(hash_on(id, b" "), word.as_bytes())))
    }

    /// Its position in a list. That is `usual` in its own schema, which then needs no search.
    #[inline]
    pub(crate) fn position_among(self, list: &[Signature], usual: usize) -> Option<usize> {
        if list.get(usual) == Some(&self) { Some(usual) } else { list.iter().position(|&other| other == self) }
    }

    /// Those of a schema's blackboard, in order.
    pub fn of_variables(schema: Interface<'_>) -> impl Iterator<Item = Signature> {
        schema.of_kind(EntryKind::Variable).map(move |variable| {
            let enumeration =
                if let Some(Type::Enum(name)) = variable.ty() { schema.find(EntryKind::Enum, name) } else { None };
            let variants = enumeration.iter().flat_map(|it| it.members()).map(|variant| variant.name());
            Signature::new(variable.name(), variable.entry.ty.kind, variants)
        })
    }
}

#[doc(hidden)]
impl<T: Data> Variable<T> {
    pub const fn with_id(self, id: u64) -> Self {
        Variable { id: Some(Signature(id)), ..self }
    }

    /// Its position in the schema whose variables have these ids. A key without an id is taken at its word.
    #[inline]
    pub fn position_among(self, ids: &[Signature]) -> Option<usize> {
        self.id.map_or(Some(self.position()), |id| id.position_among(ids, self.position()))
    }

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
