//! The writes by which a migration fills a new agent from an old one.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::matching::StateMatches;
use super::{Loss, Reloaded, SourceAgent};
use crate::Time;
use crate::format::{Cell, Container, Data, Field, InboxHead, Raw, Slot, StateId, StateKind, Unary};
use crate::memory::{cell, stamp};
use crate::time::Stamp;

/// One thing to write into the new agent. Offsets `from` are in the old one.
pub(super) enum CopyOp {
    Bytes {
        from: usize,
        to: usize,
        length: usize,
    },
    /// Keeps its age, whichever clock the new agent is under.
    Stamp {
        from: usize,
        to: usize,
    },
    Now {
        to: usize,
    },
    Word {
        to: usize,
        word: u32,
    },
    Seed {
        to: usize,
    },
    /// Turns an `Int` into a `Float`, or back. `loss` is reported if that changes the number.
    Convert {
        from: usize,
        to: usize,
        there: Unary,
        back: Unary,
        loss: Loss,
    },
    /// Gives each old variant's new number. `loss` is reported if the variant is gone.
    Variant {
        from: usize,
        to: usize,
        numbers: Vec<Option<u32>>,
        loss: Loss,
    },
    /// Sets a bit if the old one is set. Each is a byte and a mask.
    Bit {
        from: (Slot, u8),
        to: (Slot, u8),
    },
    /// Reports `loss` if an inbox that is gone held anything.
    DropInbox {
        from: usize,
        loss: Loss,
    },
    /// Carries a parameter over, if its flag at `from` says that it is tuned.
    Tuned {
        from: usize,
        /// What copies its value, and its new flag. Without them, `loss` is reported.
        to: Option<(Box<CopyOp>, usize)>,
        loss: Loss,
    },
    /// The cell for `came_from`.
    CameFrom {
        from: Slot,
        to: Slot,
    },
    /// The cell for `Previous`, which never leads to a state that has a `to: Previous` of its own.
    Previous {
        from: Slot,
        to: Slot,
    },
    /// The child that `parent`, a new state, was last in.
    History {
        from: Slot,
        parent: StateId,
    },
}

impl CopyOp {
    /// Whether it would copy a variant that is gone.
    pub fn lacks_variant(&self, old: &[u8]) -> bool {
        matches!(self, CopyOp::Variant { from, numbers, .. } if new_variant(old, *from, numbers).is_none())
    }
}

pub(super) fn offset(slot: Slot) -> usize {
    slot.0 as usize
}

fn new_variant(old: &[u8], from: usize, numbers: &[Option<u32>]) -> Option<u32> {
    *numbers.get(u32::read_at(old, from) as usize)?
}

/// Carries out [`CopyOp`]s for one agent.
pub(super) struct Copier<'a> {
    pub old: SourceAgent<'a>,
    pub states: &'a StateMatches,
    pub blob: Container<'a>,
    pub agent: &'a mut [u8],
    pub now: Time,
    pub report: Reloaded,
}

impl Copier<'_> {
    pub fn put(&mut self, slot: Slot, cell: Cell) {
        cell.write_at(self.agent, offset(slot));
    }

    pub fn write(&mut self, ops: &[CopyOp]) {
        let old = self.old.agent;
        for op in ops {
            let new = &mut *self.agent;
            match *op {
                CopyOp::Bytes { from, to, length } => {
                    if let (Some(from), Some(to)) = (old.get(from..from + length), new.get_mut(to..to + length)) {
                        to.copy_from_slice(from);
                    }
                }
                CopyOp::Stamp { from, to } => {
                    stamp(old, from).moved(self.old.then, self.now).to_bits().write_at(new, to)
                }
                CopyOp::Now { to } => Stamp::at(self.now).to_bits().write_at(new, to),
                CopyOp::Word { to, word } => word.write_at(new, to),
                CopyOp::Seed { to } => self.old.seed.write_at(new, to),
                CopyOp::Convert { from, to, there, back, ref loss } => {
                    let before = Raw::word(u32::read_at(old, from));
                    there.apply(before).0[0].write_at(new, to);
                    if back.apply(there.apply(before)) != before && before != (-0.0f32).to_raw() {
                        self.report.lose(loss.clone());
                    }
                }
                CopyOp::Variant { from, to, ref numbers, ref loss } => match new_variant(old, from, numbers) {
                    Some(number) => number.write_at(new, to),
                    None => self.report.lose(loss.clone()),
                },
                CopyOp::Tuned { from, .. } if !bool::read_at(old, from) => {}
                CopyOp::Tuned { to: Some((ref value, flag)), .. } => {
                    (!value.lacks_variant(old)).write_at(new, flag);
                    self.write(core::slice::from_ref(value));
                }
                CopyOp::Tuned { to: None, ref loss, .. } => self.report.lose(loss.clone()),
                CopyOp::Bit { from: (from, old_bit), to: (to, new_bit) } => {
                    if u8::read_at(old, offset(from)) & old_bit != 0 {
                        (u8::read_at(new, offset(to)) | new_bit).write_at(new, offset(to));
                    }
                }
                CopyOp::DropInbox { from, ref loss } => {
                    if InboxHead::read_at(old, from).length > 0 {
                        self.report.lose(loss.clone());
                    }
                }
                CopyOp::CameFrom { from, to } => self.put_state(to, self.states.heir(cell(old, from).last_state())),
                CopyOp::Previous { from, to } => {
                    let returns = |state| self.blob.states().row(state).is_some_and(|row| row.returns);
                    self.put_state(to, self.states.heir(cell(old, from).last_state()).filter(|&state| !returns(state)));
                }
                CopyOp::History { from, parent } => self.write_history(cell(old, from).last_state(), parent),
            }
        }
    }

    fn put_state(&mut self, slot: Slot, state: Option<StateId>) {
        self.put(slot, state.map_or(Cell::IDLE, Cell::active));
    }

    /// The remembered state may now lie deeper inside `parent`, so each state on the way down remembers the next.
    fn write_history(&mut self, remembered: StateId, parent: StateId) {
        let states = self.blob.states();
        let Some(heir) = self.states.heir(remembered) else {
            if self.old.layout.blob.states().row(remembered).is_some() {
                self.report.lose(Loss::of_state(self.old.layout.blob, remembered));
            }
            return;
        };
        // A state with layers remembers itself.
        if let Some(row) = states.row(parent).filter(|_| heir == parent) {
            return self.put(row.history, Cell::active(parent));
        }
        for child in states.lineage(heir).take_while(|&state| states.is_inside(state, parent)) {
            let around = states.parent(child);
            if let Some(row) = states.row(around) {
                self.put(row.history, Cell::active(if row.kind == StateKind::Layers { around } else { child }));
            }
        }
    }
}
