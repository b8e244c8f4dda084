//! Compiles and plays a new scenario, against the very sources that its behaviour was made of.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aicc_compiler::base::Source;
use aicc_compiler::base::text::composed;
use aicc_compiler::lower::Detail;
use aicc_compiler::model::{self, File, Form, Scenario};
use aicc_compiler::{Compiler, Overlay, Sources};

use super::ScenarioError;
use super::moments::Stretch;
use super::writing::Draft;
use crate::{Observer, play};

/// Of the scenario, which is taken to lie beside the behaviour.
const FILE_NAME: &str = "(recording).test.ron";

/// The files that a behaviour was compiled from.
pub(super) struct Project {
    behaviour: PathBuf,
    files: Overlay<NoFiles>,
    /// Any of these may have been given as the folder of schemas.
    schema_folders: Vec<PathBuf>,
}

#[derive(Clone)]
struct NoFiles;

impl Sources for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// Every line of a run, whatever it shows.
#[derive(Default)]
struct Lines(Vec<String>);

impl Observer for Lines {
    fn line(&mut self, line: &str) {
        self.0.push(composed(line));
    }

    fn shows_every_line(&self) -> bool {
        true
    }
}

impl Project {
    pub fn of(model: &Arc<model::Behaviour>) -> Project {
        let behaviours = reachable(vec![model], |behaviour| {
            let defaults = behaviour.node_defaults.iter().flatten().flat_map(|node| node.with_descendants());
            let in_trees = behaviour.nodes().chain(defaults).filter_map(|node| match &node.form {
                Form::Use(used) => Some(used),
                _ => None,
            });
            let in_states = behaviour.states().iter().filter_map(|state| state.used.as_ref());
            in_trees.chain(in_states).map(|used| &used.behaviour).collect()
        });
        let schemas = reachable(behaviours.iter().map(|it| &it.schema).collect(), |it| it.includes.iter().collect());
        let schemas = || schemas.iter().map(|schema| &schema.site.source);
        let add = |files: Overlay<_>, source: &Arc<Source>| files.with(source.path(), source.text());
        let files = behaviours.iter().map(|it| &it.source).chain(schemas()).fold(Overlay::new(NoFiles), add);
        let mut schema_folders =
            Vec::from_iter(schemas().flat_map(|source| source.path().ancestors().skip(1)).map(PathBuf::from));
        schema_folders.sort();
        schema_folders.dedup();
        Project { behaviour: model.source.path().into(), files, schema_folders }
    }

    /// Fails unless the scenario compiles without a warning, and gives every line that the game's agent gave.
    pub fn prove(&self, draft: &Draft, stretch: &Stretch) -> Result<(), ScenarioError> {
        let scenario = self.compile(draft)?;
        let mut played = Lines::default();
        play(&scenario, Detail::Stripped, &mut played).map_err(|it| ScenarioError::Unwritable(it.message().into()))?;
        let (mut played, mut tick) = (played.0.iter(), 0);
        for moment in &stretch.moments {
            tick = moment.tick;
            if !played.by_ref().take(moment.lines.len()).eq(&moment.lines) {
                return Err(ScenarioError::Unrepeatable(tick));
            }
        }
        played.next().map_or(Ok(()), |_| Err(ScenarioError::Unrepeatable(tick)))
    }

    fn compile(&self, draft: &Draft) -> Result<Arc<Scenario>, ScenarioError> {
        let path = self.behaviour.with_file_name(FILE_NAME);
        let text = draft.text(&self.behaviour.file_name().unwrap_or_default().to_string_lossy())?;
        let new = || Compiler::new(self.files.clone().with(&path, &*text));
        let mut compilers = std::iter::once(new()).chain(self.schema_folders.iter().map(|it| new().schemas(it)));
        let compiled = compilers
            .find_map(|mut compiler| compiler.compile(&self.behaviour).model.map(|_| compiler.compile(&path)))
            .ok_or_else(|| ScenarioError::Unwritable("its schema cannot be found".into()))?;
        let complaint = compiled.diagnostics.iter().find(|it| it.path().ends_with(FILE_NAME));
        match (compiled.model, complaint) {
            (Some(File::Scenario(scenario)), None) => Ok(scenario),
            _ => Err(ScenarioError::Unwritable(complaint.map_or("it does not compile", |it| it.message()).into())),
        }
    }
}

/// The roots and all that they lead to, each once.
fn reachable<'a, T>(mut waiting: Vec<&'a Arc<T>>, next: impl Fn(&'a T) -> Vec<&'a Arc<T>>) -> Vec<&'a T> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    while let Some(item) = waiting.pop() {
        if seen.insert(Arc::as_ptr(item)) {
            found.push(&**item);
            waiting.extend(next(item));
        }
    }
    found
}
