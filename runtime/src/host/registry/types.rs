//! The Rust types that stand for a schema's values, memory, events and phases.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use crate::format::{Data, EntryKind, EventId, PhaseId, Raw, TypeKind, Width, hash, hash_on};
use crate::host::{self, ActionMemory};
use crate::memory::Signature;
use crate::{Handle, Type, Vec2, Vec3};

/// The most fields of an event. They stand inside the [`Event`], so that making one does not allocate.
const EVENT_FIELDS: usize = 8;

/// One entry of the schema in the making.
pub struct Declaration<'a> {
    pub(super) kind: EntryKind,
    pub(super) name: &'a str,
    pub(super) ty: Option<Type<'static>>,
    /// Those of `ty`, if it is an enum.
    pub(super) variants: Vec<&'static str>,
    pub(super) default: Raw,
}

impl<'a> Declaration<'a> {
    /// That of an event with these fields, or of a phase with none.
    pub(super) fn signature(name: &str, fields: &[Declaration<'_>]) -> Signature {
        Signature(fields.iter().fold(hash(name.as_bytes()), |so_far, field| {
            let kind = field.ty.map_or(TypeKind::Nothing, TypeKind::of);
            hash_on(so_far, &Signature::new(field.name, kind, field.variants.iter().copied()).0.to_le_bytes())
        }))
    }

    pub(super) fn plain(kind: EntryKind, name: &'a str) -> Self {
        Declaration { kind, name, ty: None, variants: Vec::new(), default: Raw::ZERO }
    }

    pub(super) fn of<T: Typed>(kind: EntryKind, name: &'a str) -> Self {
        Declaration { ty: Some(T::TYPE), variants: T::variants(), ..Declaration::plain(kind, name) }
    }

    pub(super) fn typed<T: Typed>(kind: EntryKind, name: &'a str, default: T) -> Self {
        Declaration { default: default.to_raw(), ..Declaration::of::<T>(kind, name) }
    }
}

/// A type that a variable can have: `bool`, `i32`, `f32`, [`Vec2`], [`Vec3`], [`Handle`] or an [`Enum`].
///
/// Implement [`Enum`], never this.
pub trait Typed: Data + 'static {
    #[doc(hidden)]
    const TYPE: Type<'static>;

    #[doc(hidden)]
    fn variants() -> Vec<&'static str> {
        Vec::new()
    }
}

macro_rules! typed {
    ($($rust:ty: $ty:ident),*) => {$(
        impl Typed for $rust {
            const TYPE: Type<'static> = Type::$ty;
        }
    )*};
}

typed!(bool: Bool, i32: Int, f32: Float, Vec2: Vec2, Vec3: Vec3, Handle: Handle);

/// An enum of the game's that stands for one of the schema's.
///
/// ```
/// #[derive(Clone, Copy, PartialEq)]
/// enum Stance {
///     Stand,
///     Crouch,
/// }
///
/// impl aicc_runtime::registry::Enum for Stance {
///     const NAME: &str = "Stance";
///     const VARIANTS: &[(&str, Self)] = &[("Stand", Stance::Stand), ("Crouch", Stance::Crouch)];
/// }
/// ```
pub trait Enum: Copy + PartialEq + 'static {
    /// Its name in the schema.
    const NAME: &'static str;
    /// Each variant with its name, in any order. One that is left out counts as the first.
    const VARIANTS: &'static [(&'static str, Self)];
}

impl<E: Enum> Data for E {
    const WIDTH: Width = Width::Word;

    #[inline]
    fn from_raw(Raw([position, ..]): Raw) -> E {
        let first = const { E::VARIANTS.first().expect("an enum needs at least one variant") };
        E::VARIANTS.get(position as usize).unwrap_or(first).1
    }

    #[inline]
    fn to_raw(self) -> Raw {
        Raw::word(E::VARIANTS.iter().position(|(_, variant)| *variant == self).unwrap_or(0) as u32)
    }
}

impl<E: Enum> Typed for E {
    const TYPE: Type<'static> = Type::Enum(E::NAME);

    fn variants() -> Vec<&'static str> {
        E::VARIANTS.iter().map(|(name, _)| *name).collect()
    }
}

/// What a lasting action keeps in the agent. It starts as its [`Default`].
///
/// ```
/// use aicc_runtime::registry::{Fields, Memory};
///
/// #[derive(Clone, Default)]
/// struct Chase {
///     repath_in: f32,
/// }
///
/// impl Memory for Chase {
///     fn fields(&mut self, fields: &mut Fields) {
///         fields.add("repath_in", &mut self.repath_in);
///     }
/// }
/// ```
pub trait Memory: Clone + Default + 'static {
    /// Adds each field, in the schema's order.
    fn fields(&mut self, fields: &mut Fields<'_>);
}

impl Memory for () {
    fn fields(&mut self, _: &mut Fields<'_>) {}
}

/// Visits the fields of a [`Memory`], to declare, read or write them.
pub struct Fields<'a> {
    job: Job<'a>,
    offset: usize,
}

enum Job<'a> {
    Declare(&'a mut Vec<Declaration<'static>>),
    Load(&'a [u8]),
    Store(&'a mut [u8]),
}

impl Fields<'_> {
    /// The next field.
    #[inline]
    pub fn add<T: Typed>(&mut self, name: &'static str, field: &mut T) {
        match &mut self.job {
            Job::Declare(fields) => fields.push(Declaration::typed(EntryKind::Memory, name, *field)),
            Job::Load(bytes) => *field = T::load(bytes, self.offset),
            Job::Store(bytes) => field.store(bytes, self.offset),
        }
        self.offset += T::WIDTH.bytes();
    }
}

impl fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fields").finish_non_exhaustive()
    }
}

#[inline]
fn visit<M: Memory>(mut memory: M, job: Job<'_>) -> M {
    memory.fields(&mut Fields { job, offset: 0 });
    memory
}

pub(super) fn memory_fields<M: Memory>() -> Vec<Declaration<'static>> {
    let mut fields = Vec::new();
    visit(M::default(), Job::Declare(&mut fields));
    fields
}

/// A [`Memory`], as the interpreter takes it.
#[derive(Default)]
pub(super) struct Remembered<M>(pub M);

impl<M: Memory> ActionMemory for Remembered<M> {
    #[inline]
    fn load(bytes: &[u8]) -> Self {
        Remembered(visit(M::default(), Job::Load(bytes)))
    }

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        visit(self.0.clone(), Job::Store(bytes));
    }
}

/// An event with its data, to send to a tick.
///
/// To an agent of another registry it is the event with the same name and fields. If there is none, nothing takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    id: EventId,
    signature: Signature,
    fields: [Raw; EVENT_FIELDS],
}

impl Event {
    pub(super) fn plain(id: EventId, signature: Signature) -> Event {
        Event { id, signature, fields: [Raw::ZERO; _] }
    }
}

impl host::Event for Event {
    #[inline]
    fn id(&self) -> EventId {
        self.id
    }

    #[inline]
    fn id_among(&self, events: &[Signature]) -> Option<EventId> {
        self.signature.position_among(events, self.id.0.into()).map(|position| EventId(position as u16))
    }

    #[inline]
    fn field(&self, index: usize) -> Raw {
        self.fields.get(index).copied().unwrap_or_default()
    }
}

/// A registered event that carries data of type `T`.
#[derive(Clone, Copy, Debug)]
pub struct EventWith<T> {
    pub(super) id: EventId,
    pub(super) signature: Signature,
    pub(super) data: PhantomData<fn(T)>,
}

impl<T: Payload> EventWith<T> {
    /// The event with this data.
    pub fn with(self, data: T) -> Event {
        let mut event = Event::plain(self.id, self.signature);
        event.fields.iter_mut().zip(data.values()).for_each(|(field, value)| *field = value);
        event
    }
}

/// An event's data: one [`Typed`] value, or a tuple of up to eight. It is not for games to implement.
pub trait Payload: Copy {
    /// An array with a name for each value.
    type Names<'a>;

    #[doc(hidden)]
    fn fields(names: Self::Names<'_>) -> Vec<Declaration<'_>>;

    #[doc(hidden)]
    fn values(self) -> impl IntoIterator<Item = Raw>;
}

impl<T: Typed> Payload for T {
    type Names<'a> = [&'a str; 1];

    fn fields([name]: Self::Names<'_>) -> Vec<Declaration<'_>> {
        [Declaration::of::<T>(EntryKind::Parameter, name)].into()
    }

    fn values(self) -> impl IntoIterator<Item = Raw> {
        [self.to_raw()]
    }
}

macro_rules! payloads {
    ($($count:literal: $($T:ident $index:tt)*;)*) => {$(
        impl<$($T: Typed),*> Payload for ($($T),*) {
            type Names<'a> = [&'a str; $count];

            fn fields(names: Self::Names<'_>) -> Vec<Declaration<'_>> {
                [$(Declaration::of::<$T>(EntryKind::Parameter, names[$index])),*].into()
            }

            fn values(self) -> impl IntoIterator<Item = Raw> {
                [$(self.$index.to_raw()),*]
            }
        }
    )*};
}

payloads! {
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
    7: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
}

/// A registered phase. To an agent of another registry it is the phase of the same name, if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phase(pub(super) PhaseId, pub(super) Signature);

impl From<Phase> for PhaseId {
    fn from(phase: Phase) -> PhaseId {
        phase.0
    }
}
