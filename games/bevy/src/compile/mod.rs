//! Compiles a source, with the files that it needs read through the asset system.

mod retry;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use aicc_compiler::{Compiled, Compiler, Format, Severity, Sources};
use bevy_app::App;
use bevy_asset::io::AssetReaderError;
use bevy_asset::{AssetPath, LoadContext, ReadAssetBytesError};
use bevy_ecs::error::BevyError;

use self::retry::Failures;

/// The loader's way to the compiler.
pub(crate) struct Workshop(Failures);

impl Workshop {
    pub fn new(app: &mut App) -> Self {
        Workshop(Failures::of(app))
    }

    /// Compiles the source that is being loaded, and hands its blob to `link`.
    pub async fn compile<A>(
        &self,
        source: Vec<u8>,
        context: &mut LoadContext<'_>,
        link: impl FnOnce(&[u8]) -> Result<A, BevyError>,
    ) -> Result<A, BevyError> {
        let root = context.path().clone();
        self.0.forget(&root);
        let mut files = Files(HashMap::from([(root.path().to_owned(), Ok(source))]));
        let result = blob(files.compile(&root, context).await).and_then(|blob| link(&blob));
        if result.is_err() {
            self.0.remember(root, files);
        }
        result
    }
}

/// What has been read, by its path in the asset source.
struct Files(HashMap<PathBuf, io::Result<Vec<u8>>>);

impl Files {
    /// The compiler cannot wait for a file. So it runs on those that are here, tells which others it looked for, and
    /// runs again when they have been read.
    async fn compile(&mut self, root: &AssetPath<'static>, context: &mut LoadContext<'_>) -> Compiled {
        loop {
            let (compiled, known) = (Compiler::new(&*self).compile(root.path()), self.0.len());
            for path in &compiled.inputs {
                if !self.0.contains_key(path) {
                    self.0.insert(path.clone(), read(in_source_of(root, path), context).await);
                }
            }
            if self.0.len() == known {
                return compiled;
            }
        }
    }
}

impl Sources for &Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.0.get(path) {
            Some(Ok(bytes)) => Ok(bytes.clone()),
            Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// With none, the search for `schemas/` ends at the top of the asset source.
    fn working_directory(&self) -> Option<PathBuf> {
        None
    }
}

fn in_source_of(root: &AssetPath<'_>, path: &Path) -> AssetPath<'static> {
    AssetPath::from(path.to_owned()).with_source(root.source().clone_owned())
}

/// Also makes the file a dependency, so that Bevy loads the behaviour again when it changes.
async fn read(path: AssetPath<'static>, context: &mut LoadContext<'_>) -> io::Result<Vec<u8>> {
    if path.is_unapproved() {
        return Err(io::Error::other("it is outside the assets folder"));
    }
    context.read_asset_bytes(path).await.map_err(|error| match error {
        ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => io::ErrorKind::NotFound.into(),
        ReadAssetBytesError::AssetReaderError(AssetReaderError::Io(error)) => io::Error::new(error.kind(), error),
        error => io::Error::other(error.to_string()),
    })
}

/// Logs the warnings. Bevy logs the error.
fn blob(compiled: Compiled) -> Result<Vec<u8>, BevyError> {
    let mut errors = String::new();
    for diagnostic in &compiled.diagnostics {
        let text = diagnostic.render(Format::Full { color: false });
        match diagnostic.severity() {
            Severity::Error => errors += &text,
            _ => log::warn!("{}", text.trim_end()),
        }
    }
    match compiled.blob {
        Some(blob) => Ok(blob),
        None if errors.is_empty() => Err("it is a schema, a scenario or a tree that needs arguments".into()),
        None => Err(format!("it has errors\n{}", errors.trim_end()).into()),
    }
}
