//! Errors and warnings in the editor, and the fixes that they offer.

use std::collections::{BTreeMap, HashMap};

use aicc_compiler::base::printable;
use aicc_compiler::{Code, Diagnostic, Severity};
use gen_lsp_types::{self as lsp, CodeActionKind, PublishDiagnosticsParams, Uri};

use super::lines::Lines;
use super::workspace::{Document, Workspace};

/// Editors crawl with more than this in one file, and nobody reads that far.
const MOST: usize = 1000;

/// The longest fix that is quoted in a menu, in characters.
const LONGEST_TITLE: usize = 40;

/// What the editor shows now, by URI.
#[derive(Default)]
pub struct Published(BTreeMap<String, PublishDiagnosticsParams>);

impl Published {
    /// Brings the workspace up to date, and gives what the editor must be told.
    pub fn update(&mut self, workspace: &mut Workspace) -> Vec<PublishDiagnosticsParams> {
        if !workspace.check() {
            return Vec::new();
        }
        let mut before = std::mem::replace(&mut self.0, gather(workspace));
        let changed = self.0.iter().filter(|&(uri, now)| before.remove(uri).as_ref() != Some(now));
        let mut news: Vec<_> = changed.map(|(_, now)| now.clone()).collect();
        news.extend(before.into_values().map(|gone| PublishDiagnosticsParams::new(gone.uri, None, Vec::new())));
        news
    }
}

/// An open aicc file shows the diagnostics of its own check. A closed file is shown too, while an open one needs it.
fn gather(workspace: &Workspace) -> BTreeMap<String, PublishDiagnosticsParams> {
    let mut files = BTreeMap::new();
    for viewer in workspace.documents().filter(|document| document.is_ours) {
        let nothing = PublishDiagnosticsParams::new(viewer.uri.clone(), Some(viewer.version), Vec::new());
        files.insert(viewer.uri.to_string(), nothing);
        for (uri, found) in by_file(workspace, viewer) {
            if uri == viewer.uri || workspace.ours(&uri).is_none() {
                let lines = workspace.lines_of(&uri, found[0].source());
                let diagnostics = found.iter().take(MOST).map(|it| convert(it, &uri, &lines)).collect();
                let version = workspace.document(&uri).map(|document| document.version);
                files.insert(uri.to_string(), PublishDiagnosticsParams { uri, version, diagnostics });
            }
        }
    }
    files
}

fn by_file<'a>(workspace: &Workspace, viewer: &'a Document) -> impl Iterator<Item = (Uri, &'a [Diagnostic])> {
    let files = viewer.diagnostics().chunk_by(|one, next| one.path() == next.path());
    files.map(move |found| (workspace.uri(viewer, found[0].path()), found))
}

fn convert(diagnostic: &Diagnostic, uri: &Uri, lines: &Lines) -> lsp::Diagnostic {
    let related = diagnostic.notes().iter().map(|(span, note)| lsp::DiagnosticRelatedInformation {
        location: lsp::Location { uri: uri.clone(), range: lines.range(*span) },
        message: note.clone(),
    });
    let is_error = diagnostic.severity() == Severity::Error;
    let is_dead = matches!(diagnostic.code(), Code::Unused | Code::UnreachableChild | Code::StateNeverEntered);
    lsp::Diagnostic {
        range: lines.range(diagnostic.span()),
        severity: Some(if is_error { lsp::DiagnosticSeverity::Error } else { lsp::DiagnosticSeverity::Warning }),
        code: Some(diagnostic.code().name().to_owned().into()),
        source: Some("aicc".into()),
        message: format!("{}\nhelp: {}", printable(diagnostic.message()), printable(diagnostic.help())).into(),
        related_information: Some(related.collect()).filter(|notes: &Vec<_>| !notes.is_empty()),
        code_description: None,
        tags: is_dead.then(|| vec![lsp::DiagnosticTag::Unnecessary]),
        data: None,
    }
}

/// The fixes on the lines of the range, those that touch it first.
pub fn fixes(workspace: &Workspace, params: lsp::CodeActionParams) -> Option<Vec<lsp::CodeActionResponse>> {
    let document = workspace.ours(&params.text_document.uri)?;
    if params.context.only.is_some_and(|kinds| !kinds.contains(&CodeActionKind::QuickFix)) {
        return None;
    }
    let (uri, found) = by_file(workspace, document).find(|(uri, _)| *uri == document.uri)?;
    let (lines, asked) = (workspace.lines(document), params.range);
    let mut near: Vec<_> = found.iter().take(MOST).map(|it| (it, lines.range(it.span()))).collect();
    near.retain(|(_, range)| range.start.line <= asked.end.line && asked.start.line <= range.end.line);
    near.sort_by_key(|(_, range)| range.end < asked.start || asked.end < range.start);
    let action = |(diagnostic, _): (&Diagnostic, _)| {
        let fix = diagnostic.fix()?;
        let changes = HashMap::from([(uri.clone(), vec![document.edit(&lines, diagnostic.span(), fix)])]);
        let action = lsp::CodeAction {
            title: title(diagnostic, fix),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![convert(diagnostic, &uri, &lines)]),
            is_preferred: Some(true),
            edit: Some(lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() }),
            ..Default::default()
        };
        Some(action.into())
    };
    Some(near.into_iter().filter_map(action).collect())
}

fn title(diagnostic: &Diagnostic, fix: &str) -> String {
    let old = diagnostic.source().text().get(diagnostic.span().range()).unwrap_or_default();
    let is_quotable = |text: &str| !text.contains('\n') && text.chars().count() <= LONGEST_TITLE;
    let title = match (old.trim(), fix.trim()) {
        ("", new) if !new.is_empty() && is_quotable(new) => format!("Insert `{new}`"),
        (old, "") if !old.is_empty() && is_quotable(old) => format!("Remove `{old}`"),
        (old, new) if old != new && is_quotable(old) && is_quotable(new) => format!("Change `{old}` to `{new}`"),
        _ => format!("Fix: {}", diagnostic.message()),
    };
    printable(&title)
}
