//! The documents that are open, and the compiler's view of them: an open buffer hides the file on disk.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{self, Path, PathBuf};

use aicc_compiler::base::limits::FILE_BYTES;
use aicc_compiler::base::{Source, Span};
use aicc_compiler::check::Index;
use aicc_compiler::driver::{identity, kind_of};
use aicc_compiler::{Compiler, Diagnostic, Disk, Overlay, Sources};
use aicc_runtime::library::Inputs;
use gen_lsp_types::{TextDocumentContentChangeEvent as Change, TextEdit, Uri};

use super::client::Client;
use super::lines::{BYTE_ORDER_MARK, Lines};
use super::uri;

pub struct Workspace {
    pub client: Client,
    schemas: Option<PathBuf>,
    /// By URI.
    documents: BTreeMap<String, Document>,
    /// Something has been opened, edited or closed since the last check.
    is_edited: bool,
}

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub source: Source,
    /// It is aicc's, and not some other RON.
    pub is_ours: bool,
    /// As the editor sent it.
    text: String,
    identity: PathBuf,
    /// `None` until it is checked again.
    report: Option<Report>,
}

/// What a check found, and what it depended on.
#[derive(Default)]
struct Report {
    diagnostics: Vec<Diagnostic>,
    identities: HashSet<PathBuf>,
    on_disk: Inputs,
}

/// What lies under the open buffers: the disk, unless a link there leads to one of them.
pub struct Fallback<'a> {
    workspace: &'a Workspace,
    viewer: &'a Document,
    on_disk: &'a Inputs,
}

impl Workspace {
    pub fn new(schemas: Option<&Path>) -> Workspace {
        let schemas = schemas.map(|folder| path::absolute(folder).unwrap_or_else(|_| folder.into()));
        Workspace { client: Client::default(), schemas, documents: BTreeMap::new(), is_edited: false }
    }

    pub fn put(&mut self, uri: Uri, version: i32, text: String) {
        let path = uri::to_path(&uri);
        let identity = identity(&path);
        self.outdate(&identity);
        let source = Source::new(path, text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text));
        let is_ours = kind_of(source.text()).is_some();
        self.documents
            .insert(uri.to_string(), Document { uri, version, source, is_ours, text, identity, report: None });
    }

    /// The server asks for whole texts, but takes parts too.
    pub fn change(&mut self, uri: Uri, version: i32, changes: Vec<Change>) {
        for change in changes {
            let text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let Some(document) = self.document(&uri) else { continue };
                    let mut text = document.source.text().to_owned();
                    text.replace_range(self.lines(document).span(part.range).range(), &part.text.replace("\r\n", "\n"));
                    let mark = document.has_mark().then_some(BYTE_ORDER_MARK);
                    String::from_iter(mark) + &document.with_line_ends(&text)
                }
            };
            self.put(uri.clone(), version, text);
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(document) = self.documents.remove(uri.as_ref()) {
            self.outdate(&document.identity);
        }
    }

    pub fn close_all(&mut self) {
        self.documents.clear();
        self.is_edited = true;
    }

    fn outdate(&mut self, identity: &Path) {
        self.is_edited = true;
        for document in self.documents.values_mut() {
            document.report.take_if(|report| report.identities.contains(identity));
        }
    }

    /// Checks the documents whose text or inputs have changed, and tells whether there may be news.
    pub fn check(&mut self) -> bool {
        let is_stale = |document: &&Document| document.report.as_ref().is_none_or(|it| it.on_disk.has_changed());
        let stale: Vec<Uri> = self.documents().filter(is_stale).map(|document| document.uri.clone()).collect();
        for uri in &stale {
            // Should the compiler panic, it is not asked again until the next edit.
            self.set_report(uri, Report::default());
            if let Some(document) = self.ours(uri) {
                let on_disk = Inputs::default();
                let compiled =
                    self.compiler(self.sources(document, &document.text, &on_disk)).compile(document.source.path());
                let identities = compiled.inputs.iter().map(|path| identity(path)).collect();
                self.set_report(uri, Report { diagnostics: compiled.diagnostics, identities, on_disk });
            }
        }
        std::mem::take(&mut self.is_edited) || !stale.is_empty()
    }

    fn set_report(&mut self, uri: &Uri, report: Report) {
        if let Some(document) = self.documents.get_mut(uri.as_ref()) {
            document.report = Some(report);
        }
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.get(uri.as_ref())
    }

    pub fn ours(&self, uri: &Uri) -> Option<&Document> {
        self.document(uri).filter(|document| document.is_ours)
    }

    /// The files as `viewer` sees them, were its own text this.
    pub fn sources<'a>(&'a self, viewer: &'a Document, text: &str, on_disk: &'a Inputs) -> Overlay<Fallback<'a>> {
        let fallback = Overlay::new(Fallback { workspace: self, viewer, on_disk });
        let buffers = self.documents().fold(fallback, |overlay, it| overlay.with(it.source.path(), &*it.text));
        buffers.with(viewer.source.path(), text)
    }

    pub fn compiler<S: Sources>(&self, sources: S) -> Compiler<S> {
        self.schemas.iter().fold(Compiler::new(sources), Compiler::schemas)
    }

    /// What the names in a file mean: in `viewer`, or in one that it needs.
    pub fn index(&self, viewer: &Document, path: &Path) -> Option<Index> {
        self.compiler(self.sources(viewer, &viewer.text, &Inputs::default())).index(path)
    }

    pub fn lines<'a>(&self, document: &'a Document) -> Lines<'a> {
        Lines::new(document.source.text(), self.client.encoding, document.has_mark())
    }

    /// The open document that a path means to `viewer`. Through a link, one file can be open twice.
    fn opened<'a>(&'a self, viewer: &'a Document, identity: &Path) -> Option<&'a Document> {
        std::iter::once(viewer).chain(self.documents()).find(|document| document.identity == identity)
    }

    /// How the editor knows a file that `viewer` needs, open or not.
    pub fn uri(&self, viewer: &Document, path: &Path) -> Uri {
        self.opened(viewer, &identity(path)).map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }

    /// The lines of such a file. Editors drop the byte order mark of one that they have yet to open.
    pub fn lines_of<'a>(&self, uri: &Uri, source: &'a Source) -> Lines<'a> {
        Lines::new(source.text(), self.client.encoding, self.document(uri).is_some_and(Document::has_mark))
    }
}

impl Document {
    /// What the last check found, here and in the files that this one needs.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.report.as_ref().map_or(&[], |report| &report.diagnostics)
    }

    pub fn edit(&self, lines: &Lines, span: Span, new_text: &str) -> TextEdit {
        TextEdit { range: lines.range(span), new_text: self.with_line_ends(new_text) }
    }

    fn with_line_ends(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.source.encode(text)).into()
    }

    fn has_mark(&self) -> bool {
        self.text.starts_with(BYTE_ORDER_MARK)
    }
}

impl Sources for Fallback<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(document) = self.workspace.opened(self.viewer, &identity(path)) {
            return Ok(document.text.clone().into());
        }
        // A half-typed path may name a pipe or a huge archive, which must not be read over and over.
        self.on_disk.read_up_to(path, FILE_BYTES as u64).unwrap_or_else(|| Disk.read(path))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}
