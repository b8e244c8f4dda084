//! Reads and checks each file once, after those that it needs.
//!
//! Only checking a file tells which others it needs. If some are not ready, the attempt is dropped and made again
//! after theirs. The files that wait are on a list, so a chain of any length takes no stack.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aicc_runtime::format::Magic;
use aicc_runtime::limits::DEPTH;

use super::search::FileSearch;
use super::spelling::Spellings;
use super::{Compiled, Sources, path};
use crate::base::limits::INCLUDE_LEVELS;
use crate::base::{Code, Diagnostic, Problem, Severity, Source, Span};
use crate::check::{self, FileSummary, Findings, Index};
use crate::lower::{self, Detail};
use crate::syntax::{self, Document};
use crate::{generate, lint};

/// No file that compiles needs one that is further away. The results of a longer chain do not each list all of it.
const LONGEST_CHAIN: usize = 2 * DEPTH + INCLUDE_LEVELS + 4;

/// Every file that one compiler has met.
#[derive(Default)]
pub(super) struct Files {
    pub schemas: Option<PathBuf>,
    pub detail: Detail,
    pub entries: Vec<Entry>,
    /// By absolute path, if the working directory is known.
    ids: HashMap<PathBuf, FileId>,
    pub working_directory: Option<PathBuf>,
    pub listings: HashMap<PathBuf, Vec<String>>,
    pub spellings: Spellings,
    /// The bytes of all the sources that have been checked, and of the schemas among them.
    checked_bytes: usize,
    schema_bytes: usize,
    /// Each waits for the next.
    pub waiting: Vec<FileId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FileId(pub usize);

pub(super) struct Entry {
    /// As it was first reached.
    pub path: PathBuf,
    pub state: State,
}

pub(super) enum State {
    Unreadable(io::Error),
    Blob(Arc<[u8]>),
    Read(Arc<Source>),
    /// Some of the files that it needs are being checked.
    Waiting,
    Checked(Box<Checked>),
}

impl State {
    /// Whether there is no file at this path.
    pub fn is_absent(&self) -> bool {
        use io::ErrorKind::{NotADirectory, NotFound};
        matches!(self, State::Unreadable(error) if matches!(error.kind(), NotFound | NotADirectory))
    }
}

#[derive(Default)]
pub(super) struct Checked {
    source: Option<Arc<Source>>,
    pub summary: Option<FileSummary>,
    diagnostics: Vec<Diagnostic>,
    /// What it read or looked for.
    needs: Vec<FileId>,
    /// A file whose errors stop this one from compiling, which may be itself.
    broken: Option<FileId>,
    blob: Option<Vec<u8>>,
}

/// A file whose check has begun.
struct Attempt {
    id: FileId,
    source: Arc<Source>,
    document: Document,
    /// What it waits for, last first.
    unready: Vec<FileId>,
}

impl Files {
    pub fn new(sources: &dyn Sources, schemas: Option<PathBuf>, detail: Detail) -> Self {
        Files { schemas, detail, working_directory: sources.working_directory(), ..Files::default() }
    }

    pub fn compile(&mut self, sources: &dyn Sources, path: &Path) -> Compiled {
        let root = self.load(sources, path);
        let files = self.needed_by(root);
        let mut inputs: Vec<PathBuf> = files.iter().map(|file| self.entries[file.0].path.clone()).collect();
        inputs[0] = path::normalised(path);
        let Some(checked) = self.checked(root) else {
            let source = Arc::new(Source::new(&inputs[0], ""));
            let diagnostics = vec![Diagnostic::new(source, not_a_source(&self.entries[root.0].state))];
            return Compiled { blob: None, diagnostics, inputs, model: None };
        };
        let diagnostics = files.iter().filter_map(|&file| self.checked(file)).flat_map(|file| &file.diagnostics);
        let model = checked.summary.as_ref().filter(|_| checked.broken.is_none()).and_then(FileSummary::model);
        Compiled { blob: checked.blob.clone(), diagnostics: diagnostics.cloned().collect(), inputs, model }
    }

    /// Checks the file once more, this time noting what its names mean.
    pub fn index(&mut self, sources: &dyn Sources, path: &Path) -> Option<Index> {
        let id = self.load(sources, path);
        let source = self.checked(id)?.source.clone()?;
        let document = syntax::parse(source.text());
        let imports = FileSearch::new(self, sources, source.path());
        let mut index = check::file(&source, &document, &imports, true).index?;
        index.references.sort_by_key(|reference| reference.span);
        index.references.dedup_by_key(|reference| reference.span);
        Some(index)
    }

    /// Whether schemas and listings are more than a tenth of the work so far. A name costs about as much as a byte.
    pub fn is_mostly_shared(&self) -> bool {
        (self.schema_bytes + self.spellings.count()) * 10 > self.checked_bytes
    }

    /// Reads a file, unless it has been met before.
    pub fn open(&mut self, sources: &dyn Sources, path: &Path) -> FileId {
        let key = path::absolute(self.working_directory.as_deref(), path);
        *self.ids.entry(key).or_insert_with(|| {
            let (id, path) = (FileId(self.entries.len()), path::normalised(path));
            let state = match sources.read(&path) {
                Err(error) => State::Unreadable(error),
                Ok(bytes) if is_blob(&path, &bytes) => State::Blob(bytes.into()),
                Ok(bytes) => match Source::decode(&path, &bytes) {
                    Ok(source) => State::Read(Arc::new(source)),
                    Err(refusal) => State::Checked(Box::new(Checked {
                        diagnostics: vec![refusal],
                        broken: Some(id),
                        ..Checked::default()
                    })),
                },
            };
            self.entries.push(Entry { path, state });
            id
        })
    }

    /// Checks a file and those that it needs, unless that is done already.
    fn load(&mut self, sources: &dyn Sources, path: &Path) -> FileId {
        let root = self.open(sources, path);
        let mut attempts = Vec::from_iter(self.begin(root));
        while let Some(attempt) = attempts.last_mut() {
            if let Some(needed) = attempt.unready.pop() {
                attempts.extend(self.begin(needed));
                continue;
            }
            let imports = FileSearch::new(self, sources, attempt.source.path());
            let findings = check::file(&attempt.source, &attempt.document, &imports, false);
            let needs = imports.into_inner().into_needs();
            let is_unready = |file: &FileId| matches!(self.entries[file.0].state, State::Read(_));
            attempt.unready = needs.iter().rev().copied().filter(is_unready).collect();
            if attempt.unready.is_empty() {
                let bytes = attempt.source.text().len();
                self.checked_bytes += bytes;
                self.schema_bytes += if matches!(findings.summary, Some(FileSummary::Schema(_))) { bytes } else { 0 };
                self.entries[attempt.id.0].state = State::Checked(Box::new(self.finish(attempt, findings, needs)));
                self.waiting.pop();
                attempts.pop();
            }
        }
        root
    }

    fn begin(&mut self, id: FileId) -> Option<Attempt> {
        let State::Read(source) = &self.entries[id.0].state else { return None };
        let attempt =
            Attempt { id, source: Arc::clone(source), document: syntax::parse(source.text()), unready: Vec::new() };
        self.entries[id.0].state = State::Waiting;
        self.waiting.push(id);
        Some(attempt)
    }

    /// Lowers and warns, if all is well so far.
    fn finish(&self, attempt: &Attempt, findings: Findings, needs: Vec<FileId>) -> Checked {
        let Findings { summary, mut problems, behaviours, .. } = findings;
        let has_errors = |problems: &[Problem]| problems.iter().any(|it| it.code.severity() == Severity::Error);
        let broken_import = needs.iter().find_map(|&file| self.checked(file)?.broken);
        let mut blob = None;
        if broken_import.is_none() && !has_errors(&problems) {
            for behaviour in behaviours.iter().filter(|behaviour| behaviour.stands_alone()) {
                match lower::behaviour(behaviour, self.detail) {
                    Ok(lowered) => {
                        blob = Some(lowered.blob).filter(|_| matches!(summary, Some(FileSummary::Behaviour(_))))
                    }
                    Err(problem) => problems.push(*problem),
                }
            }
            let found = match &summary {
                Some(FileSummary::Schema(schema)) => generate::name_clashes(&schema.model),
                Some(FileSummary::Scenario(Some(scenario))) => lint::unreachable_results(scenario),
                _ => Vec::new(),
            };
            problems.extend(lint::file(&attempt.source, &attempt.document, found, &behaviours));
        } else {
            problems.extend(lint::file(&attempt.source, &attempt.document, Vec::new(), &[]));
        }
        let broken = has_errors(&problems).then_some(attempt.id).or(broken_import);
        problems.sort_by_key(|problem| problem.span.start);
        problems.dedup();
        let diagnostics = problems.into_iter().map(|it| Diagnostic::new(Arc::clone(&attempt.source), it)).collect();
        Checked { source: Some(Arc::clone(&attempt.source)), summary, diagnostics, needs, broken, blob }
    }

    fn checked(&self, file: FileId) -> Option<&Checked> {
        if let State::Checked(checked) = &self.entries[file.0].state { Some(checked) } else { None }
    }

    /// The file, and all that it read or looked for, nearest first.
    fn needed_by(&self, root: FileId) -> Vec<FileId> {
        let (mut files, mut seen, mut nearer) = (vec![root], HashSet::from([root]), 0);
        for _ in 0..LONGEST_CHAIN {
            let needs = files[nearer..].iter().filter_map(|&file| self.checked(file)).flat_map(|file| &file.needs);
            let further: Vec<FileId> = needs.copied().filter(|&file| seen.insert(file)).collect();
            if further.is_empty() {
                break;
            }
            nearer = files.len();
            files.extend(further);
        }
        files.extend(self.checked(root).and_then(|root| root.broken).filter(|broken| !seen.contains(broken)));
        files
    }
}

/// By its first bytes or by its name, so that a damaged blob is still explained as one.
pub fn is_blob(path: &Path, bytes: &[u8]) -> bool {
    // Saves and linked blobs differ only in the last letter.
    bytes.starts_with(&Magic::Blob.bytes()[..3]) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("aib"))
}

fn not_a_source(state: &State) -> Problem {
    let (code, message, help) = match state {
        _ if state.is_absent() => (Code::UnreadableFile, "there is no such file".into(), "check the path"),
        State::Unreadable(error) => {
            (Code::UnreadableFile, format!("this cannot be read: {error}"), "check that it is a file that you may read")
        }
        _ => (
            Code::WrongForm,
            "this is a compiled blob, not a source file".into(),
            "name the `.ron` file that it was built from, or look into it with `aicc inspect`",
        ),
    };
    Problem::new(code, Span::default(), message, help)
}
