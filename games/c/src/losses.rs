//! What the latest reload or restore dropped, and what a save is of.

use std::cell::RefCell;

use aicc_runtime::{Loss, LossKind, Origin};

use crate::error::guard;
use crate::{AiccResult, AiccText, pointers};

/// The sorts of thing that a reload or a restore can drop.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum AiccLossKind {
    /// The count of a `MaxSuccesses`, or of a `Repeat`, `Retry` or `ForEach` that was under way.
    Count = 0,
    /// A `Cooldown` that was still waiting.
    Cooldown = 1,
    /// A variable's value, or the fraction of a `Float` that became an `Int`.
    Variable = 2,
    /// A state that was active, or that history would have returned to.
    State = 3,
    /// An action, a wait or a loop that was running.
    Action = 4,
    /// Where a halted `Resume` or a `Cycle` would have begun, or which children a `Shuffle` had tried.
    Place = 5,
    /// Events that a `Got` was keeping.
    Event = 6,
    /// The time for which the `when` of a transition with `held` had been true.
    Held = 7,
    /// The value that the game had given a parameter, or its fraction if that became an `Int`.
    Tuning = 8,
    /// An event that was sent, and that the schema no longer has in that form.
    WaitingEvent = 9,
}

/// Something that a reload or a restore dropped.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccLoss {
    /// What sort of thing it was.
    pub kind: AiccLossKind,
    /// How many of that name were lost.
    pub times: u32,
    /// What the old behaviour called it, such as `gold` or `Combat.Melee`.
    pub name: AiccText,
}

/// The files that a blob or a save comes from, without their folders and extensions.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccOrigin {
    /// The behaviour's. It is empty for data of format version 1.
    pub behaviour: AiccText,
    /// The schema's. It is also empty if there is no schema, or that is written in place.
    pub schema: AiccText,
}

thread_local! {
    /// The losses as C sees them, and those whose names they point to.
    static LAST_LOSSES: RefCell<(Vec<AiccLoss>, Vec<Loss>)> = RefCell::default();
}

pub(crate) fn keep_losses(losses: Vec<Loss>) {
    let for_c = losses.iter().map(|loss| {
        let kind = match loss.kind {
            LossKind::Count => AiccLossKind::Count,
            LossKind::Cooldown => AiccLossKind::Cooldown,
            LossKind::Variable => AiccLossKind::Variable,
            LossKind::State => AiccLossKind::State,
            LossKind::Place => AiccLossKind::Place,
            LossKind::Event => AiccLossKind::Event,
            LossKind::Held => AiccLossKind::Held,
            LossKind::Tuning => AiccLossKind::Tuning,
            LossKind::WaitingEvent => AiccLossKind::WaitingEvent,
            _ => AiccLossKind::Action,
        };
        AiccLoss { kind, times: loss.times as u32, name: AiccText::borrowing(&loss.name) }
    });
    // Static destructors may call in after this thread's storage is gone.
    let _ = LAST_LOSSES.try_with({
        let kept = (for_c.collect(), losses);
        |last| last.replace(kept)
    });
}

/// Gives all that this thread's latest reload or restore dropped, and how many that is. They last until its next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_last_losses(losses: *mut *const AiccLoss, count: *mut usize) -> AiccResult {
    guard(|| {
        let (losses, count) = unsafe { (pointers::output(losses, "losses")?, pointers::output(count, "count")?) };
        let last = LAST_LOSSES.try_with(|last| (last.borrow().0.as_ptr(), last.borrow().0.len()));
        let (first, length) = last.unwrap_or((std::ptr::null(), 0));
        losses.write(first);
        count.write(length);
        Ok(())
    })
}

/// Tells which behaviour and schema a save or a blob is of. The texts point into `bytes`.
///
/// Errors: `BAD_DATA` if the bytes are neither.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_origin(bytes: *const u8, length: usize, origin: *mut AiccOrigin) -> AiccResult {
    guard(|| {
        let origin = unsafe { pointers::output(origin, "origin") }?;
        let found = Origin::read(unsafe { pointers::slice(bytes, length, "bytes") }?)?;
        let (behaviour, schema) = found.map_or(("", ""), |it| (it.behaviour, it.schema.unwrap_or_default()));
        origin.write(AiccOrigin { behaviour: AiccText::borrowing(behaviour), schema: AiccText::borrowing(schema) });
        Ok(())
    })
}
