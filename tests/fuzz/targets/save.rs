//! The save loader, and the runtime on whatever agent that makes.

#![no_main]

use aicc_fuzz::{FRAMES, Forgery, seed_with};

libfuzzer_sys::fuzz_target!(init: seed_with("save", |example| Some(example.save(FRAMES))), |input: &[u8]| {
    if let Some(Forgery { original, container, .. }) = Forgery::read(input) {
        _ = aicc_exercise::save(&container, original, FRAMES);
    }
});
