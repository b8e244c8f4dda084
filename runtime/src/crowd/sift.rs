//! The start of a sweep. While the code only looks and many agents go the same way, each instruction is tried on the
//! whole chunk with vector code, and a byte for each agent notes its way.

use core::array::from_fn;
use core::hint::black_box;

use super::agenda::{Agenda, Way};
use super::comparison::{Comparing, compare};
use super::set::Set;
use super::sweep::Sweep;
use super::{Hosts, SIZE};
use crate::Dispatch;
use crate::format::{Cell, Field, Instruction, Slot, Target};
use crate::machine::case_of;

/// Comparing a whole column costs about as much as looking up one agent in this many.
const SPARSE: usize = 8;

/// The same for the agents' own memory, which is not in columns.
const SPARSE_IN_ROWS: usize = 2;

/// Each case of a `Switch` takes a pass, so a longer one is quicker in a list.
const MOST_CASES: u16 = 12;

/// The bytes in a vector register.
const LANES: usize = 16;

/// Stands for a way in a [`Sieve`].
type Label = u8;

/// More ways would have too few agents each to be sifted.
const LABELS: usize = 64;

struct Sieve {
    /// For each agent, its way.
    labels: [Label; SIZE],
    /// No agent past so many takes part.
    length: usize,
    /// For each label, its way and how many agents have it.
    ways: [(Way, usize); LABELS],
    used: usize,
}

impl Sieve {
    /// The label that all start with. Those who take no part have 0, whose way needs nothing.
    const FIRST: Label = 1;

    /// Gives a new label to those of `label` whose value passes. It is written lane by lane and with masks, since the
    /// compiler makes the best vector code of that.
    #[inline(never)]
    fn part<T: Copy>(&mut self, label: Label, values: &[T; SIZE], holds: impl Fn(T) -> bool, way: Way) {
        let mask = |holds: bool| u8::from(holds).wrapping_neg();
        let (change, mut counts) = (label ^ self.used as Label, [0u8; LANES]);
        let blocks = &mut self.labels.as_chunks_mut::<LANES>().0[..self.length.div_ceil(LANES)];
        for (labels, values) in blocks.iter_mut().zip(values.as_chunks::<LANES>().0) {
            // Or the optimiser would take each lane from another block.
            black_box(());
            let passes: [u8; LANES] = from_fn(|lane| mask(holds(values[lane])) & mask(labels[lane] == label));
            *labels = from_fn(|lane| labels[lane] ^ (passes[lane] & change));
            counts = from_fn(|lane| counts[lane].wrapping_sub(passes[lane]));
        }
        let count = counts.into_iter().map(usize::from).sum();
        self.ways[usize::from(label)].1 -= count;
        self.ways[self.used] = (way, count);
        self.used += usize::from(count > 0);
    }

    fn send(&mut self, label: Label, way: Way) {
        self.ways[usize::from(label)].0 = way;
    }

    #[inline(never)]
    fn pour(&self, agenda: &mut Agenda<'_>) {
        agenda.add_all(
            &self.labels[..self.length.next_multiple_of(LANES)],
            self.ways[..self.used].iter().map(|&(way, _)| way),
        );
    }
}

/// Parts those with a label by a column.
struct Compare<'a>(&'a mut Sieve, Label);

impl Comparing for Compare<'_> {
    #[inline(always)]
    fn compare<T: Copy>(self, values: &[T; SIZE], holds: impl Fn(T) -> bool, yes: Target, no: Target) {
        let Compare(sieve, label) = self;
        sieve.part(label, values, holds, Way::stirred(yes));
        sieve.send(label, Way::stirred(no));
    }
}

impl<S: Dispatch<G::Host>, G: Hosts + ?Sized> Sweep<'_, S, G> {
    /// Puts some agents on the agenda, as far into the code as sifting can take them.
    #[inline(never)]
    pub fn sift(&mut self, agenda: &mut Agenda<'_>, agents: &Set, start: Way) {
        let (count, length) = (agents.len(), agents.last().map_or(0, |last| last + 1));
        if count * SPARSE <= length {
            return agents.iter().for_each(|index| agenda.add(index, start));
        }
        let mut sieve = Sieve { labels: agents.bytes(), length, ways: [(Way::DONE, 0); _], used: 2 };
        let mut label = Sieve::FIRST;
        sieve.ways[usize::from(label)] = (start, count);
        while usize::from(label) < sieve.used && sieve.used + usize::from(MOST_CASES) < LABELS {
            if self.sift_once(&mut sieve, label).is_none() {
                label += 1;
            }
        }
        sieve.pour(agenda);
    }

    /// Takes those with a label past their instruction, if it can and that pays.
    fn sift_once(&self, sieve: &mut Sieve, label: Label) -> Option<()> {
        let (way, count) = sieve.ways[usize::from(label)];
        let is_dense_in_rows = count * SPARSE_IN_ROWS > sieve.length;
        match self.blob.instruction_at(way.target).filter(|_| count * SPARSE > sieve.length)? {
            Instruction::IfCell { cell, run, yes, no } if is_dense_in_rows => {
                sieve.part(label, &self.gather(cell), |cell| run.contains(cell.position()), way.to(yes));
                sieve.send(label, way.to(no));
            }
            Instruction::Switch { cell, first, jumps, otherwise } if is_dense_in_rows && jumps.count <= MOST_CASES => {
                let cells = self.gather(cell);
                for case in 0..jumps.count {
                    let target = self.blob.jump(jumps, case.into());
                    sieve.part(label, &cells, |cell| case_of(cell, first) == case, way.to(target));
                }
                sieve.send(label, way.to(otherwise));
            }
            other => compare(other, self.seats.columns, self.seats.row_bytes, Compare(sieve, label))?,
        }
        Some(())
    }

    /// A cell of each agent, as a column.
    #[inline(never)]
    fn gather(&self, Slot(slot): Slot) -> [Cell; SIZE] {
        let (mut cells, row_bytes) = ([Cell::IDLE; SIZE], self.seats.row_bytes as usize);
        if slot as usize + Cell::SIZE <= row_bytes {
            let rows = self.seats.rows.chunks_exact(row_bytes);
            cells.iter_mut().zip(rows).for_each(|(cell, row)| *cell = Cell::read_at(row, slot as usize));
        }
        cells
    }
}
