//! Plays scenarios in this process.

use std::path::Path;
use std::sync::Arc;

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::{Compiler, Diagnostic, Format, Severity, Sources, model};
use aicc_conformance::{Migration, Played};
use aicc_runtime::{Reloaded, View};
use aicc_simulator::{Failure, FailureKind, Observer, Transcript, play};

/// A transcript, and what its trace does not show of each reload and restore.
#[derive(Default)]
struct Witness {
    transcript: Transcript,
    migrations: Vec<Migration>,
    /// How long the trace was when this step began.
    lines_before: usize,
    /// That of this step.
    report: Option<Reloaded>,
}

impl Observer for Witness {
    fn line(&mut self, line: &str) {
        self.transcript.line(line);
    }

    fn failure(&mut self, failure: Failure) {
        self.transcript.failure(failure);
    }

    fn migrated(&mut self, report: &Reloaded) {
        self.report = Some(report.clone());
    }

    fn stepped(&mut self, _: &model::Step, agent: View<'_>) {
        let lines = self.lines_before..self.transcript.trace.len();
        self.lines_before = lines.end;
        self.migrations.extend(self.report.take().map(|Reloaded { states_left, lost, .. }| Migration {
            lines,
            states_left,
            active_states: agent.active_states().map(|state| state.path.to_string()).collect(),
            lost: lost.iter().flat_map(|it| vec![format!("{:?} {}", it.kind, it.name); it.times]).collect(),
        }));
    }
}

/// The trace of a scenario that passes, or else its errors and failures.
pub fn trace(sources: impl Sources, path: impl AsRef<Path>, detail: Detail) -> Result<Played, String> {
    let scenario = compile(sources, path)?;
    play_to_the_end(&scenario, detail)
}

/// As [`trace`], but the first behaviour is a blob of format version 1.
pub fn trace_from_version_1(sources: impl Sources, path: impl AsRef<Path>) -> Result<Played, String> {
    let mut scenario = compile(sources, path)?;
    let subject = &mut Arc::get_mut(&mut scenario).unwrap().agents[0].subject;
    let model::Subject::Source(source) = subject else { panic!("the behaviour is a blob already") };
    *subject = model::Subject::Blob(lower::behaviour_as(source, Detail::Stripped, 1).unwrap().blob.into());
    play_to_the_end(&scenario, Detail::Stripped)
}

fn render(diagnostic: &Diagnostic) -> String {
    diagnostic.render(Format::Full { color: false })
}

fn compile(sources: impl Sources, path: impl AsRef<Path>) -> Result<Arc<model::Scenario>, String> {
    let compiled = Compiler::new(sources).compile(path);
    let Some(model::File::Scenario(scenario)) = compiled.model else {
        let errors = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
        return Err(errors.map(render).collect::<String>() + "there is no scenario to play");
    };
    Ok(scenario)
}

fn play_to_the_end(scenario: &model::Scenario, detail: Detail) -> Result<Played, String> {
    let mut witness = Witness::default();
    play(scenario, detail, &mut witness).map_err(|refusal| render(&refusal))?;
    let Witness { mut transcript, migrations, .. } = witness;
    // Generated graphs often fault, and their traces show it.
    transcript.failures.retain(|failure| !matches!(failure.kind, FailureKind::Fault(_)));
    if transcript.failures.is_empty() {
        return Ok(Played { trace: transcript.trace, migrations });
    }
    let failures: String = transcript.failures.iter().map(|failure| render(&failure.diagnostic())).collect();
    Err(failures + &transcript.trace[transcript.trace.len().saturating_sub(40)..].join("\n"))
}
