//! Files that a test makes up.

use std::io;
use std::path::Path;

use aicc_compiler::Sources;

/// Paths with their texts.
pub struct InMemory<'a>(pub &'a [(String, String)]);

impl Sources for InMemory<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
    }
}
