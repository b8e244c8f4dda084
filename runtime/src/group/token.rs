//! Tokens, which are held on leases.
//!
//! An agent is plain bytes, so it has no identity that a copy would not share. Instead the group gives each holder a
//! ticket that is good for one renewal, and every renewal brings a new one. Of an agent and its copies, the first to
//! tick keeps the lease; the others are newcomers, and get a token only if one is free.

use super::GroupRequest;
use crate::engine::split_mix;
use crate::format::{Data, Field, Nanos, Raw, Width};
use crate::time::Stamp;
use crate::{Handle, Time, limits};

/// Every token has room for this many holders, so that a live edit can raise its number.
const LEAST_ROOM: usize = 8;

/// How many holders a token of this number has room for.
pub(crate) fn room_for(Raw([number, ..]): Raw) -> usize {
    (number as usize).clamp(LEAST_ROOM, limits::TOKEN_HOLDERS)
}

/// How a token is lent. The blob that asks says so, which lets an edit take hold at once.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub(crate) number: u16,
    /// How long a lease lasts if it is not renewed.
    pub(crate) lease: Nanos,
}

/// The proof of one lease, until that is renewed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(pub(crate) u64);

impl Ticket {
    /// Proves nothing.
    pub const NONE: Ticket = Ticket(0);
    /// From a host that lends no group. No group gives it out, since theirs are odd.
    pub(super) const UNCOUNTED: Ticket = Ticket(2);
}

impl Data for Ticket {
    const WIDTH: Width = Width::Pair;

    fn from_raw(raw: Raw) -> Ticket {
        Ticket(Handle::from_raw(raw).0)
    }

    fn to_raw(self) -> Raw {
        Handle(self.0).to_raw()
    }
}

records! {
    /// One holder's place. It is vacant while its ticket is zero.
    Lease {
        ticket: u64,
        /// The bits of the [`Stamp`] of its last renewal.
        renewed: i64,
    }
}

const VACANT: Lease = Lease { ticket: 0, renewed: 0 };

/// The bytes of a token: what the next ticket follows from, and then its leases.
pub(super) fn size(room: usize) -> usize {
    u64::SIZE + room * Lease::SIZE
}

fn leases(group: &[u8], offset: usize, room: usize) -> impl Iterator<Item = Lease> {
    let places = group.get(offset + u64::SIZE..offset + size(room)).unwrap_or_default();
    places.chunks_exact(Lease::SIZE).map(Lease::read).filter(|lease| lease.ticket != 0)
}

pub(super) fn holders(group: &[u8], offset: usize, room: usize) -> usize {
    leases(group, offset, room).count()
}

/// One token's bytes in a group.
pub(super) struct Leases<'a> {
    state: &'a mut [u8],
    places: &'a mut [u8],
}

impl<'a> Leases<'a> {
    pub fn in_group(group: &'a mut [u8], offset: usize, room: usize) -> Option<Leases<'a>> {
        let (state, places) = group.get_mut(offset..offset + size(room))?.split_at_mut_checked(u64::SIZE)?;
        Some(Leases { state, places })
    }

    pub fn serve(mut self, request: GroupRequest, salt: u64, now: Time) -> Raw {
        match request {
            GroupRequest::IsFree(terms) => self.is_free(terms, now).to_raw(),
            GroupRequest::Hold(terms, ticket) => {
                self.release(ticket);
                if self.is_free(terms, now) { self.take(salt, now) } else { Ticket::NONE }.to_raw()
            }
            GroupRequest::Release(ticket) => {
                self.release(ticket);
                Raw::ZERO
            }
            GroupRequest::Get | GroupRequest::Set(_) => Raw::ZERO,
        }
    }

    /// Takes over the leases of a saved token, as far as there is room. Each keeps its age.
    #[cfg(feature = "alloc")]
    pub fn restore(self, saved: &[u8], offset: usize, room: usize, then: Time, now: Time) {
        u64::read_at(saved, offset).write(self.state);
        for (place, lease) in self.places.chunks_exact_mut(Lease::SIZE).zip(leases(saved, offset, room)) {
            Lease { renewed: Stamp::from_bits(lease.renewed).moved(then, now).to_bits(), ..lease }.write(place);
        }
    }

    fn release(&mut self, ticket: Ticket) {
        let mut places = self.places.chunks_exact_mut(Lease::SIZE);
        places.find(|place| Lease::read(place).ticket == ticket.0).into_iter().for_each(|place| VACANT.write(place));
    }

    /// Also ends the leases that have lapsed.
    fn is_free(&mut self, terms: Terms, now: Time) -> bool {
        let mut holders = 0;
        for place in self.places.chunks_exact_mut(Lease::SIZE).filter(|place| Lease::read(place).ticket != 0) {
            let lease = Lease::read(place);
            let renewed = Stamp::from_bits(lease.renewed);
            if renewed.is_older_than(terms.lease, now) {
                VACANT.write(place);
                continue;
            }
            // Under a clock that has gone back, it would otherwise last until the clock had caught up.
            if renewed.is_after(now) {
                Lease { renewed: Stamp::at(now).to_bits(), ..lease }.write(place);
            }
            holders += 1;
        }
        holders < terms.number
    }

    /// The time goes into each ticket, so that a group which was rolled back or made anew does not repeat old ones.
    fn take(&mut self, salt: u64, now: Time) -> Ticket {
        let Some(place) = self.places.chunks_exact_mut(Lease::SIZE).find(|place| Lease::read(place).ticket == 0) else {
            return Ticket::NONE;
        };
        let (_, state) = split_mix(u64::read(self.state) ^ salt ^ now.as_nanos());
        state.write(self.state);
        Lease { ticket: state | 1, renewed: Stamp::at(now).to_bits() }.write(place);
        Ticket(state | 1)
    }
}
