//! Counts what the process takes from the heap, on request. At other times an allocation pays for one load.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
static LIVE: AtomicI64 = AtomicI64::new(0);
static PEAK: AtomicI64 = AtomicI64::new(0);

/// What a job took, in bytes asked for, so without the allocator's own overhead.
#[derive(Clone, Copy)]
pub struct Usage {
    pub allocations: u64,
    /// Allocated and not yet freed.
    pub live: i64,
    #[cfg_attr(not(feature = "command"), expect(dead_code))]
    pub peak: i64,
}

/// Runs a job and counts what all threads allocate meanwhile. Calls must not nest.
pub fn count<T>(job: impl FnOnce() -> T) -> (T, Usage) {
    ALLOCATIONS.store(0, Relaxed);
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    let result = job();
    IS_COUNTING.store(false, Relaxed);
    (result, so_far())
}

/// What the job in progress has taken.
pub fn so_far() -> Usage {
    Usage { allocations: ALLOCATIONS.load(Relaxed), live: LIVE.load(Relaxed), peak: PEAK.load(Relaxed) }
}

#[inline]
fn note(freed: usize, taken: usize) {
    if IS_COUNTING.load(Relaxed) {
        let growth = taken as i64 - freed as i64;
        ALLOCATIONS.fetch_add((taken > 0).into(), Relaxed);
        PEAK.fetch_max(LIVE.fetch_add(growth, Relaxed) + growth, Relaxed);
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each method hands its arguments to the system's allocator unchanged, and returns what that gives.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(layout.size(), size);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(layout.size(), 0);
        unsafe { System.dealloc(pointer, layout) }
    }
}
