//! The save loader, and the runtime on whatever agent or crowd that makes.

#![no_main]

use aicc_fuzz::{FRAMES, Forgery, seed_with};

libfuzzer_sys::fuzz_target!(init: seed_with("save", |it| [it.save(FRAMES), it.saved_crowd(FRAMES)]), |input: &[u8]| {
    if let Some(Forgery { original, container, .. }) = Forgery::read(input) {
        _ = aicc_exercise::save(&container, original, FRAMES);
    }
});
