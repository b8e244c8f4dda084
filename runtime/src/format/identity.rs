//! The parts of a node's [`Identity`](super::Identity) hashes that the runtime works out too. Saves hold the results.

use super::{NodeKind, TypeKind, hash, hash_on};
use crate::Type;

/// Continues a hash over one word. No text holds the byte that ends it.
pub fn hash_word(hash: u64, word: &str) -> u64 {
    hash_on(hash_on(hash, word.as_bytes()), &[0xff])
}

/// A hash as a row holds it.
pub fn short_hash(hash: u64) -> u32 {
    (hash ^ hash >> 32) as u32
}

/// The shape of a call of a lasting action. One whose memory has other fields is another action.
pub fn action_shape<'a>(name: &'a str, memory: impl Iterator<Item = (&'a str, Type<'a>)>) -> u64 {
    let type_name = |ty| if let Type::Enum(name) = ty { name } else { TypeKind::of(ty).wire_name() };
    let fields = memory.flat_map(|(field, ty)| [field, type_name(ty)]);
    [NodeKind::Action.wire_name(), name].into_iter().chain(fields).fold(hash(&[]), hash_word)
}
