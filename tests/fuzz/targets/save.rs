//! The save loader, and the runtime on whatever agent, draft or crowd that makes.

#![no_main]

use aicc_exercise::Example;
use aicc_fuzz::{FRAMES, Forgery, seed_with};

fn saves(example: &Example) -> Vec<Vec<u8>> {
    [[example.save(FRAMES), example.saved_crowd(FRAMES)], example.drafts(FRAMES)].concat()
}

libfuzzer_sys::fuzz_target!(init: seed_with("save", saves), |input: &[u8]| {
    if let Some(Forgery { original, container, .. }) = Forgery::read(input) {
        _ = aicc_exercise::save(&container, original, FRAMES);
    }
});
