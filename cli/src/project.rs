//! Finds the files that a command is about, and compiles them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{fs, panic, thread};

use aicc_compiler::disk::discover;
use aicc_compiler::source::Source;
use aicc_compiler::syntax::{self, ValueKind};
use aicc_compiler::{Compiled, Compiler, Sources};
use aicc_runtime::watch::Inputs;

use crate::exit::Error;
use crate::missing::cannot_read;

pub const DEFAULT_ROOT: &str = "trees";

/// How many files share a compiler, and so what it has read. It is fixed, so that no result depends on the number of
/// cores, and small, so that memory does not grow with the project.
const BATCH: usize = 50;

/// A file that fails with more inputs than this may have had thousands read for it.
const LONG_CHAIN: usize = 2 * BATCH;

/// As much as the main thread has on most systems.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Paths {
    /// Files, and folders to search for .ron files [default: trees]
    pub paths: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Schemas {
    /// Look for schemas here, instead of in the nearest schemas/ folder
    #[arg(long, value_name = "DIR")]
    schemas: Option<PathBuf>,
}

/// A source file that was named or found.
#[derive(PartialEq, Eq)]
pub struct Found {
    pub path: PathBuf,
    /// Its path from the folder that was searched, or else its name.
    pub relative: PathBuf,
}

impl Paths {
    pub fn roots(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { vec![DEFAULT_ROOT.into()] } else { self.paths.clone() }
    }

    /// At least one file, and none twice.
    pub fn find(&self) -> Result<Vec<Found>, Error> {
        if self.paths.is_empty() && !Path::new(DEFAULT_ROOT).exists() {
            return Err(Error::new(format_args!("there is no `{DEFAULT_ROOT}` folder here"))
                .help("name the files or folders to use, or start a project with `aicc init`"));
        }
        let (roots, mut seen, mut files) = (self.roots(), HashSet::new(), Vec::new());
        for root in &roots {
            let is_folder = fs::metadata(root).map_err(cannot_read(root, DEFAULT_ROOT))?.is_dir();
            let base = if is_folder { Some(root.as_path()) } else { root.parent() };
            for path in discover(root).map_err(Error::new)? {
                if seen.insert(identity(&path)) {
                    let relative = base.and_then(|base| path.strip_prefix(base).ok()).unwrap_or(&path).into();
                    files.push(Found { path, relative });
                }
            }
        }
        if files.is_empty() { Err(self.lack(".ron files")) } else { Ok(files) }
    }

    /// The error that the paths hold no such things.
    pub fn lack(&self, things: &str) -> Error {
        let roots: Vec<_> = self.roots().iter().map(|root| format!("`{}`", root.display())).collect();
        Error::new(format_args!("there are no {things} in {}", roots.join(" or ")))
    }
}

impl Schemas {
    pub fn folder(&self) -> Option<&Path> {
        self.schemas.as_deref()
    }

    pub fn compiler<S: Sources>(&self, sources: S) -> Result<Compiler<S>, Error> {
        let compiler = Compiler::new(sources);
        let Some(folder) = &self.schemas else { return Ok(compiler) };
        fs::read_dir(folder).map_err(Error::cannot("read the schemas in", folder))?;
        Ok(compiler.schemas(folder))
    }

    /// Compiles the files on all cores, and gives what `digest` makes of each, in their order.
    pub fn compile_all<T: Send>(
        &self,
        files: &[Found],
        inputs: &Inputs,
        strip: bool,
        digest: impl Fn(&Found, Compiled) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let batches: Vec<_> = files.chunks(BATCH).collect();
        // A compiler that has been down a long chain of files is kept, or every batch would read that chain again.
        let kept = Mutex::new(Vec::new());
        let kept = || kept.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = |batch: &[Found]| -> Result<Vec<T>, Error> {
            let used = kept().pop();
            let mut is_worth_keeping = used.is_some();
            let mut compiler = used.map_or_else(|| self.compiler(inputs).map(|new| new.strip(strip)), Ok)?;
            let digests = batch.iter().map(|file| {
                let compiled = compiler.compile(&file.path);
                is_worth_keeping |= compiled.model.is_none() && compiled.inputs.len() > LONG_CHAIN;
                digest(file, compiled)
            });
            let digests = digests.collect();
            kept().extend(is_worth_keeping.then_some(compiler));
            Ok(digests)
        };
        let digests: Result<Vec<_>, _> = map_on_all_cores(&batches, |batch| compile(batch)).into_iter().collect();
        Ok(digests?.into_iter().flatten().collect())
    }
}

fn map_on_all_cores<A: Sync, B: Send>(items: &[A], job: impl Fn(&A) -> B + Sync) -> Vec<B> {
    let next = AtomicUsize::new(0);
    let work = || -> Vec<(usize, B)> {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
        std::iter::from_fn(claim).map(|index| (index, job(&items[index]))).collect()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let mut results = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        let threads: Vec<_> = (1..cores).filter_map(spawn).collect();
        let mut results = work();
        results
            .extend(threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| panic::resume_unwind(panic))));
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// What is the same for all paths to one file.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// Whether a file is meant as a scenario, whatever errors it has.
pub fn is_scenario(path: &Path, inputs: &Inputs) -> bool {
    let Some(source) = inputs.read(path).ok().and_then(|bytes| Source::decode(path, &bytes).ok()) else { return false };
    let ValueKind::Call(root) = syntax::parse(source.text()).root.kind else { return false };
    root.name.is_some_and(|name| name.text == "Scenario")
}
