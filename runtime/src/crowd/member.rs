//! What names an agent of a crowd.

use core::sync::atomic::{AtomicU32, Ordering};

use crate::format::Field;

/// One agent of a [`Crowd`](super::Crowd). It names nobody in another crowd, nor once that agent is removed.
///
/// It names the same agent in a crowd that is restored from a save. To store one, use [`to_bytes`](Member::to_bytes)
/// or the `serde` feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member {
    pub(super) index: u32,
    pub(super) generation: u32,
    pub(super) crowd: CrowdTag,
}

impl Member {
    /// Its place in the columns and among the hosts. That never changes, and goes to a new agent once it is removed.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// A form for the game's own save file, which is the same on every platform.
    pub fn to_bytes(self) -> [u8; 12] {
        let mut bytes = [0; 12];
        self.words().into_iter().zip(bytes.chunks_exact_mut(4)).for_each(|(word, bytes)| word.write(bytes));
        bytes
    }

    /// The member that [`to_bytes`](Member::to_bytes) gave these for. Any bytes are safe to use.
    pub fn from_bytes(bytes: [u8; 12]) -> Member {
        Member::from_words([0, 4, 8].map(|offset| u32::read_at(&bytes, offset)))
    }

    fn words(self) -> [u32; 3] {
        [self.index, self.generation, self.crowd.0]
    }

    fn from_words([index, generation, crowd]: [u32; 3]) -> Member {
        Member { index, generation, crowd: CrowdTag(crowd) }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Member {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.words().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Member {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Member, D::Error> {
        serde::Deserialize::deserialize(deserializer).map(Member::from_words)
    }
}

/// Tells crowds apart, even two that were filled alike. Nothing that an agent does depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CrowdId(pub u32);

/// What a crowd's members bear: its id, or for a restored crowd the tag of the one that was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CrowdTag(pub u32);

static NEXT_ID: AtomicU32 = AtomicU32::new(0);

impl CrowdId {
    /// Crowds are numbered in the order in which they are made.
    pub fn next() -> CrowdId {
        CrowdId(NEXT_ID.fetch_add(1, Ordering::Relaxed))
    }
}

impl CrowdTag {
    /// Takes over a tag that may come from an earlier run of the game, so that no crowd which is made later gets it.
    pub fn adopt(saved: u32) -> CrowdTag {
        // Only a forged tag is so high, and it must not make the ids wrap around.
        if saved < u32::MAX / 2 {
            NEXT_ID.fetch_max(saved + 1, Ordering::Relaxed);
        }
        CrowdTag(saved)
    }
}
