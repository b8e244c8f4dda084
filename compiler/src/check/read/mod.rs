//! Reads the plain forms of one file's RON, and collects what is found out about the file.

mod declaration;
mod fields;
mod follow_on;
mod slot;
mod term;
mod value;
mod wording;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

pub use self::declaration::{Entries, declared_twice, is_capitalised};
pub use self::fields::{Bound, Fields};
use self::follow_on::drop_follow_on_errors;
pub use self::slot::Slot;
pub use self::term::{CallSite, NameRef, Term};
pub use self::value::FieldValue;
pub use self::wording::{a_type, described, example, variants};
use crate::base::limits::ERRORS;
use crate::base::{Code, Problem, Source, Span, Speller};
use crate::check::{Index, Meaning, Reference, Region, Symbol};
use crate::model::Site;
use crate::syntax::{Document, Value};

/// The file that is being checked. Every part of the checker shares it, and reports to it.
pub struct Reader<'a> {
    pub source: &'a Arc<Source>,
    pub document: &'a Document,
    pub speller: Speller,
    problems: RefCell<Vec<Problem>>,
    /// Fixes for errors whose finder could not know what their place wants.
    fixes: RefCell<HashMap<Span, String>>,
    index: RefCell<Option<Index>>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Arc<Source>, document: &'a Document, is_indexed: bool) -> Self {
        let index =
            is_indexed.then(|| Index { source: Arc::clone(source), references: Vec::new(), regions: Vec::new() });
        let (speller, problems, fixes) = Default::default();
        Reader { source, document, speller, problems, fixes, index: index.into() }
    }

    /// The file's errors, syntax errors included, and its index.
    pub fn finish(self) -> (Vec<Problem>, Option<Index>) {
        let mut problems = drop_follow_on_errors(self.source, self.document, self.problems.take());
        let mut fixes = self.fixes.take();
        for problem in problems.iter_mut().filter(|problem| problem.fix.is_none()) {
            problem.fix = fixes.remove(&problem.span);
        }
        (problems, self.index.take())
    }

    /// Gives the error at a value a fix, if `reading` can tell from its text what is meant in this place.
    pub fn offer_fix(&self, value: &Value, reading: fn(&str) -> Option<String>) {
        let fix = reading(self.text(value.span).trim_matches('"'));
        self.fixes.borrow_mut().extend(fix.map(|fix| (value.span, fix)));
    }

    pub fn report(&self, problem: Problem) {
        let mut problems = self.problems.borrow_mut();
        if problems.len() < ERRORS {
            problems.push(problem);
        } else if problems.len() == ERRORS {
            let message = format!("this file has more errors than the limit of {ERRORS}");
            problems.push(Problem::new(Code::LimitExceeded, problem.span, message, "mend the others first"));
        }
    }

    pub fn problem_count(&self) -> usize {
        self.problems.borrow().len()
    }

    /// Adds to the help of the latest problems, as far as they lie within `span`.
    pub fn add_help(&self, span: Span, help: &str) {
        let is_within = |problem: &&mut Problem| span.start <= problem.span.start && problem.span.end <= span.end;
        self.problems
            .borrow_mut()
            .iter_mut()
            .rev()
            .take_while(is_within)
            .for_each(|it| it.help += &format!("; {help}"));
    }

    /// Whether `check` finds no problem. Nothing that it reports is kept.
    pub fn passes(&self, check: impl FnOnce()) -> bool {
        let (known, index) = (self.problem_count(), self.index.take());
        check();
        self.index.replace(index);
        self.problems.borrow_mut().drain(known..).count() == 0
    }

    pub fn error(&self, code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Problem::new(code, span, message, help));
    }

    pub fn refuse<T>(&self, problem: Problem) -> Option<T> {
        self.report(problem);
        None
    }

    pub fn fail<T>(&self, code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.refuse(Problem::new(code, span, message, help))
    }

    pub fn has_syntax_error(&self, span: Span) -> bool {
        let first = self.document.problems.partition_point(|problem| problem.span.start < span.start);
        self.document.problems.get(first).is_some_and(|problem| problem.span.start <= span.end)
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.source.text().get(span.range()).unwrap_or_default()
    }

    pub fn site(&self, span: Span) -> Site {
        Site { source: Arc::clone(self.source), span }
    }

    /// Tells the index what the name at `span` means. Defaults stand at no place, and are left out.
    pub fn refer(&self, span: Span, meaning: impl FnOnce() -> Meaning) {
        if let Some(index) = self.index.borrow_mut().as_mut().filter(|_| span != Span::default()) {
            index.references.push(Reference { span, meaning: meaning() });
        }
    }

    /// Tells the index of a declaration.
    pub fn note_declared(&self, symbol: &Symbol) {
        self.refer(symbol.declaration().site.span, || Meaning::Declared(symbol.clone()));
    }

    /// Tells the index which names can be used in `span`.
    pub fn note_region(&self, span: Span, symbols: impl Iterator<Item = Symbol>) {
        if let Some(index) = &mut *self.index.borrow_mut() {
            index.regions.push(Region { span, symbols: symbols.collect() });
        }
    }
}

/// Checks every item, also those after one that fails.
pub fn each<I, T>(items: impl IntoIterator<Item = I>, check: impl FnMut(I) -> Option<T>) -> Option<Vec<T>> {
    let mut is_whole = true;
    let mut checked: Vec<T> =
        items.into_iter().map(check).inspect(|item| is_whole &= item.is_some()).flatten().collect();
    checked.shrink_to_fit();
    is_whole.then_some(checked)
}

/// Checks a field that may be left out. The outer `None` is an error, and the inner an absent field.
pub fn optional<'a, T>(value: Option<&'a Value>, check: impl FnOnce(&'a Value) -> Option<T>) -> Option<Option<T>> {
    value.map_or(Some(None), |value| check(value).map(Some))
}
