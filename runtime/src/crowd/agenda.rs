//! Which agents of a sweep wait at which instruction.

use super::SIZE;
use super::set::{Set, ones};
use crate::format::Target;

/// An agent's index in its chunk, and above that the target that it goes to.
#[derive(Clone, Copy)]
pub(super) struct Ticket(u32);

impl Ticket {
    const INDEX_BITS: u32 = SIZE.ilog2();

    #[inline(always)]
    pub fn new(index: usize, target: Target) -> Ticket {
        Ticket(target.0 << Ticket::INDEX_BITS | index as u32)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize % SIZE
    }

    /// The shift keeps the sign, and so restores the exits, which are the highest targets.
    #[inline(always)]
    fn target(self) -> Target {
        Target((self.0 as i32 >> Ticket::INDEX_BITS) as u32)
    }
}

const _: () = assert!(crate::limits::INSTRUCTIONS < 1 << (i32::BITS - 1 - Ticket::INDEX_BITS));

/// Agents at one instruction, whose tickets lie together.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub target: Target,
    /// On their way here they have done nothing, and looked at nothing but their place and the time.
    pub is_still: bool,
    start: u16,
    length: u16,
}

impl Group {
    fn range(self) -> core::ops::Range<usize> {
        self.start.into()..usize::from(self.start + self.length)
    }

    fn key(self) -> (Target, bool) {
        (self.target, self.is_still)
    }
}

/// Beyond this many ways out of an instruction, sorting beats picking out one way after another.
const MOST_PASSES: usize = 4;

pub(super) struct Agenda {
    /// Groups that meet are copied together at the top. Half of this is room for that.
    tickets: [Ticket; 2 * SIZE],
    top: usize,
    /// The earliest target last.
    waiting: [Group; SIZE],
    count: usize,
    strays: [Ticket; SIZE],
}

impl Agenda {
    #[inline(always)]
    pub fn new() -> Agenda {
        let nobody = Group { target: Target(0), is_still: false, start: 0, length: 0 };
        Agenda { tickets: [Ticket(0); _], top: 0, waiting: [nobody; _], count: 0, strays: [Ticket(0); _] }
    }

    /// Starts a sweep, once the last has ended.
    pub fn start(&mut self, agents: &Set, target: Target) {
        self.top = 0;
        for (word, &bits) in agents.0.iter().enumerate() {
            let places = &mut self.tickets[self.top..][..64];
            let ticket = |bit| Ticket::new(word * 64 + bit, target);
            if bits == u64::MAX {
                places.iter_mut().enumerate().for_each(|(bit, place)| *place = ticket(bit));
            } else {
                places.iter_mut().zip(ones(bits)).for_each(|(place, bit)| *place = ticket(bit));
            }
            self.top += bits.count_ones() as usize;
        }
        self.add(Group { target, is_still: true, start: 0, length: self.top as u16 });
    }

    /// All who wait at the earliest target. Jumps go forward, so nobody else can still arrive there.
    pub fn next(&mut self) -> Option<Group> {
        let waiting = &self.waiting[..self.count];
        let first = *waiting.last()?;
        let meeting = waiting.iter().rev().take_while(|group| group.key() == first.key() && !first.target.is_exit());
        let (groups, length) = meeting.fold((0, 0), |(groups, length), group| (groups + 1, length + group.length));
        if groups <= 1 {
            self.count -= 1;
            return Some(first);
        }
        if self.top + usize::from(length) > self.tickets.len() {
            self.compact();
        }
        let start = self.top as u16;
        self.count -= groups;
        for group in &self.waiting[self.count..][..groups] {
            self.tickets.copy_within(group.range(), self.top);
            self.top += usize::from(group.length);
        }
        Some(Group { start, length, ..first })
    }

    fn compact(&mut self) {
        self.top = 0;
        for group in &mut self.waiting[..self.count] {
            self.strays[self.top..][..group.length.into()].copy_from_slice(&self.tickets[group.range()]);
            group.start = self.top as u16;
            self.top += usize::from(group.length);
        }
        self.tickets[..self.top].copy_from_slice(&self.strays[..self.top]);
    }

    pub fn agents(&self, group: Group) -> impl Iterator<Item = usize> {
        self.tickets[group.range()].iter().map(|ticket| ticket.index())
    }

    /// Sends each agent of a group where `step` says. That is cheapest for those who go to `likely`.
    #[inline(always)]
    pub fn advance(&mut self, group: Group, likely: Target, mut step: impl FnMut(usize) -> Target) {
        let stayed =
            partition(&mut self.tickets[group.range()], &mut self.strays, likely, |ticket| step(ticket.index()));
        self.regroup(group, likely, stayed);
    }

    /// The first `stayed` of the group go to `target`, and the rest where their tickets say.
    #[inline(never)]
    fn regroup(&mut self, mut rest: Group, mut target: Target, mut stayed: usize) {
        for pass in 0.. {
            self.add(Group { target, length: stayed as u16, ..rest });
            (rest.start, rest.length) = (rest.start + stayed as u16, rest.length - stayed as u16);
            let tickets = &mut self.tickets[rest.range()];
            let Some(&first) = tickets.first() else { return };
            if pass == MOST_PASSES {
                tickets.sort_unstable_by_key(|ticket| ticket.target());
                target = tickets[0].target();
            } else {
                target = tickets[usize::from(pass < MOST_PASSES) * (tickets.len() / 2)].target();
            }
            let differences = |tickets: &[Ticket]| tickets.iter().fold(0, |bits, ticket| bits | (ticket.0 ^ first.0));
            stayed = if pass >= MOST_PASSES {
                tickets.iter().take_while(|ticket| ticket.target() == target).count()
            } else if differences(tickets) < SIZE as u32 {
                tickets.len()
            } else {
                partition(tickets, &mut self.strays, target, Ticket::target)
            };
        }
    }

    fn add(&mut self, group: Group) {
        if group.length > 0 {
            let place = self.waiting[..self.count].partition_point(|other| other.key() > group.key());
            self.waiting.copy_within(place..self.count, place + 1);
            self.waiting[place] = group;
            self.count += 1;
        }
    }
}

/// Puts those who go to `likely` first, and counts them. Nothing branches on where an agent goes.
#[inline(always)]
fn partition(
    tickets: &mut [Ticket],
    strays: &mut [Ticket; SIZE],
    likely: Target,
    mut target_of: impl FnMut(Ticket) -> Target,
) -> usize {
    let mut strayed = 0;
    for position in 0..tickets.len() {
        let ticket = tickets[position];
        let target = target_of(ticket);
        tickets[position - strayed] = ticket;
        strays[strayed % SIZE] = Ticket::new(ticket.index(), target);
        strayed += usize::from(target != likely);
    }
    let stayed = tickets.len() - strayed;
    tickets[stayed..].copy_from_slice(&strays[..strayed]);
    stayed
}
