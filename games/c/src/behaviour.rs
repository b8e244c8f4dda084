//! Loading blobs.

use std::cell::Cell;
use std::collections::BTreeSet;

use aicc_runtime::format::Item;
use aicc_runtime::glue::GroupItemId;
use aicc_runtime::{Time, registry};

use crate::error::guard;
use crate::game::Game;
use crate::handles::Handle;
use crate::session::Session;
use crate::{AiccBehaviour, AiccCallKind, AiccHost, AiccResult, pointers};

/// Counts the changes that break programs built against an earlier header.
pub const AICC_ABI: u32 = 2;

/// The `AICC_ABI` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_abi() -> u32 {
    AICC_ABI
}

/// Verifies a blob and links it to a schema. Both are copied. Generated code has the schema's bytes.
///
/// Errors: `BAD_DATA` if either is unsound, and `MISMATCH` if the blob needs what the schema lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_behaviour_load(
    schema: *const u8,
    schema_length: usize,
    blob: *const u8,
    blob_length: usize,
    behaviour: *mut AiccBehaviour,
) -> AiccResult {
    guard(|| {
        let behaviour = unsafe { pointers::output(behaviour, "behaviour") }?;
        let game = Game::new(unsafe { pointers::slice(schema, schema_length, "schema") }?)?;
        let blob = unsafe { pointers::slice(blob, blob_length, "blob") }?;
        behaviour.write(AiccBehaviour::new(registry::load(game, blob)?));
        Ok(())
    })
}

/// Checks that the host has every function that the behaviour may call, without calling any. Do so after each load.
///
/// Errors: `CALLBACK`, whose message names all that are missing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_behaviour_check_host(behaviour: AiccBehaviour, host: *const AiccHost) -> AiccResult {
    guard(|| {
        let (behaviour, unseen) = (behaviour.object()?, Cell::new(&[] as *const [u8]));
        let (game, mut session) = (behaviour.bindings(), Session::new(Time::ZERO, &unseen));
        let host = unsafe { game.accept_host(host) }?;
        let session = unsafe { session.with_host(&host) };
        // Linking has given each of these the schema's number for it.
        let imports = behaviour.blob().interface().items();
        let is_missing = |import: &Item<'_>| match game.schema.group_item(GroupItemId(import.link() as u16)) {
            _ if import.kind().is_function() => !session.confirms(AiccCallKind::HasFunction, import.link() as u32),
            Some((item, _)) if import.kind().is_group_item() => {
                !session.confirms(AiccCallKind::HasGroup, game.group_of(item))
            }
            _ => false,
        };
        let member =
            |it: Item<'_>| format!("`{}`", if it.kind().is_function() { it.name() } else { it.split_name().0 });
        let missing = Vec::from_iter(BTreeSet::from_iter(imports.filter(is_missing).map(member))).join(", ");
        let lacking = format!("the behaviour may call {missing}, for which the host has no function");
        if missing.is_empty() { Ok(()) } else { Err(AiccResult::Callback.because(lacking)) }
    })
}

/// Gives up the handle. Agents that run the behaviour keep it alive. The null handle is no error.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_behaviour_free(behaviour: AiccBehaviour) -> AiccResult {
    guard(|| behaviour.free())
}
