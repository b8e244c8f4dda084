//! `aicc build`

use std::collections::HashMap;
use std::path::PathBuf;

use aicc_compiler::base::text::{count, shown};
use aicc_runtime::watch::Inputs;

use crate::console::{Console, Stream};
use crate::exit::{Error, Exit, Outcome};
use crate::project::{Found, Paths, Schemas, Staged, is_scenario};
use crate::report::Reporting;
use crate::watching::Watch;

/// Compile trees and graphs to the blobs that a game loads
///
/// goblin.ron becomes goblin.aib, and subfolders are mirrored. If any file has an error, no blob is touched.
#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    paths: Paths,
    /// The folder for the blobs
    #[arg(long, short, value_name = "DIR", default_value = "build")]
    out: PathBuf,
    /// Leave source lines out of the blobs
    #[arg(long)]
    strip: bool,
    #[command(flatten)]
    schemas: Schemas,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    watch: Watch,
}

impl Build {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.watch.repeat(console, Some(&self.paths), |console, inputs| self.build(console, inputs))
    }

    fn build(&self, console: &mut Console, inputs: &Inputs) -> Outcome {
        let files = self.paths.find()?;
        let results = self.schemas.compile_all(&files, inputs, self.strip, |file, mut compiled| {
            // A scenario may be about a blob that this very build makes.
            if !compiled.diagnostics.is_empty() && is_scenario(&file.path, inputs) {
                compiled.diagnostics.clear();
            }
            (compiled.blob, compiled.diagnostics)
        })?;
        let (blobs, diagnostics): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let tally = self.reporting.print(console, Stream::Out, &diagnostics.concat());
        if tally.exit != Exit::Clean {
            return Ok(tally.sum_up(console, "Built nothing", None));
        }

        let blobs: Vec<_> = files.iter().zip(blobs).filter_map(|(file, blob)| Some((file, blob?))).collect();
        if blobs.is_empty() {
            return Err(self.paths.none_found("trees or graphs that can run by themselves"));
        }
        self.refuse_clashes(blobs.iter().map(|&(file, _)| file))?;
        let stage = |(file, blob): &(&Found, Vec<u8>)| Staged::new(&self.blob_path(file), blob).transpose();
        let changed = blobs.iter().filter_map(stage).collect::<Result<Vec<_>, _>>()?;
        let written = format!("{} changed", changed.len());
        changed.into_iter().try_for_each(Staged::commit)?;
        Ok(tally.sum_up(console, &format!("Built {} in {}", count(blobs.len(), "blob"), shown(&self.out)), [written]))
    }

    fn blob_path(&self, file: &Found) -> PathBuf {
        self.out.join(&file.relative).with_extension("aib")
    }

    /// Names that differ only in case clash too, since they do on most players' machines.
    fn refuse_clashes<'a>(&self, files: impl Iterator<Item = &'a Found>) -> Result<(), Error> {
        let mut owners = HashMap::new();
        for file in files {
            let blob = self.blob_path(file);
            if let Some(other) = owners.insert(blob.to_string_lossy().to_lowercase(), file) {
                let [first, second, blob] = [&other.path, &file.path, &blob].map(|path| path.display());
                return Err(Error::in_files(format_args!("`{first}` and `{second}` would both become `{blob}`"))
                    .help("rename one of them, or build a folder that holds both"));
            }
        }
        Ok(())
    }
}
