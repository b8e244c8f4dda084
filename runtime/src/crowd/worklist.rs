//! Which agents of a sweep wait at which instruction.
//!
//! Each instruction has a list, linked through the agents. So an agent can be sent anywhere without a branch, and
//! there is nothing to sort, to copy or to merge.

use alloc::boxed::Box;
use alloc::vec;
use core::array::from_fn;
use core::hint::select_unpredictable;
use core::iter::successors;
use core::mem::replace;

use super::SIZE;
use crate::format::{Container, Field, Instruction, Section, Target};

/// Where an agent goes that needs scratch space for the instruction at hand. No code lies in the header.
pub(super) const NEEDS_SCRATCH: Target = Target(0);

/// Ends a list.
const END_OF_LIST: usize = u16::MAX as usize;

/// The two heads of an instruction where nobody waits.
const VACANT: [u16; 2] = [END_OF_LIST as u16; 2];

/// A place in the code, and how agents came there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Route {
    pub target: Target,
    /// On their way they have done nothing, and looked at nothing but their place and the time.
    pub is_idle: bool,
}

impl Route {
    /// Every agent of a tick starts out as running, so those who end by this route need nothing more.
    pub const DONE: Route = Route::busy(Target::RUNNING);

    pub const fn busy(target: Target) -> Route {
        Route { target, is_idle: false }
    }

    #[inline(always)]
    pub fn to(self, target: Target) -> Route {
        Route { target, ..self }
    }
}

/// The agents that have come by one route.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub route: Route,
    first: usize,
}

/// For each place in the code the first agent of its two lists, the busy and the idle.
pub(super) struct Heads(Box<[[u16; 2]]>);

impl Heads {
    pub fn new(blob: Container<'_>) -> Heads {
        let end = Target(blob.directory.range(Section::Code).end as u32);
        Heads(vec![VACANT; place_of(end) + 1].into())
    }
}

/// The index of a target's lists. The exits wrap around to come first.
#[inline(always)]
fn place_of(target: Target) -> usize {
    (target.0.wrapping_sub(Target::SUCCESS.0) / Target::SPACING) as usize
}

/// Makes an agent the head of a list, and returns the head before it.
#[inline(always)]
fn put_first(heads: &mut [[u16; 2]], route: Route, index: usize) -> usize {
    replace(&mut heads[place_of(route.target)][usize::from(route.is_idle)], index as u16).into()
}

pub(super) struct Worklist<'a> {
    heads: &'a mut [[u16; 2]],
    /// For each agent, the next in its list. The one past them stands before the first of the list at hand.
    links: [u16; SIZE + 1],
}

impl<'a> Worklist<'a> {
    pub fn new(heads: &'a mut Heads) -> Self {
        // A sweep leaves nobody behind, unless the game panics in it.
        heads.0.fill(VACANT);
        Worklist { heads: &mut heads.0, links: [0; _] }
    }

    pub fn add(&mut self, index: usize, route: Route) {
        self.links[index] = put_first(self.heads, route, index) as u16;
    }

    /// Adds each agent to the one of the `routes` whose position is its label. The labels come in fours.
    pub fn add_all(&mut self, labels: &[u8], routes: impl Iterator<Item = Route>) {
        // Whole words pass from a store to the next load sooner.
        let mut firsts = [END_OF_LIST as u32; 256];
        let fours = self.links.as_chunks_mut::<4>().0.iter_mut().zip(labels.as_chunks::<4>().0);
        for (four, (links, labels)) in fours.enumerate().rev() {
            // Stores that alternate between two lines of the cache are slow, so these four are made one.
            let word = (0..4).rev().fold(0, |word, lane| {
                word << 16 | u64::from(replace(&mut firsts[usize::from(labels[lane])], (4 * four + lane) as u32))
            });
            *links = from_fn(|lane| (word >> (16 * lane)) as u16);
        }
        let groups = routes.zip(&firsts).map(|(route, &first)| Group { route, first: first as usize });
        for group in groups.filter(|group| group.route != Route::DONE && group.first != END_OF_LIST) {
            let others = put_first(self.heads, group.route, group.first);
            if others != END_OF_LIST
                && let Some(last) = self.agents(group).last()
            {
                self.links[last] = others as u16;
            }
        }
    }

    #[inline(always)]
    pub fn take(&mut self, route: Route) -> Option<Group> {
        let first = put_first(self.heads, route, END_OF_LIST);
        (first != END_OF_LIST).then_some(Group { route, first })
    }

    /// A group at the first instruction from `position` on at which anybody waits. Jumps go forward, so nobody else
    /// can still arrive there.
    #[inline(always)]
    pub fn next(&mut self, mut position: Target) -> Option<Group> {
        /// How many lists one vector comparison finds empty, and the instructions that surely lie within them.
        const BLOCK: usize = 16;
        const INSTRUCTIONS_IN_BLOCK: usize = BLOCK * Target::SPACING as usize / Instruction::SIZE;
        let are_vacant = |places: &[[u16; 2]; BLOCK]| {
            places.as_flattened().iter().fold(true, |all, &head| all & (usize::from(head) == END_OF_LIST))
        };
        while !position.is_exit() {
            let ahead = self.heads.get(place_of(position)..)?;
            let instructions = match *ahead.first()? {
                VACANT if ahead.first_chunk().is_some_and(are_vacant) => INSTRUCTIONS_IN_BLOCK,
                VACANT => 1,
                [_, idle] => return self.take(Route { target: position, is_idle: usize::from(idle) != END_OF_LIST }),
            };
            position.0 += (instructions * Instruction::SIZE) as u32;
        }
        None
    }

    pub fn agents(&self, group: Group) -> impl Iterator<Item = usize> + Clone {
        successors(Some(group.first), |&index| Some(self.links[index % SIZE].into()).filter(|&next| next < SIZE))
    }

    /// Sends each agent of a group where `step` says, which is mostly `likely`. Those who go there stay linked.
    #[inline(always)]
    pub fn advance(&mut self, group: Group, likely: Target, mut step: impl FnMut(usize) -> Target) {
        let (heads, links) = (&mut *self.heads, &mut self.links);
        let (mut index, mut before) = (group.first, SIZE);
        links[SIZE] = index as u16;
        while let Some(&next) = links[..SIZE].get(index) {
            let target = step(index);
            if target == likely {
                before = index;
            } else {
                (links[before], links[index]) = (next, put_first(heads, group.route.to(target), index) as u16);
            }
            index = next.into();
        }
        links[before] = put_first(heads, group.route.to(likely), END_OF_LIST) as u16;
        put_first(heads, group.route.to(likely), links[SIZE].into());
    }

    /// Sends a group two ways, without a branch on which way an agent goes.
    #[inline(always)]
    pub fn split(&mut self, group: Group, yes: Target, no: Target, mut holds: impl FnMut(usize) -> bool) {
        let ([yes, no], is_parted) = ([yes, no].map(|target| group.route.to(target)), yes != no);
        let (mut failed, mut passed) =
            (put_first(self.heads, no, END_OF_LIST), put_first(self.heads, yes, END_OF_LIST));
        let mut index = group.first;
        while let Some(link) = self.links[..SIZE].get_mut(index) {
            let (next, passes) = (*link, holds(index) & is_parted);
            *link = select_unpredictable(passes, passed, failed) as u16;
            (passed, failed) =
                (select_unpredictable(passes, index, passed), select_unpredictable(passes, failed, index));
            index = next.into();
        }
        put_first(self.heads, yes, passed);
        put_first(self.heads, no, failed);
    }

    /// Sends each agent of a group where `step` says, without a branch on where that is.
    #[inline(always)]
    pub fn scatter(&mut self, group: Group, mut step: impl FnMut(usize) -> Target) {
        let (heads, mut index) = (&mut *self.heads, group.first);
        while let Some(link) = self.links[..SIZE].get_mut(index) {
            let (next, target) = (*link, step(index));
            *link = put_first(heads, group.route.to(target), index) as u16;
            index = next.into();
        }
    }
}
