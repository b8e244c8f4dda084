//! The parser and the formatter, against `ron`.

#![no_main]

libfuzzer_sys::fuzz_target!(init: aicc_fuzz::seed_with_sources("syntax"), |input: &[u8]| aicc_exercise::syntax(input));
