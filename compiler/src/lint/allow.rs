//! `// allow(code, ..)`, which silences warnings in the value that follows.

use std::collections::HashMap;

use crate::base::{Code, Problem, Severity, Span, Speller, quoted};
use crate::syntax::{Comment, Document, Value, ValueKind};

/// For each code, where it is silenced: in order, and without overlaps.
pub(crate) struct Allowances(HashMap<Code, Vec<Span>>);

impl Allowances {
    /// Also gives what is wrong with the comments.
    pub fn read(text: &str, document: &Document) -> (Allowances, Vec<Problem>) {
        let (mut silenced, mut problems) = (HashMap::<Code, Vec<Span>>::new(), Vec::new());
        let mut speller = Speller::default();
        for comment in &document.comments {
            let Some(words) = words(text, comment) else { continue };
            let Some(extent) = extent(&document.root, comment.next_token) else {
                // Where the syntax is broken, so is the idea of what follows.
                if document.problems.is_empty() {
                    let help = "move it to the line above the node, state or transition that it is meant for";
                    problems.push(Problem::new(
                        Code::UnknownAllow,
                        comment.span,
                        "no value follows this `allow`",
                        help,
                    ));
                }
                continue;
            };
            for word in words {
                let (code, problem) = warning_named(&text[word.range()], word, &mut speller);
                problems.extend(problem);
                if let Some(spans) = code.map(|code| silenced.entry(code).or_default())
                    && spans.last().is_none_or(|outer| outer.end < extent.end)
                {
                    spans.push(extent);
                }
            }
        }
        (Allowances(silenced), problems)
    }

    pub fn silence(&self, warning: &Problem) -> bool {
        let spans = self.0.get(&warning.code).map_or(&[][..], Vec::as_slice);
        let next = spans.partition_point(|span| span.end <= warning.span.start);
        spans.get(next).is_some_and(|span| span.start <= warning.span.start)
    }
}

/// Where the codes stand, if the comment is an `allow`. Whatever follows the closing bracket is the writer's reason.
fn words(text: &str, comment: &Comment) -> Option<Vec<Span>> {
    let whole = &text[comment.span.range()];
    let inside = whole.get(2..)?.trim_start().strip_prefix("allow(")?;
    let mut start = comment.span.end as usize - inside.len();
    let list = inside.split(')').next()?;
    let list = list.trim_end().strip_suffix(',').unwrap_or(list);
    let spans = list.split(',').map(|padded| {
        let word = start + padded.len() - padded.trim_start().len();
        start += padded.len() + 1;
        Span::from(word..word + padded.trim().len())
    });
    Some(spans.collect())
}

/// The warning that is meant, and what is wrong with the word. A misspelt one still counts, so that it is one mistake.
fn warning_named(word: &str, span: Span, speller: &mut Speller) -> (Option<Code>, Option<Problem>) {
    let problem = |message: String, help: &str| Problem::new(Code::UnknownAllow, span, message, help);
    let list = "`aicc explain` lists the warnings; write one as in `// allow(unused)`";
    match Code::named(word) {
        Some(code) if code.severity() == Severity::Warning => (Some(code), None),
        Some(_) => {
            let message = format!("`{word}` is an error, and only warnings can be allowed");
            (None, Some(problem(message, &format!("remove it; `aicc explain {word}` tells how to mend the error"))))
        }
        None if word.is_empty() => (None, Some(problem("the name of a warning is missing here".into(), list))),
        None => {
            let message = format!("there is no warning {}", quoted(word));
            let warnings = Code::ALL.iter().filter(|code| code.severity() == Severity::Warning);
            let meant = Code::nearest_among(word, warnings.copied(), speller);
            let problem = match meant.map(Code::name) {
                Some(name) => problem(message, &format!("did you mean `{name}`?")).with_fix(name),
                None => problem(message, list),
            };
            (meant, Some(problem))
        }
    }
}

/// The value that starts at `start`, or the field or the entry of a map that does.
fn extent(root: &Value, start: u32) -> Option<Span> {
    let (mut whole, mut value) = (root.span, root);
    while start > value.span.start && start > whole.start {
        (whole, value) = match &value.kind {
            ValueKind::List(items) => holding(items, start, |item| (item.span, item)),
            ValueKind::Map(entries) => holding(entries, start, |(key, value)| (key.span.to(value.span), value)),
            ValueKind::Call(call) => holding(&call.fields, start, |field| (field.span(), &field.value)),
            _ => None,
        }?;
    }
    Some(whole)
}

/// The item that the byte lies in, and its value.
fn holding<T>(items: &[T], byte: u32, parts: impl Fn(&T) -> (Span, &Value)) -> Option<(Span, &Value)> {
    let position = items.partition_point(|item| parts(item).0.end <= byte);
    items.get(position).map(parts).filter(|(span, _)| span.start <= byte)
}
