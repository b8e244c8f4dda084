//! One agent of a chunk at a time, as the interpreter sees it.

use super::Hosts;
use super::columns::{Column, Columns};
use crate::format::{Address, Held, Raw, Width};
use crate::machine::{Meeting, Subject};

pub(super) struct Seat<'a, G: ?Sized> {
    /// In its chunk.
    pub index: usize,
    pub hosts: &'a mut G,
    /// The index among the hosts of the chunk's first agent.
    pub first_host: usize,
    /// The own memory of each agent in turn.
    pub rows: &'a mut [u8],
    pub row_bytes: usize,
    pub columns: &'a mut Columns,
    pub registers: Registers<'a>,
}

/// The registers of all the agents in one sweep.
pub(super) struct Registers<'a> {
    pub all: &'a mut [Held],
    pub each: usize,
    /// The index of the sweep's first agent.
    pub first: usize,
}

impl Registers<'_> {
    #[inline(always)]
    fn range(&self, index: usize) -> core::ops::Range<usize> {
        let start = index.wrapping_sub(self.first).wrapping_mul(self.each);
        start..start.wrapping_add(self.each)
    }
}

impl<G: ?Sized> Seat<'_, G> {
    #[inline(always)]
    fn row(&self) -> core::ops::Range<usize> {
        self.index * self.row_bytes..(self.index + 1) * self.row_bytes
    }

    /// Nothing, for one of the behaviour's own variables.
    #[inline(always)]
    pub fn column(&self, variable: Address) -> Option<&Column> {
        self.columns.at((variable.0 as usize).checked_sub(self.row_bytes)?)
    }
}

impl<G: Hosts + ?Sized> Subject for Seat<'_, G> {
    type Host = G::Host;

    #[inline(always)]
    fn meet(&mut self) -> Option<Meeting<'_, G::Host>> {
        let (row, registers) = (self.row(), self.registers.range(self.index));
        Some(Meeting {
            host: self.hosts.host(self.first_host + self.index)?,
            own: self.rows.get_mut(row).unwrap_or_default(),
            registers: self.registers.all.get_mut(registers).unwrap_or_default(),
        })
    }

    #[inline(always)]
    fn registers(&self) -> &[Held] {
        self.registers.all.get(self.registers.range(self.index)).unwrap_or_default()
    }

    #[inline(always)]
    fn registers_mut(&mut self) -> &mut [Held] {
        let range = self.registers.range(self.index);
        self.registers.all.get_mut(range).unwrap_or_default()
    }

    #[inline(always)]
    fn own(&self) -> &[u8] {
        self.rows.get(self.row()).unwrap_or_default()
    }

    #[inline(always)]
    fn own_mut(&mut self) -> &mut [u8] {
        let row = self.row();
        self.rows.get_mut(row).unwrap_or_default()
    }

    #[inline(always)]
    fn load(&self, variable: Address, width: Width) -> Raw {
        match self.column(variable) {
            Some(column) => column.get(self.index),
            None => Raw::load(self.own(), variable.0 as usize, width),
        }
    }

    #[inline(always)]
    fn store(&mut self, variable: Address, width: Width, value: Raw) {
        match (variable.0 as usize).checked_sub(self.row_bytes).and_then(|offset| self.columns.at_mut(offset)) {
            Some(column) => column.set(self.index, value),
            None => value.store(self.own_mut(), variable.0 as usize, width),
        }
    }
}
