//! The loader of a group's save, and the runtime on agents that share whatever group that makes.

#![no_main]

use aicc_fuzz::{FRAMES, Forgery, seed_with};

libfuzzer_sys::fuzz_target!(init: seed_with("group", |example| example.group_save(FRAMES)), |input: &[u8]| {
    if let Some(Forgery { original, container, .. }) = Forgery::read(input) {
        _ = aicc_exercise::group_save(&container, original, FRAMES);
    }
});
