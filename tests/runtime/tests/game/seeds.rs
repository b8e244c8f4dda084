//! What the fuzzers start from must have all of the language and of the format, and pass their checks.

use std::collections::HashSet;
use std::fs;

use aicc_compiler::vocabulary::{Builtin, FileKind, NodeKind, Record, StepWord, TypeWord, Words};
use aicc_exercise::{checkout, examples, source_files};
use aicc_runtime::format::{Directory, Magic, Section};

#[test]
fn the_sources_have_every_word() {
    let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let text: String =
        source_files().into_iter().chain([checkout().join("tests/fuzz/language.dict")]).map(read).collect();
    let seen: HashSet<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let words = [FileKind::WORDS, NodeKind::WORDS, StepWord::WORDS, TypeWord::WORDS, Builtin::WORDS];
    let fields = FileKind::WORDS.iter().chain(Record::WORDS).flat_map(|word| word.fields).map(|field| field.name);
    let names = words.into_iter().flatten().map(|word| word.name).chain(fields);
    assert_eq!(Vec::from_iter(names.filter(|name| !seen.contains(name))), [""; 0]);
}

#[test]
fn the_binaries_have_every_section() {
    let mut missing = Section::ALL.to_vec();
    for example in examples() {
        let own = [
            (example.blob.clone(), Magic::Blob),
            (example.save(2), Magic::Save),
            (example.saved_crowd(2), Magic::SavedCrowd),
            (example.recording(2), Magic::Recording),
        ];
        for (bytes, magic) in own.into_iter().chain(example.group_save(2).map(|save| (save, Magic::SavedGroup))) {
            let directory = Directory::read(&bytes, magic).unwrap();
            missing.retain(|&section| directory.range(section).is_empty());
        }
    }
    assert_eq!(missing, []);
}

#[test]
fn the_cases_of_lists_squads_and_tuning_pass_the_checks() {
    let is_chosen = |path: &&std::path::PathBuf| {
        ["lists", "reuse", "squads", "tuning"]
            .iter()
            .any(|it| path.starts_with(checkout().join("tests/cases").join(it)))
    };
    source_files().iter().filter(is_chosen).for_each(|path| aicc_exercise::source(&fs::read(path).unwrap()));
}
