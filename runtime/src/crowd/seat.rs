//! One agent of a chunk, as the interpreter sees it.

use core::ops::Range;

use super::Hosts;
use super::columns::Columns;
use crate::format::{Address, Held, Raw, Width, nothing};
use crate::machine::{Meeting, Subject};

/// The agents of a sweep.
pub(super) struct Seats<'a, G: ?Sized> {
    pub hosts: &'a mut G,
    /// The index among the hosts of the chunk's first agent.
    pub first_host: usize,
    /// The own memory of each agent in turn.
    pub rows: &'a mut [u8],
    pub row_bytes: u32,
    pub columns: &'a mut Columns,
    /// Those of each agent in turn, from the one at `first` on.
    pub registers: &'a mut [Held],
    pub registers_each: u16,
    pub first: u16,
}

impl<G: ?Sized> Seats<'_, G> {
    /// The same in a value of its own, which a loop can keep in the processor's registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Seats<'_, G> {
        Seats { hosts: self.hosts, rows: self.rows, columns: self.columns, registers: self.registers, ..*self }
    }

    #[inline(always)]
    pub fn seat(&mut self, index: u16) -> Seat<'_, G> {
        Seat { seats: self.reborrow(), index }
    }
}

/// It finds each part of its agent only when that is asked for.
pub(super) struct Seat<'a, G: ?Sized> {
    seats: Seats<'a, G>,
    index: u16,
}

impl<G: ?Sized> Seat<'_, G> {
    #[inline(always)]
    fn row(&self) -> Range<usize> {
        nth(self.index, self.seats.row_bytes as usize)
    }

    #[inline(always)]
    fn window(&self) -> Range<usize> {
        nth(self.index.wrapping_sub(self.seats.first), self.seats.registers_each.into())
    }

    /// Nothing, for one of the behaviour's own variables.
    #[inline(always)]
    fn blackboard_offset(&self, variable: Address) -> Option<usize> {
        Some(variable.0.checked_sub(self.seats.row_bytes)? as usize)
    }
}

#[inline(always)]
fn nth(index: u16, size: usize) -> Range<usize> {
    let start = usize::from(index).wrapping_mul(size);
    start..start.wrapping_add(size)
}

impl<G: Hosts + ?Sized> Subject for Seat<'_, G> {
    type Host = G::Host;

    #[inline(always)]
    fn meet(&mut self) -> Option<Meeting<'_, G::Host>> {
        let (row, window, Seats { hosts, first_host, rows, registers, .. }) =
            (self.row(), self.window(), &mut self.seats);
        Some(Meeting {
            host: hosts.host(first_host.wrapping_add(self.index.into()))?,
            own: rows.get_mut(row).unwrap_or_else(nothing),
            registers: registers.get_mut(window).unwrap_or_else(nothing),
        })
    }

    #[inline(always)]
    fn registers(&self) -> &[Held] {
        self.seats.registers.get(self.window()).unwrap_or_else(nothing)
    }

    #[inline(always)]
    fn registers_mut(&mut self) -> &mut [Held] {
        let window = self.window();
        self.seats.registers.get_mut(window).unwrap_or_else(nothing)
    }

    #[inline(always)]
    fn own(&self) -> &[u8] {
        self.seats.rows.get(self.row()).unwrap_or_else(nothing)
    }

    #[inline(always)]
    fn own_mut(&mut self) -> &mut [u8] {
        let row = self.row();
        self.seats.rows.get_mut(row).unwrap_or_else(nothing)
    }

    #[inline(always)]
    fn load(&self, variable: Address, width: Width) -> Raw {
        match self.blackboard_offset(variable) {
            Some(offset) => self.seats.columns.at(offset).map_or(Raw::ZERO, |column| column.get(self.index.into())),
            None => Raw::load(self.own(), variable.0 as usize, width),
        }
    }

    #[inline(always)]
    fn store(&mut self, variable: Address, width: Width, value: Raw) {
        let Some(offset) = self.blackboard_offset(variable) else {
            return value.store(self.own_mut(), variable.0 as usize, width);
        };
        if let Some(column) = self.seats.columns.at_mut(offset) {
            column.set(self.index.into(), value);
        }
    }
}
