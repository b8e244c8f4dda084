//! Compiles files, on all cores.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{fs, panic, thread};

use aicc_compiler::{Compiled, Compiler, Sources};
use aicc_runtime::watch::Inputs;

use super::Found;
use crate::exit::Error;

/// How many files share a compiler, and so what it has read. It is fixed, so that no result depends on the number of
/// cores, and small, so that memory does not grow with the project.
const BATCH: usize = 50;

/// A file that fails with more inputs than this may have had thousands read for it.
const LONG_CHAIN: usize = 2 * BATCH;

/// As much as the main thread has on most systems.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Schemas {
    /// Look for schemas here, instead of in the nearest schemas/ folder
    #[arg(id = "schemas", long = "schemas", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

impl Schemas {
    pub fn compiler<S: Sources>(&self, sources: S) -> Result<Compiler<S>, Error> {
        let compiler = Compiler::new(sources);
        let Some(folder) = &self.folder else { return Ok(compiler) };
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
