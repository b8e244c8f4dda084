//! Loading blobs.

use aicc_runtime::registry;

use crate::error::guard;
use crate::game::Game;
use crate::handles::Handle;
use crate::{AiccBehaviour, AiccResult, pointers};

/// Counts the changes that break programs built against an earlier header.
pub const AICC_ABI: u32 = 1;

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

/// Gives up the handle. Agents that run the behaviour keep it alive. The null handle is no error.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_behaviour_free(behaviour: AiccBehaviour) -> AiccResult {
    guard(|| behaviour.free())
}
