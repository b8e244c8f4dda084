//! The whole compiler, and the runtime on whatever that emits.

#![no_main]

use aicc_fuzz::seed_with_sources;

libfuzzer_sys::fuzz_target!(init: seed_with_sources("compiler"), |input: &[u8]| aicc_exercise::source(input));
