//! A generational arena whose objects are used by one call at a time, without a lock on the whole.
//!
//! Slots lie in segments that never move or go, so any id can be looked up at any time. One word in each slot holds its
//! generation and whether it is in use, so one compare-and-swap both checks an id and claims its object.

use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// The size of the first segment. Each later one is twice the last.
const FIRST_SEGMENT: u32 = 1024;
const SEGMENTS: usize = 21;
/// Set in the index of every id, so that none is zero or could be taken for another table's.
const TAG: u32 = 1 << 31;

// The low bits of a slot's state. The rest are its generation.
const VACANT: u32 = 0;
const IDLE: u32 = 1;
const BUSY: u32 = 2;
const GENERATION: u32 = 4;

pub(crate) struct Slots<T> {
    segments: [OnceLock<Box<[Slot<T>]>>; SEGMENTS],
    unused: Mutex<Unused>,
}

struct Slot<T> {
    state: AtomicU32,
    object: UnsafeCell<Option<T>>,
}

// SAFETY: only the thread that made a slot busy, or that took it from `Unused`, touches its object.
unsafe impl<T: Send> Sync for Slot<T> {}

struct Unused {
    vacated: Vec<u32>,
    /// No slot from here on has been used yet.
    next: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Stale,
    Busy,
}

/// A busy slot. Dropping it, as a panic also does, leaves the slot in the state `afterwards`.
struct Claim<'a, T> {
    slot: &'a Slot<T>,
    afterwards: u32,
}

impl<T> Slots<T> {
    pub const fn new() -> Self {
        Slots {
            segments: [const { OnceLock::new() }; SEGMENTS],
            unused: Mutex::new(Unused { vacated: Vec::new(), next: 0 }),
        }
    }

    /// Gives the new object's id, unless there are two billion already.
    pub fn insert(&self, object: T) -> Option<u64> {
        let mut unused = self.unused();
        let index = unused.vacated.pop().unwrap_or(unused.next);
        let (segment, offset) = place(index);
        let vacant = |_| Slot { state: AtomicU32::new(VACANT), object: UnsafeCell::new(None) };
        let slot =
            &self.segments.get(segment)?.get_or_init(|| (0..FIRST_SEGMENT << segment).map(vacant).collect())[offset];
        unused.next = unused.next.max(index + 1);
        let state = slot.state.load(Ordering::Acquire) + IDLE;
        // SAFETY: a vacant slot cannot be claimed, and this one is no longer among the unused.
        unsafe { *slot.object.get() = Some(object) };
        slot.state.store(state, Ordering::Release);
        Some(u64::from(state) << 32 | u64::from(index | TAG))
    }

    #[inline(always)]
    pub fn with<R>(&self, id: u64, job: impl FnOnce(&mut T) -> R) -> Result<R, Refusal> {
        self.claim(id)?.object().as_mut().map(job).ok_or(Refusal::Stale)
    }

    pub fn remove(&self, id: u64) -> Result<T, Refusal> {
        let mut claim = self.claim(id)?;
        let (object, next) = (claim.object().take(), (claim.afterwards - IDLE).checked_add(GENERATION));
        claim.afterwards = next.unwrap_or(VACANT);
        drop(claim);
        // A slot whose generations have run out is never used again, or an old id would come back to life.
        if next.is_some() {
            self.unused().vacated.push(id as u32 ^ TAG);
        }
        object.ok_or(Refusal::Stale)
    }

    #[inline(always)]
    fn claim(&self, id: u64) -> Result<Claim<'_, T>, Refusal> {
        let (idle, (segment, offset)) = ((id >> 32) as u32, place(id as u32 ^ TAG));
        let slot = self.segments.get(segment).and_then(|segment| segment.get()?.get(offset));
        let slot = slot.filter(|_| idle % GENERATION == IDLE).ok_or(Refusal::Stale)?;
        let busy = idle - IDLE + BUSY;
        match slot.state.compare_exchange(idle, busy, Ordering::Acquire, Ordering::Relaxed) {
            Ok(_) => Ok(Claim { slot, afterwards: idle }),
            Err(state) if state == busy => Err(Refusal::Busy),
            Err(_) => Err(Refusal::Stale),
        }
    }

    fn unused(&self) -> MutexGuard<'_, Unused> {
        self.unused.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The segment of an index, and its offset in that.
#[inline(always)]
fn place(index: u32) -> (usize, usize) {
    let position = u64::from(index) + u64::from(FIRST_SEGMENT);
    ((position.ilog2() - FIRST_SEGMENT.ilog2()) as usize, (position - (1 << position.ilog2())) as usize)
}

impl<T> Claim<'_, T> {
    #[inline(always)]
    fn object(&mut self) -> &mut Option<T> {
        // SAFETY: the slot stays busy for as long as this claim lives.
        unsafe { &mut *self.slot.object.get() }
    }
}

impl<T> Drop for Claim<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.slot.state.store(self.afterwards, Ordering::Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_names_its_object_until_that_is_removed() {
        let slots = Slots::new();
        let ids: Vec<_> = (0..5000).map(|number| slots.insert(number).unwrap()).collect();
        assert!(ids.iter().zip(0..).all(|(&id, number)| slots.with(id, |it| *it) == Ok(number)));
        assert_eq!(slots.remove(ids[7]), Ok(7));
        let heir = slots.insert(-1).unwrap();
        assert_eq!(heir as u32, ids[7] as u32);
        for stale in [ids[7], 0, u64::MAX, heir ^ u64::from(TAG), heir + (1 << 32), heir - (1 << 32)] {
            assert_eq!(slots.remove(stale), Err(Refusal::Stale));
        }
    }

    #[test]
    fn an_object_in_use_is_busy_and_others_can_come_and_go() {
        let slots = Slots::new();
        let id = slots.insert(1).unwrap();
        let inside = |_: &mut i32| (slots.remove(id), slots.remove(slots.insert(2).unwrap()));
        assert_eq!(slots.with(id, inside), Ok((Err(Refusal::Busy), Ok(2))));
        assert_eq!(slots.remove(id), Ok(1));
    }

    #[test]
    fn a_slot_is_retired_when_its_generations_run_out() {
        let slots = Slots::new();
        slots.remove(slots.insert(()).unwrap()).unwrap();
        slots.segments[0].get().unwrap()[0].state.store(0_u32.wrapping_sub(GENERATION), Ordering::Relaxed);
        let last = slots.insert(()).unwrap();
        slots.remove(last).unwrap();
        assert_eq!(slots.insert(()).unwrap() as u32, 1 | TAG);
    }

    #[test]
    fn threads_never_have_one_object_at_once() {
        let slots = Slots::new();
        let id = slots.insert(0).unwrap();
        let count = || (0..100_000).filter(|_| slots.with(id, |total| *total += 1).is_ok()).count();
        let done = std::thread::scope(|threads| {
            let other = threads.spawn(count);
            count() + other.join().unwrap()
        });
        assert_eq!(slots.remove(id), Ok(done));
    }
}
