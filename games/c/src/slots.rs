//! A generational arena whose objects are used by one call at a time, without a lock on the whole.
//!
//! Slots lie in segments that never move or go, so any id can be looked up at any time. One word in each slot holds its
//! generation and whether it is in use, so one compare-and-swap both checks an id and claims its object.

use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::reentry::Reentry;

/// The size of the first segment. Each later one is twice the last.
const FIRST_SEGMENT: u32 = 64;
const SEGMENTS: usize = 20;

// From its low bits up, an id has the offset in a segment, the segment, the table's tag, and the slot's idle state.
const OFFSET_BITS: u32 = 25;
const TAG_SHIFT: u32 = 30;

// The low bits of a slot's state. The rest are its generation.
const VACANT: u32 = 0;
const IDLE: u32 = 1;
const BUSY: u32 = 2;
/// The link to the studio has the object for a moment. The game did not ask for that, so its calls wait.
const VISITED: u32 = 3;
const GENERATION: u32 = 4;

/// `TAG` is from 1 to 3, and keeps its ids apart from zero and from another table's. Slots have the alignment of `A`.
pub(crate) struct Slots<T, A, const TAG: u32> {
    segments: [OnceLock<Segment<T, A>>; SEGMENTS],
    unused: Mutex<Unused>,
}

type Segment<T, A> = Box<[Slot<T, A>]>;

/// The alignment for objects that threads use side by side. Processors fetch lines of 64 bytes in pairs.
#[repr(align(128))]
pub(crate) struct CacheLine;

#[repr(C)]
struct Slot<T, A> {
    alignment: [A; 0],
    state: AtomicU32,
    reentry: Reentry,
    object: UnsafeCell<Option<T>>,
}

// SAFETY: only the thread that made a slot busy, or that took it from `Unused`, touches its object.
unsafe impl<T: Send, A> Sync for Slot<T, A> {}

struct Unused {
    vacated: Vec<Place>,
    /// No slot from here on has been used yet.
    next: Place,
}

#[derive(Clone, Copy)]
struct Place {
    segment: u32,
    offset: u32,
}

pub(crate) enum Refusal<'a> {
    Stale,
    /// Another call has the object, and may let its own callbacks in.
    Busy(&'a Reentry),
}

/// A busy slot. Dropping it, as a panic also does, leaves the slot in the state `afterwards`.
pub(crate) struct Claim<'a, T> {
    /// It is `Some` until the claim is given to [`Slots::remove`].
    object: &'a UnsafeCell<Option<T>>,
    state: &'a AtomicU32,
    afterwards: u32,
    pub reentry: &'a Reentry,
    pub id: u64,
}

impl<T, A, const TAG: u32> Slots<T, A, TAG> {
    pub const fn new() -> Self {
        Slots {
            segments: [const { OnceLock::new() }; SEGMENTS],
            unused: Mutex::new(Unused { vacated: Vec::new(), next: Place { segment: 0, offset: 0 } }),
        }
    }

    /// Gives the new object's id, unless there are 67 million already.
    pub fn insert(&self, object: T) -> Option<u64> {
        let mut unused = self.unused();
        let Place { segment, offset } = unused.vacated.pop().or_else(|| unused.take_next())?;
        let slots = self.segments[segment as usize].get_or_init(|| Slot::vacant(FIRST_SEGMENT << segment));
        let slot = &slots[offset as usize];
        let state = slot.state.load(Ordering::Acquire) + IDLE;
        // SAFETY: a vacant slot cannot be claimed, and this one is no longer among the unused.
        unsafe { *slot.object.get() = Some(object) };
        slot.state.store(state, Ordering::Release);
        Some(u64::from(state) << 32 | u64::from(TAG << TAG_SHIFT | segment << OFFSET_BITS | offset))
    }

    #[inline(always)]
    pub fn claim(&self, id: u64) -> Result<Claim<'_, T>, Refusal<'_>> {
        let (idle, Place { segment, offset }) = ((id >> 32) as u32, Self::place(id));
        let slot = self.segments.get(segment as usize).and_then(|slots| slots.get()?.get(offset as usize));
        let Slot { state, reentry, object, .. } = slot.filter(|_| idle % GENERATION == IDLE).ok_or(Refusal::Stale)?;
        let busy = idle - IDLE + BUSY;
        loop {
            return match state.compare_exchange(idle, busy, Ordering::Acquire, Ordering::Relaxed) {
                Ok(_) => Ok(Claim { object, state, afterwards: idle, reentry, id }),
                Err(found) if found == busy => Err(Refusal::Busy(reentry)),
                Err(found) if cfg!(any(test, feature = "studio")) && found == idle - IDLE + VISITED => {
                    std::thread::yield_now();
                    continue;
                }
                Err(_) => Err(Refusal::Stale),
            };
        }
    }

    /// Lends each object in turn, with the number of its slot. `visit` must claim nothing.
    ///
    /// One that another call has is waited for while `is_worth_waiting`, and then left out.
    #[cfg(any(test, feature = "studio"))]
    pub fn visit_all(&self, mut is_worth_waiting: impl FnMut(&Reentry) -> bool, mut visit: impl FnMut(usize, &mut T)) {
        for (number, slot) in self.segments.iter().map_while(OnceLock::get).flatten().enumerate() {
            let Slot { state, reentry, object, .. } = slot;
            let take = |found| (found % GENERATION == IDLE).then(|| found - IDLE + VISITED);
            loop {
                match state.fetch_update(Ordering::Acquire, Ordering::Relaxed, take) {
                    Ok(idle) => break visit(number, &mut Claim { object, state, afterwards: idle, reentry, id: 0 }),
                    Err(found) if found % GENERATION != VACANT && is_worth_waiting(reentry) => std::thread::yield_now(),
                    Err(_) => break,
                }
            }
        }
    }

    /// Drops the object of a claim from this table.
    pub fn remove(&self, mut claim: Claim<'_, T>) {
        // SAFETY: the slot is still busy.
        let _dropped_last = unsafe { (*claim.object.get()).take() };
        let (place, next) = (Self::place(claim.id), (claim.afterwards - IDLE).checked_add(GENERATION));
        claim.afterwards = next.unwrap_or(VACANT);
        drop(claim);
        // A slot whose generations have run out is never used again, or an old id would come back to life.
        if next.is_some() {
            self.unused().vacated.push(place);
        }
    }

    /// For the id of another table, the segment is out of range.
    #[inline(always)]
    fn place(id: u64) -> Place {
        Place { segment: (id as u32 ^ TAG << TAG_SHIFT) >> OFFSET_BITS, offset: id as u32 % (1 << OFFSET_BITS) }
    }

    fn unused(&self) -> MutexGuard<'_, Unused> {
        self.unused.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T, A> Slot<T, A> {
    fn vacant(count: u32) -> Box<[Self]> {
        let vacant = |_| Slot { alignment: [], state: VACANT.into(), reentry: Reentry::default(), object: None.into() };
        (0..count).map(vacant).collect()
    }
}

impl Unused {
    fn take_next(&mut self) -> Option<Place> {
        let place @ Place { segment, offset } = Some(self.next).filter(|next| (next.segment as usize) < SEGMENTS)?;
        let is_last = offset + 1 == FIRST_SEGMENT << segment;
        self.next =
            if is_last { Place { segment: segment + 1, offset: 0 } } else { Place { segment, offset: offset + 1 } };
        Some(place)
    }
}

impl<T> std::ops::Deref for Claim<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: an idle slot has an object, and it stays busy for as long as this claim lives.
        unsafe { (*self.object.get()).as_ref().unwrap_unchecked() }
    }
}

impl<T> std::ops::DerefMut for Claim<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`.
        unsafe { (*self.object.get()).as_mut().unwrap_unchecked() }
    }
}

impl<T> Drop for Claim<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.state.store(self.afterwards, Ordering::Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Numbers = Slots<i32, (), 2>;

    fn read(slots: &Numbers, id: u64) -> Result<i32, &'static str> {
        slots.claim(id).map(|claim| *claim).map_err(|it| if matches!(it, Refusal::Stale) { "stale" } else { "busy" })
    }

    fn remove(slots: &Numbers, id: u64) {
        slots.remove(slots.claim(id).ok().unwrap());
    }

    #[test]
    fn an_id_names_its_object_until_that_is_removed() {
        let slots = Numbers::new();
        let ids: Vec<_> = (0..5000).map(|number| slots.insert(number).unwrap()).collect();
        assert!(ids.iter().zip(0..).all(|(&id, number)| read(&slots, id) == Ok(number)));
        remove(&slots, ids[7]);
        let heir = slots.insert(-1).unwrap();
        assert_eq!(heir as u32, ids[7] as u32);
        let other_tags = [1, 2, 3].map(|bits| heir ^ bits << TAG_SHIFT);
        for stale in [ids[7], 0, u64::MAX, heir + (1 << 32), heir - (1 << 32)].into_iter().chain(other_tags) {
            assert_eq!(read(&slots, stale), Err("stale"));
        }
    }

    #[test]
    fn an_object_in_use_is_busy_and_others_can_come_and_go() {
        let slots = Numbers::new();
        let id = slots.insert(1).unwrap();
        let claim = slots.claim(id);
        remove(&slots, slots.insert(2).unwrap());
        assert_eq!(read(&slots, id), Err("busy"));
        drop(claim);
        assert_eq!(read(&slots, id), Ok(1));
    }

    #[test]
    fn a_slot_is_retired_when_its_generations_run_out() {
        let slots = Numbers::new();
        let first = slots.insert(0).unwrap();
        remove(&slots, first);
        slots.segments[0].get().unwrap()[0].state.store(0_u32.wrapping_sub(GENERATION), Ordering::Relaxed);
        remove(&slots, slots.insert(0).unwrap());
        assert_eq!(slots.insert(0).unwrap(), first + 1);
    }

    #[test]
    fn a_visit_leaves_out_only_what_stays_busy() {
        let slots = Numbers::new();
        let ids: Vec<_> = (0..100).map(|number| slots.insert(number).unwrap()).collect();
        remove(&slots, ids[1]);
        let (mut brief, _lasting, mut seen) = (slots.claim(ids[2]).ok(), slots.claim(ids[70]), Vec::new());
        slots.visit_all(|_| brief.take().is_some(), |_, number| seen.push(*number));
        assert_eq!(seen, Vec::from_iter((0..100).filter(|number| ![1, 70].contains(number))));
    }

    #[test]
    fn a_visit_makes_no_call_busy() {
        let slots = Numbers::new();
        let id = slots.insert(0).unwrap();
        std::thread::scope(|threads| {
            threads.spawn(|| (0..20_000).for_each(|_| slots.visit_all(|_| true, |_, total| *total += 1)));
            (0..20_000).for_each(|_| *slots.claim(id).ok().unwrap() += 1);
        });
        assert_eq!(read(&slots, id), Ok(40_000));
    }

    #[test]
    fn threads_never_have_one_object_at_once() {
        let slots = Numbers::new();
        let id = slots.insert(0).unwrap();
        let count = || (0..100_000).filter(|_| slots.claim(id).map(|mut total| *total += 1).is_ok()).count();
        let done = std::thread::scope(|threads| {
            let other = threads.spawn(count);
            count() + other.join().unwrap()
        });
        assert_eq!(read(&slots, id), Ok(done as i32));
    }
}
