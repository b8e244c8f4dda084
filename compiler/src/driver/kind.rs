//! Tells what a file is meant as, whatever state it is in.

use crate::syntax::{self, ValueKind};
use crate::vocabulary::{FileKind, Word, Words};

/// `None` for the other RON in a game, such as scenes and settings.
pub fn kind_of(text: &str) -> Option<FileKind> {
    let root = syntax::parse(text).root;
    let ValueKind::Call(call) = &root.kind else {
        let written = text.get(root.span.range())?;
        return Some(FileKind::find(written.split(|c: char| !c.is_alphanumeric() && c != '_').next()?)?.0);
    };
    let names: Vec<&str> = call.fields.iter().filter_map(|field| Some(&*field.name.as_ref()?.text)).collect();
    let known = |word: &Word| names.iter().filter(|&&name| word.fields.iter().any(|field| field.name == name)).count();
    match FileKind::find(&call.name.as_ref()?.text) {
        // `Tree(height: 3)` has leaves.
        Some((kind, word)) => (names.is_empty() || known(word) > 0).then_some(kind),
        // The fields give away a misspelt `Tre(..)`.
        None => FileKind::MEANINGS.iter().copied().find(|kind| names.len() > 1 && known(kind.word()) == names.len()),
    }
}
