//! Which agents of a sweep wait at which instruction.

use core::ops::Range;

use super::SIZE;
use super::set::{SLACK, Set};
use crate::format::Target;

/// Agents at one instruction, whose indices lie together.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub target: Target,
    /// On their way here they have done nothing, and looked at nothing but their place and the time.
    pub is_still: bool,
    start: u16,
    length: u16,
}

impl Group {
    pub fn at(self, target: Target) -> Group {
        Group { target, ..self }
    }

    fn range(self) -> Range<usize> {
        self.start.into()..usize::from(self.start + self.length)
    }

    fn key(self) -> (Target, bool) {
        (self.target, self.is_still)
    }
}

/// Every agent of a tick starts out as running, so one that ends that way matters only if it may fall asleep.
fn needs_nothing_more(target: Target, is_still: bool) -> bool {
    target == Target::RUNNING && !is_still
}

/// Groups that can wait at once. More would be too small to gain anything, so their agents go on alone.
const MOST_GROUPS: usize = 128;

/// The ways out of one instruction that get a group each, for the same reason.
pub(super) const MOST_WAYS: usize = 16;

pub(super) struct Agenda {
    /// Groups that meet are copied together at the top. Half of this is room for that.
    indices: [u16; 2 * SIZE + SLACK],
    top: usize,
    /// The earliest target last.
    waiting: [Group; MOST_GROUPS],
    count: usize,
    spare_indices: [u16; SIZE],
    spare_targets: [Target; SIZE],
    buckets: [u8; SIZE],
}

impl Agenda {
    #[inline(always)]
    pub fn new() -> Agenda {
        let nobody = Group { target: Target(0), is_still: false, start: 0, length: 0 };
        Agenda {
            indices: [0; _],
            top: 0,
            waiting: [nobody; _],
            count: 0,
            spare_indices: [0; _],
            spare_targets: [Target(0); _],
            buckets: [0; _],
        }
    }

    /// Whether it can take all the groups that one more instruction may give.
    pub fn has_room(&self) -> bool {
        self.count + 3 * MOST_WAYS < MOST_GROUPS
    }

    /// Room for a target for each agent.
    pub fn spare_targets(&mut self) -> &mut [Target; SIZE] {
        &mut self.spare_targets
    }

    /// Adds agents before the sweep starts.
    pub fn admit(&mut self, agents: &Set, target: Target, is_still: bool) {
        if agents.is_empty() || needs_nothing_more(target, is_still) {
            return;
        }
        let (start, length) = (self.top as u16, agents.list(&mut self.indices[self.top..]));
        self.top += length;
        self.add(Group { target, is_still, start, length: length as u16 });
    }

    /// All who wait at the earliest target. Jumps go forward, so nobody else can still arrive there.
    pub fn next(&mut self) -> Option<Group> {
        let waiting = &self.waiting[..self.count];
        let Some(&first) = waiting.last() else {
            self.top = 0;
            return None;
        };
        let meeting = waiting.iter().rev().take_while(|group| group.key() == first.key());
        let (groups, length) = meeting.fold((0, 0), |(groups, length), group| (groups + 1, length + group.length));
        if groups == 1 {
            self.count -= 1;
            return Some(first);
        }
        if self.top + usize::from(length) > 2 * SIZE {
            self.compact();
        }
        let start = self.top as u16;
        self.count -= groups;
        for group in &self.waiting[self.count..][..groups] {
            self.indices.copy_within(group.range(), self.top);
            self.top += usize::from(group.length);
        }
        Some(Group { start, length, ..first })
    }

    fn compact(&mut self) {
        self.top = 0;
        for group in &mut self.waiting[..self.count] {
            self.spare_indices[self.top..][..group.length.into()].copy_from_slice(&self.indices[group.range()]);
            group.start = self.top as u16;
            self.top += usize::from(group.length);
        }
        self.indices[..self.top].copy_from_slice(&self.spare_indices[..self.top]);
    }

    /// The group that would be next, if it waits at this target.
    pub fn take_at(&mut self, target: Target) -> Option<Group> {
        self.waiting[..self.count].last().filter(|group| group.target == target)?;
        self.next()
    }

    pub fn agents(&self, group: Group) -> &[u16] {
        &self.indices[group.range()]
    }

    /// Sends a group two ways, without a branch on which way an agent goes.
    #[inline(always)]
    pub fn split(&mut self, group: Group, yes: Target, no: Target, mut holds: impl FnMut(usize) -> bool) {
        let indices = self.indices.first_chunk_mut::<{ 2 * SIZE }>().expect("it is longer");
        let (mut end, mut passed) = (usize::from(group.start), 0);
        for position in group.range() {
            let index = indices[position % (2 * SIZE)];
            let holds = usize::from(holds(usize::from(index) % SIZE));
            (indices[end % (2 * SIZE)], self.spare_indices[passed % SIZE]) = (index, index);
            (end, passed) = (end + 1 - holds, passed + holds);
        }
        indices[end..][..passed].copy_from_slice(&self.spare_indices[..passed]);
        self.add(Group { target: no, length: group.length - passed as u16, ..group });
        self.add(Group { target: yes, start: end as u16, length: passed as u16, ..group });
    }

    /// Sends each agent of a group where `step` says, which is nearly always `likely`. The rest are left for
    /// [`sort_strays`](Agenda::sort_strays), and this counts them.
    #[inline(always)]
    pub fn advance(&mut self, group: Group, likely: Target, mut step: impl FnMut(u16) -> Target) -> usize {
        let indices = self.indices.get(group.range()).unwrap_or_default();
        let mut strayed = 0;
        for (position, &index) in indices.iter().enumerate() {
            let target = step(index);
            if target != likely {
                (self.spare_indices[strayed % SIZE], self.spare_targets[strayed % SIZE]) = (position as u16, target);
                strayed += 1;
            }
        }
        self.close_ranks(group, likely, strayed);
        strayed
    }

    /// Turns the strays' positions into their indices, and sends the others on.
    #[inline(never)]
    fn close_ranks(&mut self, group: Group, likely: Target, strayed: usize) {
        let indices = &mut self.indices[group.range()];
        // From the last gap to the first, each is filled from the end.
        for (end, stray) in (0..indices.len()).rev().zip(self.spare_indices[..strayed].iter_mut().rev()) {
            let last = indices[end];
            *stray = core::mem::replace(&mut indices[usize::from(*stray)], last);
        }
        self.add(Group { target: likely, length: group.length - strayed as u16, ..group });
    }

    /// Leaves all of a group for [`sort_strays`](Agenda::sort_strays), without a branch on where each goes.
    #[inline(always)]
    pub fn scatter(&mut self, group: Group, mut step: impl FnMut(u16) -> Target) -> usize {
        let indices = &self.indices[group.range()];
        indices.iter().zip(&mut self.spare_targets).for_each(|(&index, target)| *target = step(index));
        self.spare_indices[..indices.len()].copy_from_slice(indices);
        indices.len()
    }

    /// Makes groups of those who strayed from `group`, and gives any who are left over.
    pub fn sort_strays(&mut self, group: Group, strayed: usize) -> impl Iterator<Item = (u16, Target)> {
        let (start, target) = (group.start + group.length - strayed as u16, self.spare_targets[0]);
        let mut left = 0;
        if self.spare_targets[..strayed].iter().fold(0, |bits, other| bits | (other.0 ^ target.0)) == 0 {
            self.indices[start.into()..][..strayed].copy_from_slice(&self.spare_indices[..strayed]);
            self.add(Group { target, start, length: strayed as u16, ..group });
        } else {
            left = self.sort_by_counting(Group { start, length: strayed as u16, ..group });
        }
        self.spare_indices.iter().copied().zip(self.spare_targets.iter().copied()).take(left)
    }

    /// Fills `group` from the spares, and counts those who stay there because there are too many ways.
    fn sort_by_counting(&mut self, group: Group) -> usize {
        let strayed = usize::from(group.length);
        let mut ways = Ways::new();
        for (bucket, &target) in self.buckets.iter_mut().zip(&self.spare_targets[..strayed]) {
            *bucket = ways.count(target);
        }
        let (mut cursors, mut start) = ([0; BUCKETS], group.start);
        for bucket in ways.in_use[..ways.found].iter().map(|&bucket| usize::from(bucket) % BUCKETS) {
            self.add(Group { target: ways.targets[bucket], start, length: ways.counts[bucket], ..group });
            (cursors[bucket], start) = (start, start + ways.counts[bucket]);
        }
        let mut left = 0;
        for (position, &bucket) in self.buckets[..strayed].iter().enumerate() {
            let index = self.spare_indices[position];
            if let Some(cursor) = cursors.get_mut(usize::from(bucket)) {
                self.indices[usize::from(*cursor) % (2 * SIZE)] = index;
                *cursor += 1;
            } else {
                (self.spare_indices[left], self.spare_targets[left]) = (index, self.spare_targets[position]);
                left += 1;
            }
        }
        left
    }

    fn add(&mut self, group: Group) {
        if group.length == 0 || needs_nothing_more(group.target, group.is_still) {
            return;
        }
        let mut place = self.count;
        while place > 0 && self.waiting[place - 1].key() < group.key() {
            self.waiting[place] = self.waiting[place - 1];
            place -= 1;
        }
        self.waiting[place] = group;
        self.count += 1;
    }
}

const BUCKETS: usize = 4 * MOST_WAYS;

/// A small hash table that counts the agents for each target.
struct Ways {
    targets: [Target; BUCKETS],
    counts: [u16; BUCKETS],
    in_use: [u8; MOST_WAYS - 1],
    found: usize,
}

impl Ways {
    /// No code lies in the header.
    const UNUSED: Target = Target(1);

    fn new() -> Ways {
        Ways { targets: [Ways::UNUSED; _], counts: [0; _], in_use: [0; _], found: 0 }
    }

    /// Gives the target's bucket, or a number past the last if there are too many ways.
    #[inline(always)]
    fn count(&mut self, target: Target) -> u8 {
        let mut bucket = target.0 as usize / 4 % BUCKETS;
        while self.targets[bucket] != target {
            if self.targets[bucket] != Ways::UNUSED {
                bucket = (bucket + 1) % BUCKETS;
                continue;
            }
            let Some(place) = self.in_use.get_mut(self.found) else { return u8::MAX };
            (*place, self.targets[bucket], self.found) = (bucket as u8, target, self.found + 1);
        }
        self.counts[bucket] += 1;
        bucket as u8
    }
}
