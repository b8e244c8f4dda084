//! Plays scenarios in this process.

use std::io;
use std::path::Path;

use aicc_compiler::lower::Detail;
use aicc_compiler::{Compiler, Diagnostic, Format, Severity, Sources, model};
use aicc_simulator::{Transcript, play};

/// Paths with their texts.
pub struct InMemory<'a>(pub &'a [(String, String)]);

impl Sources for InMemory<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// The trace of a scenario that passes, or else its errors and failures.
pub fn trace(sources: impl Sources, path: impl AsRef<Path>, detail: Detail) -> Result<Vec<String>, String> {
    let render = |diagnostic: &Diagnostic| diagnostic.render(Format::Full { color: false });
    let compiled = Compiler::new(sources).compile(path);
    let Some(model::File::Scenario(scenario)) = compiled.model else {
        let errors = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
        return Err(errors.map(render).collect::<String>() + "there is no scenario to play");
    };
    let mut transcript = Transcript::default();
    play(&scenario, detail, &mut transcript).map_err(|refusal| render(&refusal))?;
    if transcript.failures.is_empty() {
        return Ok(transcript.trace);
    }
    let failures: String = transcript.failures.iter().map(|failure| render(&failure.diagnostic())).collect();
    Err(failures + &transcript.trace[transcript.trace.len().saturating_sub(40)..].join("\n"))
}
