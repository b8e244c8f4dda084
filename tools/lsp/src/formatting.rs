//! The layout of `aicc fmt`, as edits.

use std::time::Duration;

use aicc_compiler::base::Span;
use aicc_compiler::syntax;
use gen_lsp_types::{DocumentFormattingParams, TextEdit};
use similar::{DiffTag, TextDiff};

use super::workspace::Workspace;

/// After this long the edits become coarser, and no less right.
const TIME_LIMIT: Duration = Duration::from_millis(200);

/// Only the lines that change are replaced, so that the cursor and folds stay where they are.
pub fn format(workspace: &Workspace, params: DocumentFormattingParams) -> Option<Vec<TextEdit>> {
    let document = workspace.ours(&params.text_document.uri)?;
    let (old, lines) = (document.source.text(), workspace.lines(document));
    let new = syntax::format(old).ok()?;
    let diff = TextDiff::configure().timeout(TIME_LIMIT).diff_lines(old, &new);
    let (mut edits, mut start) = (Vec::new(), 0);
    for operation in diff.ops() {
        let end = start + diff.old_slices()[operation.old_range()].iter().map(|line| line.len()).sum::<usize>();
        if operation.tag() != DiffTag::Equal {
            let new_text = diff.new_slices()[operation.new_range()].concat();
            edits.push(document.edit(&lines, Span::from(start..end), &new_text));
        }
        start = end;
    }
    Some(edits)
}
