//! Tells what a file is meant as, whatever state it is in.

use std::path::Path;

use crate::base::Source;
use crate::syntax::{self, Call, Document, Field, Value, ValueKind};
use crate::vocabulary::{FileKind, NodeKind, Word, Words};

/// Fields that other programs' files seldom have beside the rest of one of aicc's kinds.
const TELLING_FIELDS: [&str; 3] = ["schema", "behaviour", "blackboard"];

/// How much is looked at of a file that is too large or not valid text.
const OPENING_BYTES: usize = 64 << 10;

/// `None` for the other RON in a game, such as scenes and settings, and for what is too broken to tell.
pub fn kind_of(text: &str) -> Option<FileKind> {
    kind_of_root(&syntax::parse(text).root, text)
}

/// Whether a file is plainly another program's RON. One that is too broken to tell may be aicc's, so it is not.
pub fn is_foreign(path: &Path, bytes: &[u8]) -> bool {
    let source = Source::decode(path, bytes);
    let opening = || String::from_utf8_lossy(&bytes[..bytes.len().min(OPENING_BYTES)]);
    let text = source.as_ref().map_or_else(|_| opening(), |source| source.text().into());
    let Document { root, problems, .. } = syntax::parse(&text);
    // Much valid RON is a syntax error to aicc, so the errors inside brackets say nothing.
    let is_a_value =
        problems.is_empty() || matches!(root.kind, ValueKind::Call(_) | ValueKind::List(_) | ValueKind::Map(_));
    is_a_value && !is_node(&root) && kind_of_root(&root, &text).is_none()
}

fn kind_of_root(root: &Value, text: &str) -> Option<FileKind> {
    let ValueKind::Call(call) = &root.kind else {
        let written = text.get(root.span.range())?;
        return Some(FileKind::find(written.split(|c: char| !c.is_alphanumeric() && c != '_').next()?)?.0);
    };
    let name = call.name_text();
    match FileKind::MEANINGS.iter().copied().find(|kind| is_like(name, kind.word().name)) {
        Some(kind) => fits_its_name(call, name, kind.word()).then_some(kind),
        None => FileKind::MEANINGS.iter().copied().find(|kind| has_only_fields_of(call, kind.word())),
    }
}

/// Whether anything inside a `Tree(..)` or a `Tre(..)` bears the name out. `Tree(height: 3)` has leaves.
fn fits_its_name(call: &Call, name: &str, word: &Word) -> bool {
    let is_unfinished = field_names(call).next().is_none() && (name == word.name || call.fields.is_empty());
    let is_known = |name: &str| word.fields.iter().any(|field| is_like(name, field.name));
    is_unfinished || field_names(call).any(is_known) || holds_a_node(call)
}

/// The fields give away `Behaviour(schema: .., root: ..)`, but `Level(seed: .., steps: ..)` could be anybody's.
fn has_only_fields_of(call: &Call, word: &Word) -> bool {
    let names: Vec<&str> = field_names(call).collect();
    let is_telling = names.len() > 1 && names.iter().any(|name| TELLING_FIELDS.contains(name));
    let are_known = names.iter().all(|&name| word.fields.iter().any(|field| field.name == name));
    !names.is_empty() && are_known && (is_telling || holds_a_node(call))
}

fn field_names(call: &Call) -> impl Iterator<Item = &str> {
    call.fields.iter().filter_map(Field::name_text)
}

fn holds_a_node(call: &Call) -> bool {
    call.fields.iter().any(|field| is_node(&field.value))
}

/// Whether it is a built-in node around others. `Random(7)` could be anybody's.
fn is_node(value: &Value) -> bool {
    let ValueKind::Call(call) = &value.kind else { return false };
    let has_children =
        call.fields.iter().any(|field| matches!(field.value.kind, ValueKind::List(_) | ValueKind::Call(_)));
    has_children && NodeKind::find(call.name_text()).is_some()
}

/// Whether `written` is `word`, but for its case and one slip of the fingers. Short words are too near to others.
fn is_like(written: &str, word: &str) -> bool {
    let slips = usize::from(word.len() > 3);
    written.len().abs_diff(word.len()) <= slips
        && strsim::osa_distance(&written.to_lowercase(), &word.to_lowercase()) <= slips
}
