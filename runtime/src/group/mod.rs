//! Groups: the variables and tokens that several agents share.
//!
//! A group is plain bytes that the game owns. The engine never sees them: it hands the host a [`GroupRequest`] about
//! one [`GroupItem`], and the host has the item [serve](GroupItem::serve) that on whichever group it lends.

#[cfg(feature = "alloc")]
mod layout;
mod token;

#[cfg(feature = "alloc")]
pub use layout::GroupLayout;
use token::Leases;
pub(crate) use token::room_for;
pub use token::{Terms, Ticket};

use crate::Time;
use crate::format::{Data, Field, Raw, Width};
use crate::memory::stamp;
use crate::time::Stamp;

/// A group that a host can lend. Generated code implements it.
///
/// `LAYOUT` is a hash of the group's declaration, so one value can be lent to agents of all the schemas that include it.
pub trait Group<const LAYOUT: u64> {
    #[doc(hidden)]
    fn bytes(&mut self) -> &mut [u8];
}

/// What the engine wants of one item of a group.
#[derive(Clone, Copy, Debug)]
pub enum GroupRequest {
    /// The answer is the variable's value.
    Get,
    /// Gives the variable a value.
    Set(Raw),
    /// The answer is whether the token could be taken.
    IsFree(Terms),
    /// Gives up this ticket and takes the token. The answer is the new ticket, or zero if none is free.
    Hold(Terms, Ticket),
    /// Ends the lease with this ticket, if there still is one.
    Release(Ticket),
}

/// A variable or a token, by where it lies in its group.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum GroupItem {
    Variable {
        offset: usize,
        width: Width,
        default: Raw,
    },
    /// A `Float`, and the stamp from which it grows. Zeroed bytes have never been set.
    Timer {
        offset: usize,
    },
    /// `salt` keeps its tickets apart from those of other tokens.
    Token {
        offset: usize,
        room: usize,
        salt: u64,
    },
}

impl GroupItem {
    /// Carries out a request. Without a group, variables have their defaults and tokens are granted.
    pub fn serve(self, group: Option<&mut [u8]>, request: GroupRequest, now: Time) -> Raw {
        match (self, group, request) {
            (GroupItem::Token { offset, room, salt }, Some(group), _) => {
                Leases::in_group(group, offset, room).map_or(Raw::ZERO, |leases| leases.serve(request, salt, now))
            }
            (GroupItem::Token { .. }, None, GroupRequest::IsFree(_)) => true.to_raw(),
            (GroupItem::Token { .. }, None, GroupRequest::Hold(..)) => Ticket::UNCOUNTED.to_raw(),
            (_, Some(group), GroupRequest::Get) => {
                // As in an agent, a timer that the clock has gone back past starts again.
                if let GroupItem::Timer { offset } = self
                    && stamp(group, offset + f32::SIZE).is_after(now)
                {
                    Stamp::at(now).to_bits().write_at(group, offset + f32::SIZE);
                }
                self.get(group, now)
            }
            (GroupItem::Variable { default, .. }, None, GroupRequest::Get) => default,
            (GroupItem::Timer { .. }, None, GroupRequest::Get) => f32::INFINITY.to_raw(),
            (_, Some(group), GroupRequest::Set(value)) => {
                self.set(group, value, now);
                Raw::ZERO
            }
            _ => Raw::ZERO,
        }
    }

    /// A variable's value, or as an `Int` how many leases a token has on record.
    pub fn get(self, group: &[u8], now: Time) -> Raw {
        match self {
            GroupItem::Variable { offset, width, .. } => Raw::load(group, offset, width),
            GroupItem::Timer { offset } => match stamp(group, offset + f32::SIZE) {
                Stamp::NEVER => f32::INFINITY.to_raw(),
                since => (f32::read_at(group, offset) + since.elapsed(now).seconds()).to_raw(),
            },
            GroupItem::Token { offset, room, .. } => Raw::word(token::holders(group, offset, room) as u32),
        }
    }

    /// Gives a variable a value. A timer goes on from `now`.
    pub fn set(self, group: &mut [u8], value: Raw, now: Time) {
        match self {
            GroupItem::Variable { offset, width, .. } => value.store(group, offset, width),
            GroupItem::Timer { offset } => {
                value.store(group, offset, Width::Word);
                Stamp::at(now).to_bits().write_at(group, offset + f32::SIZE);
            }
            GroupItem::Token { .. } => {}
        }
    }

    /// Writes its default into the zeroed bytes of a new group.
    pub fn initialise(self, group: &mut [u8]) {
        if let GroupItem::Variable { default, .. } = self {
            self.set(group, default, Time::ZERO);
        }
    }
}
