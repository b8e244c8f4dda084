//! Turns a file's syntax into its model, and finds every error on the way.
//!
//! Whatever gives `None` has seen to it that an error is reported, here or in a file that this one needs, so its
//! callers go on quietly. That is how one mistake gives one error.

mod behaviour;
mod blob;
mod builtin;
mod call;
mod cycle;
mod declaration;
mod doubt;
mod expression;
mod fields;
mod form;
mod graph;
mod hook;
mod index;
mod name;
mod neighbour;
mod node;
mod operator;
mod order;
mod scenario;
mod schema;
mod scope;
mod size;
mod states;
mod step;
mod subtree;
mod symbol;
mod transition;
mod unknown;
mod wording;

use std::collections::HashSet;
use std::sync::Arc;

pub use index::{Index, Meaning, Reference, Region};
pub(crate) use neighbour::{Content, Lookup, Neighbours, Search};
pub use symbol::Symbol;
pub use unknown::Wanted;

use self::behaviour::BehaviourOutline;
use self::fields::Application;
use self::schema::SchemaOutline;
use self::scope::Scope;
use self::size::Size;
use crate::base::limits::ERRORS;
use crate::base::{Code, Problem, Source, Span, Speller};
use crate::model::{self, Behaviour, Scenario};
use crate::syntax::{Document, Value, ValueKind};
use crate::vocabulary::{FileKind, NodeKind, Words};

/// What other files need to know of one. Much of it is there even if the file has errors.
#[derive(Clone)]
pub(crate) enum Outline {
    Schema(Arc<SchemaOutline>),
    Behaviour(Arc<BehaviourOutline>),
    Scenario(Option<Arc<Scenario>>),
}

impl Outline {
    /// It means something only if neither the file nor those that it needs have errors.
    pub fn model(&self) -> Option<model::File> {
        match self {
            Outline::Schema(schema) => Some(model::File::Schema(Arc::clone(&schema.model))),
            Outline::Behaviour(behaviour) => behaviour.model.clone().map(model::File::Behaviour),
            Outline::Scenario(scenario) => scenario.clone().map(model::File::Scenario),
        }
    }

    pub fn schema(&self) -> Option<&model::Schema> {
        if let Outline::Schema(schema) = self { Some(&schema.model) } else { None }
    }
}

/// What came of checking one file.
pub(crate) struct Findings {
    /// `None` if not even the kind of file is clear.
    pub outline: Option<Outline>,
    /// Its errors, syntax errors included.
    pub problems: Vec<Problem>,
    /// The behaviours written in it: itself, or those inside a scenario.
    pub behaviours: Vec<Arc<Behaviour>>,
    pub index: Option<Index>,
}

/// Checks a parsed file, and fills the index if it is given one.
pub(crate) fn file<'a>(
    source: &'a Arc<Source>,
    document: &'a Document,
    neighbours: &'a mut dyn Neighbours,
    index: Option<Index>,
) -> Findings {
    let mut checker = Checker {
        source,
        document,
        neighbours,
        problems: Vec::new(),
        behaviours: Vec::new(),
        index,
        speller: Speller::default(),
        scope: Scope::default(),
        size: Size::default(),
        compared_schemas: HashSet::new(),
    };
    let outline = checker.root(&document.root);
    let problems = doubt::sift(source, document, checker.problems);
    Findings { outline, problems, behaviours: checker.behaviours, index: checker.index }
}

struct Checker<'a> {
    source: &'a Arc<Source>,
    document: &'a Document,
    neighbours: &'a mut dyn Neighbours,
    problems: Vec<Problem>,
    behaviours: Vec<Arc<Behaviour>>,
    index: Option<Index>,
    speller: Speller,
    scope: Scope,
    /// Of the behaviour being checked, so far.
    size: Size,
    /// The schemas of subtrees that were held against that behaviour's.
    compared_schemas: HashSet<*const SchemaOutline>,
}

impl<'a> Checker<'a> {
    fn root(&mut self, value: &'a Value) -> Option<Outline> {
        let Some(file) = Application::bracketed(value).filter(|file| !file.name.text.is_empty()) else {
            let help = "a file holds one `Tree(..)`, `Graph(..)`, `Schema(..)` or `Scenario(..)`";
            let start =
                Span { end: self.source.text().ceil_char_boundary(value.span.start as usize + 1) as u32, ..value.span };
            let is_explained = self.has_syntax_error(value.span) || value.kind == ValueKind::Error;
            return if is_explained {
                None
            } else {
                self.fail(Code::WrongForm, start, "this is not an aicc file", help)
            };
        };
        let kind = match FileKind::find(file.name.text) {
            Some((kind, _)) => kind,
            None if NodeKind::find(file.name.text).is_some() => {
                let message = format!("`{}` is a node, not a kind of file", file.name.text);
                let help = format!("make it the root of a tree: `Tree(schema: .., root: {}(..))`", file.name.text);
                return self.fail(Code::WrongForm, file.name.span, message, help);
            }
            None => FileKind::find(self.unknown_word(file.name, FileKind::WORDS, "kind of file")?)?.0,
        };
        self.refer(file.name.span, || Meaning::Word(kind.word()));
        Some(match kind {
            FileKind::Schema => Outline::Schema(self.schema(&file, false)),
            FileKind::Tree | FileKind::Graph => Outline::Behaviour(self.behaviour(&file, kind)),
            FileKind::Scenario => Outline::Scenario(self.scenario(&file).map(Arc::new)),
        })
    }

    fn report(&mut self, problem: Problem) {
        if self.problems.len() < ERRORS {
            self.problems.push(problem);
        } else if self.problems.len() == ERRORS {
            let message = format!("this file has more errors than the limit of {ERRORS}");
            self.problems.push(Problem::new(Code::LimitExceeded, problem.span, message, "mend the others first"));
        }
    }

    fn error(&mut self, code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Problem::new(code, span, message, help));
    }

    fn refuse<T>(&mut self, problem: Problem) -> Option<T> {
        self.report(problem);
        None
    }

    fn fail<T>(&mut self, code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.refuse(Problem::new(code, span, message, help))
    }

    /// Checks every item, also those after one that fails.
    fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut check: impl FnMut(&mut Self, I) -> Option<T>,
    ) -> Option<Vec<T>> {
        let items = items.into_iter();
        let (mut checked, mut is_whole) = (Vec::with_capacity(items.size_hint().0.min(1024)), true);
        for item in items {
            match check(self, item) {
                Some(item) => checked.push(item),
                None => is_whole = false,
            }
        }
        is_whole.then_some(checked)
    }

    fn has_syntax_error(&self, span: Span) -> bool {
        let first = self.document.problems.partition_point(|problem| problem.span.start < span.start);
        self.document.problems.get(first).is_some_and(|problem| problem.span.start <= span.end)
    }

    fn text(&self, span: Span) -> &'a str {
        self.source.text().get(span.range()).unwrap_or_default()
    }
}
