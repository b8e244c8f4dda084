//! The blackboards of a chunk, with each variable in an array of its own type.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::SIZE;
use crate::format::{Data, EntryKind, Interface, Raw, TypeKind, Width};
use crate::memory::Signature;
use crate::{Handle, Variable, Vec2, Vec3};

/// A type whose variables a [`Chunk`](super::Chunk) lends as a slice. Enums are set one by one, or filled.
pub trait Columnar: Data {
    #[doc(hidden)]
    fn of(column: &Column) -> Option<&[Self; SIZE]>;

    #[doc(hidden)]
    fn of_mut(column: &mut Column) -> Option<&mut [Self; SIZE]>;
}

macro_rules! columns {
    ($($variant:ident($type:ty) for $kinds:pat,)*) => {
        /// One variable of every agent in a chunk.
        #[derive(Clone)]
        pub enum Column {
            $($variant(Box<[$type; SIZE]>),)*
        }

        impl Column {
            fn new(kind: TypeKind) -> Column {
                match kind {
                    $($kinds => Column::$variant(Box::new([Default::default(); SIZE])),)*
                }
            }

            #[inline(always)]
            pub(crate) fn get(&self, index: usize) -> Raw {
                match self {
                    $(Column::$variant(values) => values[index % SIZE].to_raw(),)*
                }
            }

            #[inline(always)]
            pub(super) fn set(&mut self, index: usize, value: Raw) {
                match self {
                    $(Column::$variant(values) => values[index % SIZE] = Data::from_raw(value),)*
                }
            }

            pub(super) fn fill<T: Data>(&mut self, given: &[T]) {
                match self {
                    $(Column::$variant(values) => {
                        values.iter_mut().zip(given).for_each(|(value, given)| *value = Data::from_raw(given.to_raw()));
                    })*
                }
            }
        }

        $(impl Columnar for $type {
            #[inline(always)]
            fn of(column: &Column) -> Option<&[Self; SIZE]> {
                if let Column::$variant(values) = column { Some(values) } else { None }
            }

            #[inline(always)]
            fn of_mut(column: &mut Column) -> Option<&mut [Self; SIZE]> {
                if let Column::$variant(values) = column { Some(values) } else { None }
            }
        })*
    };
}

columns! {
    Bool(bool) for TypeKind::Bool | TypeKind::Nothing | TypeKind::Text,
    Int(i32) for TypeKind::Int | TypeKind::Enum,
    Float(f32) for TypeKind::Float,
    Vec2(Vec2) for TypeKind::Vec2,
    Vec3(Vec3) for TypeKind::Vec3,
    Handle(Handle) for TypeKind::Handle,
}

#[derive(Clone)]
pub(crate) struct Columns {
    /// In the schema's order.
    all: Vec<Column>,
    ids: Vec<Signature>,
    /// Where each lies in the blackboard of an agent that is alone.
    places: Vec<(usize, Width)>,
    /// For each offset in that blackboard, the position of its column.
    positions: Vec<u16>,
}

impl Columns {
    pub fn new(schema: Interface<'_>) -> Columns {
        let variables = || schema.of_kind(EntryKind::Variable);
        let mut positions = vec![u16::MAX; schema.blackboard().len()];
        for (position, variable) in (0..u16::MAX).zip(variables()) {
            positions.get_mut(variable.link()).into_iter().for_each(|known| *known = position);
        }
        Columns {
            all: variables().map(|variable| Column::new(variable.entry.ty.kind)).collect(),
            ids: Signature::of_variables(schema).collect(),
            places: variables().map(|variable| (variable.link(), variable.width())).collect(),
            positions,
        }
    }

    #[inline]
    pub fn of<T: Data>(&self, variable: Variable<T>) -> Option<&Column> {
        self.all.get(variable.position_among(&self.ids)?)
    }

    #[inline]
    pub fn of_mut<T: Data>(&mut self, variable: Variable<T>) -> Option<&mut Column> {
        self.all.get_mut(variable.position_among(&self.ids)?)
    }

    #[inline(always)]
    pub fn at(&self, offset: usize) -> Option<&Column> {
        self.all.get(usize::from(*self.positions.get(offset)?))
    }

    #[inline(always)]
    pub fn at_mut(&mut self, offset: usize) -> Option<&mut Column> {
        self.all.get_mut(usize::from(*self.positions.get(offset)?))
    }

    pub fn copy_out(&self, index: usize, blackboard: &mut [u8]) {
        for (column, &(offset, width)) in self.all.iter().zip(&self.places) {
            column.get(index).store(blackboard, offset, width);
        }
    }

    pub fn copy_in(&mut self, index: usize, blackboard: &[u8]) {
        for (column, &(offset, width)) in self.all.iter_mut().zip(&self.places) {
            column.set(index, Raw::load(blackboard, offset, width));
        }
    }
}
