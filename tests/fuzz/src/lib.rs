//! What the targets share: their seeds, and the form of a binary input.
//!
//! Such an input is two bytes that pick one of the [`examples`], a container, and whatever follows that.

use std::fs;
use std::path::Path;

use aicc_exercise::{Example, examples, mend_checksums, mend_lengths, source_files};

/// How long an agent runs in each way.
pub const FRAMES: usize = 6;

/// A binary input, with its lengths and checksums mended.
pub struct Forgery {
    pub original: &'static Example,
    pub container: Vec<u8>,
    pub rest: Vec<u8>,
}

impl Forgery {
    pub fn read(input: &[u8]) -> Option<Forgery> {
        let (&choice, container) = input.split_first_chunk()?;
        let mut container = container.to_vec();
        let rest = mend_lengths(&mut container);
        mend_checksums(&mut container);
        Some(Forgery { original: examples().get(usize::from(u16::from_le_bytes(choice)))?, container, rest })
    }
}

/// Adds the checkout's source files to a target's corpus.
pub fn seed_with_sources(target: &str) {
    seed(target, source_files().into_iter().map(|path| fs::read(path).unwrap()));
}

/// Adds the binary inputs that each example gives to a target's corpus.
pub fn seed_with<I: IntoIterator<Item = Vec<u8>>>(target: &str, containers: impl Fn(&Example) -> I) {
    let inputs = |(choice, example): (u16, _)| {
        containers(example).into_iter().map(move |container| [choice.to_le_bytes().into(), container].concat())
    };
    seed(target, (0..=u16::MAX).zip(examples()).flat_map(inputs));
}

fn seed(target: &str, inputs: impl Iterator<Item = Vec<u8>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (number, input) in inputs.enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), input).unwrap();
    }
}
