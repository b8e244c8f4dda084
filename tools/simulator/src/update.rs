//! `--update`: rewrites the `Expect` lists that failed, and not a byte outside them.

use aicc_compiler::base::text::ron_string;
use aicc_compiler::base::{Source, Span};
use aicc_compiler::syntax::{self, COLUMNS, ValueKind};
use similar::DiffTag;

use crate::{Diff, Failure, FailureKind};

/// The text of a scenario with the list of each failed `Expect` replaced by what happened.
pub fn with_updated_lists(source: &Source, failures: &[Failure]) -> String {
    let (old, mut new, mut copied) = (source.text(), String::new(), 0);
    for failure in failures {
        if let FailureKind::Expect { list, expected, actual, .. } = &failure.kind {
            new += &old[copied..list.start as usize];
            new += &List::read(old, *list).rewritten(&Diff::new(expected, actual));
            copied = list.end as usize;
        }
    }
    new + &old[copied..]
}

/// A list as it is written.
struct List<'a> {
    /// Its lines, and then one with no literal for the comments after the last.
    items: Vec<Item<'a>>,
    /// What shares a line with its opening bracket, and with its closing one.
    before: &'a str,
    after: &'a str,
    is_on_one_line: bool,
    indent: String,
}

#[derive(Default)]
struct Item<'a> {
    comments_above: Vec<&'a str>,
    literal: &'a str,
    comments_after: Vec<&'a str>,
}

impl<'a> List<'a> {
    fn read(file: &'a str, span: Span) -> List<'a> {
        let text = &file[span.range()];
        let document = syntax::parse(text);
        let literals = if let ValueKind::List(values) = document.root.kind { values } else { Vec::new() };
        let item = |literal| Item { literal, ..Item::default() };
        let mut items: Vec<_> =
            literals.iter().map(|value| item(&text[value.span.range()])).chain([item("")]).collect();
        for comment in &document.comments {
            let next = literals.partition_point(|value| value.span.start < comment.span.start);
            let follows =
                |last: &usize| !text[literals[*last].span.end as usize..comment.span.start as usize].contains('\n');
            match next.checked_sub(1).filter(follows) {
                Some(last) => items[last].comments_after.push(&text[comment.span.range()]),
                None => items[next].comments_above.push(&text[comment.span.range()]),
            }
        }

        let before = line_before(file, span.start);
        let after = file[span.end as usize..].lines().next().unwrap_or_default();
        let own_indent =
            literals.first().map(|first| line_before(text, first.span.start)).filter(|it| it.trim().is_empty());
        let one_level = if before.starts_with('\t') { "\t" } else { "    " };
        let indent = own_indent.map_or_else(|| indent_of(before).to_owned() + one_level, Into::into);
        List { items, before, after, is_on_one_line: !text.contains('\n') && document.comments.is_empty(), indent }
    }

    fn rewritten(&self, diff: &Diff<'_>) -> String {
        let mut rows = Vec::new();
        for (tag, old, new) in diff.steps.iter().map(|step| step.as_tag_tuple()) {
            let (old, new) = (self.items.get(old).unwrap_or_default(), &diff.actual[new]);
            // A line that takes the place of another takes its comments too.
            for position in 0..old.len().max(new.len()) {
                let (item, line) = (old.get(position), new.get(position));
                let kept = item.filter(|_| tag == DiffTag::Equal).map(|item| item.literal.to_owned());
                push_rows(&mut rows, item, kept.or_else(|| line.map(|line| ron_string(line))));
            }
        }
        push_rows(&mut rows, self.items.last(), None);

        let flat = format!("[{}]", rows.join(" ").trim_end_matches(','));
        let width: usize = [self.before, &flat, self.after].iter().map(|part| part.chars().count()).sum();
        // An empty list is how one asks for a trace, which reads best with a line for each line.
        let was_flat = self.is_on_one_line && (!diff.expected.is_empty() || rows.len() == 1);
        if rows.is_empty() || was_flat && width <= COLUMNS {
            return flat;
        }
        let rows: String = rows.iter().map(|row| format!("{}{row}\n", self.indent)).collect();
        format!("[\n{rows}{}]", indent_of(self.before))
    }
}

/// The comments of a line that is gone stay where it was.
fn push_rows(rows: &mut Vec<String>, item: Option<&Item<'_>>, literal: Option<String>) {
    let (above, after) = item.map_or((&[][..], &[][..]), |item| (&item.comments_above, &item.comments_after));
    rows.extend(above.iter().map(|&comment| comment.into()));
    let row: Vec<_> =
        literal.map(|literal| literal + ",").into_iter().chain(after.iter().map(|&it| it.into())).collect();
    rows.extend((!row.is_empty()).then(|| row.join(" ")));
}

fn line_before(text: &str, offset: u32) -> &str {
    text[..offset as usize].rsplit('\n').next().unwrap_or_default()
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
