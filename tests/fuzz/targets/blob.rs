//! The blob loader, and the runtime on whatever that accepts. The bytes after the blob are laid over an agent's.

#![no_main]

use aicc_fuzz::{FRAMES, Forgery, seed_with};

libfuzzer_sys::fuzz_target!(
    init: seed_with("blob", |example| Some([example.blob.clone(), vec![0; example.behaviour.agent_size()]].concat())),
    |input: &[u8]| {
        if let Some(Forgery { original, container, rest }) = Forgery::read(input) {
            _ = aicc_exercise::blob(&container, original, &rest, FRAMES);
        }
    }
);
