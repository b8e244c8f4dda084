//! How a callback reaches the agent or the crowd whose call it is inside.
//!
//! The engine has that borrowed. So a callback reads the bytes that the engine last showed, and its changes wait in a
//! queue until the engine is done.

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use aicc_runtime::{Member, Time, View};

use crate::AiccResult;
use crate::change::{Change, Deferred};
use crate::error::{Error, Result};
use crate::game::{Game, GameProgram};

/// A call that is running the engine, as its callbacks see it.
pub(crate) struct Ongoing<'a> {
    pub game: &'a Game,
    /// There is none while agents move from one program to another.
    pub program: Option<&'a GameProgram>,
    /// The agent's bytes. They are valid during a callback.
    pub shown: Cell<*const [u8]>,
    pub deferred: &'a RefCell<Deferred>,
}

/// Tells which thread's callbacks may come in to a busy slot, and what they find there.
#[derive(Default)]
pub(crate) struct Reentry {
    /// Zero for none. A thread finds its own number here only if it stored that itself, so no ordering is needed.
    thread: AtomicUsize,
    ongoing: AtomicPtr<()>,
}

pub(crate) struct Open<'a>(&'a Reentry);

impl Drop for Open<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.thread.store(0, Ordering::Relaxed);
    }
}

impl Reentry {
    /// Lets this thread in until the result is dropped. The caller vouches that it will be.
    #[inline(always)]
    pub unsafe fn open<'a>(&'a self, ongoing: &'a Ongoing<'_>) -> Open<'a> {
        self.ongoing.store(ptr::from_ref(ongoing).cast_mut().cast(), Ordering::Relaxed);
        self.thread.store(this_thread(), Ordering::Relaxed);
        Open(self)
    }

    pub fn is_open_to_this_thread(&self) -> bool {
        self.thread.load(Ordering::Relaxed) == this_thread()
    }

    /// Runs `job` if this thread is inside a callback of the call that has the slot.
    pub fn enter<R>(&self, noun: &str, job: impl FnOnce(&Ongoing<'_>) -> Result<R>) -> Result<R> {
        if !self.is_open_to_this_thread() {
            return Err(
                AiccResult::Busy.because(format!("the {noun} is busy: another thread or a visitor is using it"))
            );
        }
        // SAFETY: the caller of `open` is further up this thread's stack, and so is what it stored.
        job(unsafe { &*self.ongoing.load(Ordering::Relaxed).cast() })
    }
}

/// A number that no other living thread has, and that is not zero.
#[inline(always)]
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| ptr::from_ref(mark).addr())
}

impl<'a> Ongoing<'a> {
    pub fn program(&self) -> Result<&'a GameProgram> {
        self.program.ok_or_else(|| not_from_callback("go by names during a reload or a restore"))
    }

    /// Keeps a change until the call ends, if it can be made.
    pub fn defer(&self, member: Option<Member>, change: Change<'_>) -> Result {
        let Deferred { changes, preview, .. } = &mut *self.deferred.borrow_mut();
        if let Change::Edit(edit) = &change {
            let program = self.program()?;
            preview.resize(program.agent_size(), 0);
            edit.apply_to_bytes(program, preview)?;
        }
        changes.push_back((member, change.into_owned()));
        Ok(())
    }

    /// What a lone agent is doing at this point of the call.
    pub fn view(&self, now: Time) -> Result<View<'_>> {
        Ok(self.program()?.view(self.bytes(), now))
    }

    /// Lends the bytes of a lone agent as they would be if the call ended now.
    pub fn preview<R>(&self, job: impl FnOnce(&[u8]) -> Result<R>) -> Result<R> {
        let Deferred { changes, preview, .. } = &mut *self.deferred.borrow_mut();
        if changes.is_empty() {
            return job(self.bytes());
        }
        preview.clear();
        preview.extend_from_slice(self.bytes());
        for (_, change) in &*changes {
            match change {
                Change::Write(variable, raw) => variable.store(&mut preview[self.blackboard_start()..], *raw),
                Change::Edit(edit) => edit.apply_to_bytes(self.program()?, preview)?,
                _ => {}
            }
        }
        job(preview)
    }

    /// It is counted from the end, which holds under either program of a reload.
    pub fn blackboard_start(&self) -> usize {
        self.bytes().len().saturating_sub(self.game.blackboard_bytes)
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: the engine showed them just before the callback that this thread is in, and waits for that to return.
        unsafe { &*self.shown.get() }
    }
}

#[cold]
pub(crate) fn not_from_callback(what: &str) -> Error {
    AiccResult::Busy.because(format!("the agent or its crowd is busy, and its own callbacks cannot {what}"))
}
