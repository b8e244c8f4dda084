//! What names an agent of a crowd.

use core::sync::atomic::{AtomicU32, Ordering};

/// One agent of a [`Crowd`](super::Crowd). It names nobody in another crowd, nor once that agent is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member {
    pub(super) index: u32,
    pub(super) generation: u32,
    pub(super) crowd: CrowdId,
}

impl Member {
    /// Its place in the columns and among the hosts. That never changes, and goes to a new agent once it is removed.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// Tells crowds apart, even two that were filled alike. Nothing that an agent does depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CrowdId(pub u32);

static NEXT_ID: AtomicU32 = AtomicU32::new(0);

impl CrowdId {
    /// Crowds are numbered in the order in which they are made.
    pub fn next() -> CrowdId {
        CrowdId(NEXT_ID.fetch_add(1, Ordering::Relaxed))
    }
}
