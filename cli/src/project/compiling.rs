//! Compiles files, on all cores.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{fs, panic, thread};

use aicc_compiler::model::File;
use aicc_compiler::{Compiled, Compiler, Disk, Sources};
use aicc_runtime::library::Inputs;

use super::{Found, spelt_path};
use crate::console::{Console, Stream};
use crate::exit::Error;
use crate::report::Reporting;

/// How many files share a compiler at least, and so what it has read. It is small, so that memory does not grow with
/// the project.
const BATCH: usize = 50;

/// A file that fails with more inputs than this may have had thousands read for it.
const LONG_CHAIN: usize = 2 * BATCH;

/// As much as the main thread has on most systems.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args, Clone)]
pub struct Schemas {
    /// Look for schemas here, instead of in the nearest schemas/ folder
    #[arg(id = "schemas", long = "schemas", value_name = "DIR", value_parser = spelt_path())]
    pub folder: Option<PathBuf>,
}

impl Schemas {
    pub fn compiler<S: Sources>(&self, sources: S) -> Result<Compiler<S>, Error> {
        let compiler = Compiler::new(sources);
        let Some(folder) = &self.folder else { return Ok(compiler) };
        fs::read_dir(folder).map_err(Error::cannot("read the schemas in", folder))?;
        Ok(compiler.schemas(folder))
    }

    /// Compiles one file and prints its diagnostics. If it has errors, the command's last line says `undone`.
    pub fn model_of(&self, path: &Path, console: &mut Console, undone: &str) -> Result<File, Error> {
        let compiled = self.compiler(Disk)?.compile(path);
        let tally = Reporting::default().print(console, Stream::Err, &compiled.diagnostics);
        compiled.model.ok_or_else(|| Error::silent(tally.sum_up(console, undone, None)))
    }

    /// Compiles the files on all cores, and gives what `digest` makes of each, in their order. Other programs' RON is
    /// left out.
    pub fn compile_all<'a, T: Send>(
        &self,
        files: &'a [Found],
        inputs: &Inputs,
        strip: bool,
        digest: impl Fn(&'a Found, Compiled) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let batches: Vec<_> = files.chunks(BATCH).collect();
        // A compiler with a large schema or a long chain of files is kept, or every batch would read that again.
        let kept = Mutex::new(Vec::new());
        let kept = || kept.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = |batch: &'a [Found]| -> Result<Vec<T>, Error> {
            let used = kept().pop();
            let new = || self.compiler(inputs).map(|new| (new.strip(strip), false));
            let (mut compiler, mut has_long_chain) = used.map_or_else(new, Ok)?;
            let digests = batch.iter().filter_map(|file| {
                let compiled = compiler.compile(&file.path);
                has_long_chain |= compiled.model.is_none() && compiled.inputs.len() > LONG_CHAIN;
                let is_foreign = compiled.model.is_none() && file.is_foreign(inputs);
                (!is_foreign).then(|| digest(file, compiled))
            });
            let digests = digests.collect();
            if has_long_chain || compiler.is_worth_keeping() {
                kept().push((compiler, has_long_chain));
            }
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
