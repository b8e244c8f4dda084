//! What the studio may write: only sources under the paths that the command was given, and only what compiles.

use std::path::{Path, PathBuf};

use aicc_compiler::base::text::shown;
use aicc_compiler::driver::{Overlay, identity, is_source};
use aicc_compiler::lower::Detail;
use aicc_compiler::model::{File, Site};
use aicc_compiler::{Diagnostic, Disk, Severity};
use aicc_simulator::{Transcript, play};
use aicc_studio::Editor;

use crate::exit::Error;
use crate::project::{Schemas, create, real_folder_of, replace};

pub struct ProjectEditor {
    pub roots: Vec<PathBuf>,
    pub schemas: Schemas,
}

impl Editor for ProjectEditor {
    fn replace(&mut self, open: &Path, site: &Site, text: &str) -> Result<(), String> {
        self.write_literal(open, site, text).map_err(in_words)
    }

    fn add_scenario(&mut self, path: &Path, text: &str) -> Result<(), String> {
        self.write_scenario(path, text).map_err(in_words)
    }
}

impl ProjectEditor {
    fn write_literal(&self, open: &Path, Site { source, span }: &Site, text: &str) -> Result<(), Error> {
        self.check_place(&identity(source.path()))?;
        let mut edited = source.text().to_owned();
        edited.replace_range(span.range(), text);
        self.compile_with(open, source.path(), &edited)?;
        replace(source, *span, text)
    }

    fn write_scenario(&self, path: &Path, text: &str) -> Result<(), Error> {
        // The file is not there yet, so only its folder can lead elsewhere.
        self.check_place(&real_folder_of(path).join(path.file_name().unwrap_or_default()))?;
        let Some(File::Scenario(scenario)) = self.compile_with(path, path, text)? else {
            return Err(Error::new("it is not a scenario"));
        };
        let mut transcript = Transcript::default();
        play(&scenario, Detail::Places, &mut transcript).map_err(|refusal| error_of(&refusal))?;
        if let Some(failure) = transcript.failures.first() {
            let diagnostic = failure.diagnostic();
            return Err(Error::new(format_args!("it fails against the file as it is now: {}", diagnostic.message())));
        }
        create(path, text.as_bytes())
    }

    /// `real` leads through no link.
    fn check_place(&self, real: &Path) -> Result<(), Error> {
        if is_source(real) && self.roots.iter().any(|root| real.starts_with(identity(root))) {
            return Ok(());
        }
        Err(Error::new(format_args!("`{}` is not among the project's .ron files", shown(real)))
            .help("the studio writes only those under the paths that it was started with"))
    }

    /// Compiles the file `open` as it would be if `path` held `text`.
    fn compile_with(&self, open: &Path, path: &Path, text: &str) -> Result<Option<File>, Error> {
        let compiled = self.schemas.compiler(Overlay::new(Disk).with(path, text))?.compile(open);
        let error = compiled.diagnostics.iter().find(|diagnostic| diagnostic.severity() == Severity::Error);
        error.map(error_of).map_or(Ok(compiled.model), Err)
    }
}

fn error_of(diagnostic: &Diagnostic) -> Error {
    Error::new(diagnostic.message()).help(diagnostic.help())
}

fn in_words(error: Error) -> String {
    Vec::from_iter(error.message.into_iter().chain(error.help)).join("; ")
}
