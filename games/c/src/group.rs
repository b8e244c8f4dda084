//! What a game does with a group.

use std::sync::{Mutex, MutexGuard, PoisonError};

use aicc_runtime::Time;
use aicc_runtime::dynamic::{Group, GroupLayout};
use aicc_runtime::format::{EntryKind, Interface, Item};
use aicc_runtime::glue::GroupItem;

use crate::error::{Result, guard};
use crate::game::Game;
use crate::handles::Handle;
use crate::migrate::offer_report;
use crate::signature::Field;
use crate::{AiccGroup, AiccReloaded, AiccResult, AiccTime, AiccValue, pointers};

pub(crate) struct SharedGroup {
    /// The hash of its layout, which generated code knows too.
    layout: u64,
    group: Mutex<Group>,
}

impl SharedGroup {
    /// It waits for other threads, which is safe since no callback runs while a group is locked.
    pub fn lock(&self) -> MutexGuard<'_, Group> {
        self.group.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes the group at a position in a schema, with its defaults. For generated code.
///
/// Errors: `BAD_DATA` if the schema is unsound, and `UNKNOWN` if it has no such group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_group_new(
    schema: *const u8,
    schema_length: usize,
    position: u32,
    group: *mut AiccGroup,
) -> AiccResult {
    guard(|| {
        let output = unsafe { pointers::output(group, "group") }?;
        let game = Game::new(unsafe { pointers::slice(schema, schema_length, "schema") }?)?;
        let group = game.new_group(position)?;
        let layout = GroupLayout::of(game.interface(), group.name()).fingerprint(game.interface());
        output.write(AiccGroup::new(SharedGroup { layout, group: Mutex::new(group) }));
        Ok(())
    })
}

/// Frees a group, which no host may lend from then on. The null handle is no error.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_group_free(group: AiccGroup) -> AiccResult {
    guard(|| group.free())
}

/// Reads the variable at a position in a group of this layout, or counts the holders of the token there. For
/// generated code.
///
/// Errors: `WRONG_SCHEMA` if the group's layout is another, and `UNKNOWN` if there is nothing at that position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_group_get_at(
    group: AiccGroup,
    layout: u64,
    position: u32,
    now: AiccTime,
    value: *mut AiccValue,
) -> AiccResult {
    with_item(group, layout, position, |schema, entry, item, bytes| {
        let raw = item.get(bytes, Time::from(now));
        unsafe { pointers::output(value, "value") }?.write(match entry.kind() {
            EntryKind::Token => AiccValue::from_value((raw.0[0] as i32).into()),
            _ => AiccValue::decode(&Field::of(schema, entry), raw),
        });
        Ok(())
    })
}

/// Writes the variable at a position in a group of this layout. A `Timer` goes on from `now`. For generated code.
///
/// Errors: those of `aicc_group_get_at`, and `WRONG_VALUE` if the value does not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_group_set_at(
    group: AiccGroup,
    layout: u64,
    position: u32,
    now: AiccTime,
    value: *const AiccValue,
) -> AiccResult {
    with_item(group, layout, position, |schema, entry, item, bytes| {
        item.set(
            bytes,
            unsafe { pointers::input(value, "value")?.encode(|| schema, &Field::of(schema, entry)) }?,
            Time::from(now),
        );
        Ok(())
    })
}

/// Writes all of the group to `buffer`, and how many bytes that takes to `length`.
///
/// Errors: `TOO_SMALL` if `capacity` is less than that. So to learn the length, call it with no buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_group_save(
    group: AiccGroup,
    now: AiccTime,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> AiccResult {
    guard(|| unsafe { pointers::write_bytes(group.object()?.lock().save(Time::from(now)), buffer, capacity, length) })
}

/// Makes the group the saved one, under the clock of `now`. `report` may be null.
///
/// Errors: `BAD_DATA` if the save is unsound, or of another group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_group_restore(
    group: AiccGroup,
    save: *const u8,
    length: usize,
    now: AiccTime,
    report: *mut AiccReloaded,
) -> AiccResult {
    guard(|| {
        let save = unsafe { pointers::slice(save, length, "save") }?;
        let restored = group.object()?.lock().restore(save, Time::from(now))?;
        unsafe { offer_report(report, restored) };
        Ok(())
    })
}

fn with_item(
    group: AiccGroup,
    layout: u64,
    position: u32,
    job: impl FnOnce(Interface<'_>, Item<'_>, GroupItem, &mut [u8]) -> Result,
) -> AiccResult {
    guard(|| {
        let shared = group.object()?;
        if shared.layout != layout {
            return Err(AiccResult::WrongSchema.because("the accessor is for another group"));
        }
        let unknown = || AiccResult::Unknown.because(format!("the group has no variable number {position}"));
        let mut group = shared.lock();
        let (schema, entry, item, bytes) = group.item_at(position as usize).ok_or_else(unknown)?;
        job(schema, entry, item, bytes)
    })
}
