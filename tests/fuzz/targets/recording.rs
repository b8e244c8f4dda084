//! The reader of recordings, and the runtime on the schema and the agents that they hold.

#![no_main]

use aicc_fuzz::{Forgery, seed_with};

libfuzzer_sys::fuzz_target!(init: seed_with("recording", |example| Some(example.recording(3))), |input: &[u8]| {
    if let Some(Forgery { original, container, .. }) = Forgery::read(input) {
        _ = aicc_exercise::recording(&container, original);
    }
});
