//! Turns a file's syntax into its model, and finds every error on the way.
//!
//! A function returns `None` only if an error has been reported, in this file or in one that it needs, so its
//! callers report nothing more. That is how one mistake gives one error.
//!
//! Each part owns its state, and uses only those before it: `read`, `names`, `import`, `expression`, `renamed`, then `schema`,
//! `tree`, `graph`, `behaviour` and `scenario`.

mod behaviour;
mod expression;
mod graph;
mod import;
mod index;
mod names;
mod read;
mod renamed;
mod scenario;
mod schema;
mod size;
mod symbol;
mod tree;

use std::sync::Arc;

pub(crate) use import::{FileSummary, ImportResolver, Lookup, Search};
pub use index::{Index, Meaning, Reference, Region};
pub use names::Wanted;
pub use symbol::Symbol;

use self::behaviour::check_behaviour;
use self::import::Imports;
use self::read::{CallSite, Reader};
use self::scenario::check_scenario;
use self::schema::check_schema;
use crate::base::{Code, Problem, Source, Span};
use crate::model::Behaviour;
use crate::syntax::{Document, Value, ValueKind};
use crate::vocabulary::{FileKind, NodeKind, Words};

/// The result of checking one file.
pub(crate) struct Findings {
    /// `None` if not even the kind of file is clear.
    pub summary: Option<FileSummary>,
    /// Its errors, syntax errors included.
    pub problems: Vec<Problem>,
    /// The behaviours written in it: itself, or those inside a scenario.
    pub behaviours: Vec<Arc<Behaviour>>,
    pub index: Option<Index>,
}

/// Checks a parsed file, and makes its index if asked.
pub(crate) fn file(
    source: &Arc<Source>,
    document: &Document,
    resolver: &dyn ImportResolver,
    is_indexed: bool,
) -> Findings {
    let (file, mut behaviours) = (Reader::new(source, document, is_indexed), Vec::new());
    let imports = Imports { file: &file, resolver };
    let summary = file_kind(&file, &document.root).map(|(kind, call)| match kind {
        FileKind::Schema => FileSummary::Schema(check_schema(imports, &call, None)),
        FileKind::Tree | FileKind::Graph => {
            let behaviour = check_behaviour(imports, &call, kind);
            behaviours.extend(behaviour.model.clone());
            FileSummary::Behaviour(behaviour)
        }
        FileKind::Scenario => FileSummary::Scenario(check_scenario(imports, &call, &mut behaviours).map(Arc::new)),
    });
    let (problems, index) = file.finish();
    Findings { summary, problems, behaviours, index }
}

fn file_kind<'a>(file: &Reader<'a>, value: &'a Value) -> Option<(FileKind, CallSite<'a>)> {
    let Some(call) = CallSite::bracketed(value).filter(|call| !call.name.text.is_empty()) else {
        let help = "a file holds one `Tree(..)`, `Graph(..)`, `Schema(..)` or `Scenario(..)`";
        let start =
            Span { end: file.source.text().ceil_char_boundary(value.span.start as usize + 1) as u32, ..value.span };
        if !file.has_syntax_error(value.span) && value.kind != ValueKind::Error {
            file.error(Code::WrongForm, start, "this is not an aicc file", help);
        }
        return None;
    };
    let kind = match FileKind::find(call.name.text) {
        Some((kind, _)) => kind,
        None if NodeKind::find(call.name.text).is_some() => {
            let message = format!("`{}` is a node, not a kind of file", call.name.text);
            let help = format!("make it the root of a tree: `Tree(schema: .., root: {}(..))`", call.name.text);
            return file.fail(Code::WrongForm, call.name.span, message, help);
        }
        None => FileKind::find(file.unknown_word(call.name, FileKind::WORDS, "kind of file")?)?.0,
    };
    file.refer(call.name.span, || Meaning::Word(kind.word()));
    Some((kind, call))
}
