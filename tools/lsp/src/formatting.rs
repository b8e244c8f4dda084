//! The layout of `aicc fmt`, as edits.

use std::time::Duration;

use aicc_compiler::base::Span;
use aicc_compiler::syntax;
use gen_lsp_types::{DocumentFormattingParams, TextEdit};
use lsp_server::Request;
use serde_json::{Value, json};
use similar::{DiffTag, TextDiff};

use super::workspace::{Document, Workspace};

/// After this long the edits become coarser, and no less right.
const TIME_LIMIT: Duration = Duration::from_millis(200);

/// Offers formatting for just the open files that are aicc's, to an editor that would else offer it for all RON.
#[derive(Default)]
pub struct Registration {
    /// The files for which it stands, as the protocol's document filters.
    filters: Vec<Value>,
    requests: i32,
}

impl Registration {
    /// The requests that bring the editor up to date.
    pub fn update(&mut self, workspace: &Workspace) -> Vec<Request> {
        let filters: Vec<Value> = workspace.documents().filter(|document| document.is_ours).map(filter).collect();
        if filters == self.filters {
            return Vec::new();
        }
        let mut offer = json!({ "id": "formatting", "method": "textDocument/formatting" });
        let mut requests = Vec::new();
        if !self.filters.is_empty() {
            // The protocol spells it so.
            requests.push(self.request("client/unregisterCapability", json!({ "unregisterations": [offer] })));
        }
        if !filters.is_empty() {
            offer["registerOptions"] = json!({ "documentSelector": filters });
            requests.push(self.request("client/registerCapability", json!({ "registrations": [offer] })));
        }
        self.filters = filters;
        requests
    }

    fn request(&mut self, method: &str, params: Value) -> Request {
        self.requests += 1;
        Request::new(self.requests.into(), method.into(), params)
    }
}

fn filter(document: &Document) -> Value {
    let uri: &str = document.uri.as_ref();
    match uri.split(':').next() {
        Some("file") => {
            let path = document.source.path().to_string_lossy().replace('\\', "/");
            // Globs have no escape, but `?` stands for any character.
            json!({ "scheme": "file", "pattern": path.replace(['*', '[', ']', '{', '}'], "?") })
        }
        scheme => json!({ "scheme": scheme, "language": "aicc" }),
    }
}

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
