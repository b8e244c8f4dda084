//! What stands for the link in a build without the feature `studio`.

use aicc_runtime::Time;

use crate::AiccResult;
use crate::error::Result;

pub(crate) fn open(_name: &str) -> Result {
    Err(AiccResult::Unsupported.because(
        "this build of aicc_c has no link to the studio: use the library in the archive's lib/studio, \
         or build one with `cargo build --release -p aicc-c --features studio`",
    ))
}

pub(crate) fn update(_now: Time) -> Result {
    Ok(())
}

pub(crate) fn is_paused() -> bool {
    false
}

pub(crate) fn close() {}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use crate::*;

    #[test]
    fn opening_says_how_to_get_the_link_and_the_game_runs_on() {
        assert!(!aicc_studio_is_available());
        assert_eq!(unsafe { aicc_studio_open(c"Arena".as_ptr()) }, AiccResult::Unsupported);
        assert!(unsafe { CStr::from_ptr(aicc_last_error()) }.to_string_lossy().contains("--features studio"));
        assert_eq!([aicc_studio_update(aicc_seconds(1.0)), aicc_studio_close()], [AiccResult::Ok; 2]);
        assert!(!aicc_studio_is_paused());
    }
}
