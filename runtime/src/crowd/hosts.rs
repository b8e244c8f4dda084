//! How the agents of a crowd find their hosts.

use alloc::vec::Vec;

use super::SIZE;
use super::set::AgentSet;

/// Gives each agent of a crowd its host.
///
/// A slice or a `Vec` of hosts does. So can one value that holds the whole world: it notes the index and gives itself.
pub trait Hosts {
    /// What carries out an agent's conditions, queries and actions.
    type Host: ?Sized;

    /// The host of the agent at this [index](super::Member::index) in the crowd, even when one chunk is ticked.
    ///
    /// It is asked for before the agent's tick, and again before every call. An agent without one is skipped, with
    /// [`Fault::NoHost`](crate::Fault::NoHost).
    fn host(&mut self, index: usize) -> Option<&mut Self::Host>;

    /// How many there are, if this is a slice.
    #[doc(hidden)]
    #[inline(always)]
    fn slice_len(&self) -> Option<usize> {
        None
    }
}

impl<H> Hosts for [H] {
    type Host = H;

    #[inline(always)]
    fn host(&mut self, index: usize) -> Option<&mut H> {
        self.get_mut(index)
    }

    #[inline(always)]
    fn slice_len(&self) -> Option<usize> {
        Some(self.len())
    }
}

impl<H> Hosts for Vec<H> {
    type Host = H;

    #[inline(always)]
    fn host(&mut self, index: usize) -> Option<&mut H> {
        self.get_mut(index)
    }

    #[inline(always)]
    fn slice_len(&self) -> Option<usize> {
        Some(self.len())
    }
}

/// The index among `hosts` of the first agent of a chunk that is ticked by itself. The chunk begins at `start`, in a
/// crowd whose indices are below `bound`.
///
/// A slice that is neither the chunk's own part nor the whole crowd's could begin anywhere, so it gives nobody a host.
pub(super) fn first_host<G: Hosts + ?Sized>(hosts: &G, start: usize, bound: usize) -> usize {
    match hosts.slice_len() {
        Some(len) if len <= SIZE => 0,
        Some(len) if len < bound && start > 0 => len,
        _ => start,
    }
}

/// Those of a chunk's `agents` that have no host.
pub(super) fn without_host<G: Hosts + ?Sized>(agents: AgentSet, hosts: &mut G, first_host: usize) -> AgentSet {
    match hosts.slice_len() {
        Some(len) if agents.last().is_none_or(|last| first_host + last < len) => AgentSet::default(),
        _ => agents.filter(|index| hosts.host(first_host + index).is_none()),
    }
}
