//! The binary formats, shared with the compiler. Not for games: nothing here is stable but the bytes.
//!
//! A blob, a game's schema and a save are each a [`Container`] of sections, and most sections are a [`Table`] of
//! rows. Reading is total: what lies out of bounds reads as zero, so no bytes can cause a panic.

#![allow(missing_docs)]

#[macro_use]
mod field;
mod change;
mod container;
mod id;
mod identity;
#[macro_use]
mod instruction;
mod interface;
mod node_kind;
mod operator;
mod raw;
mod rows;
#[macro_use]
mod section;
mod table;
#[cfg(feature = "alloc")]
mod writer;

pub use change::*;
pub use container::*;
pub use field::*;
pub use id::*;
pub use identity::*;
pub use instruction::*;
pub use interface::*;
pub use node_kind::*;
pub use operator::*;
pub use raw::*;
pub use rows::*;
pub use section::*;
pub use table::*;
#[cfg(feature = "alloc")]
pub use writer::*;

pub use crate::time::Nanos;

/// 64-bit FNV-1a, which changes whenever a single byte does.
pub const fn hash(bytes: &[u8]) -> u64 {
    hash_on(0xcbf2_9ce4_8422_2325, bytes)
}

/// Continues a [`hash`] over more bytes.
pub const fn hash_on(mut hash: u64, mut bytes: &[u8]) -> u64 {
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
        bytes = rest;
    }
    hash
}
