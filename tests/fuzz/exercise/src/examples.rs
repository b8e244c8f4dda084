//! The checkout's own files, which are where every forgery starts.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use aicc_compiler::driver::{Overlay, discover};
use aicc_compiler::lower::{self, Detail};
use aicc_compiler::{Compiler, Disk, Sources, model};
use aicc_runtime::dynamic::Schema;
use aicc_runtime::{Actions, Behaviour, Crowd, Draft, Recorder, Time};

use crate::Game;

const FOLDERS: [&str; 5] = ["trees", "schemas", "tests/games/fixtures", "tests/formats", "tests/cases"];

/// The root of the repository.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap()
}

/// The examples and the test cases, right and wrong.
pub fn source_files() -> Vec<PathBuf> {
    FOLDERS.iter().flat_map(|folder| discover(&checkout().join(folder)).unwrap()).collect()
}

/// Every behaviour in the [`source_files`].
pub fn examples() -> &'static [Example] {
    static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(|| {
        let mut compiler = Compiler::new(Disk);
        let files = source_files().into_iter().filter_map(|path| compiler.compile(path).model);
        let mut examples: Vec<_> = files.flat_map(|file| Example::all_in(&file, Detail::Places)).collect();
        examples.sort_by(|a, b| a.blob.cmp(&b.blob));
        examples.dedup_by(|a, b| a.blob == b.blob);
        examples
    });
    &EXAMPLES
}

/// A blob as the compiler wrote it.
pub struct Example {
    /// Its bytes.
    pub blob: Vec<u8>,
    /// The blob, loaded with the whole of its schema.
    pub behaviour: Behaviour<Schema>,
}

impl Example {
    /// The behaviour at a path in the checkout.
    pub fn compile(path: impl AsRef<Path>) -> Example {
        Example::compile_from(Disk, checkout().join(path))
    }

    /// The behaviour at a path among these sources.
    pub fn compile_from(sources: impl Sources, path: impl AsRef<Path>) -> Example {
        let compiled = Compiler::new(sources).compile(path);
        let file = compiled.model.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics));
        Example::all_in(&file, Detail::Places).remove(0)
    }

    /// A behaviour, or those that a scenario runs. One that is beyond a limit is left out.
    pub fn all_in(file: &model::File, detail: Detail) -> Vec<Example> {
        let models = match file {
            model::File::Schema(_) => Vec::new(),
            model::File::Behaviour(behaviour) => vec![behaviour],
            model::File::Scenario(scenario) => {
                let edits = scenario.steps.iter().filter_map(|step| match &step.kind {
                    model::StepKind::Reload(subject) | model::StepKind::SaveAndRestore(Some(subject)) => Some(subject),
                    _ => None,
                });
                let sources =
                    scenario.agents.iter().map(|agent| &agent.subject).chain(edits).filter_map(
                        |subject| match subject {
                            model::Subject::Source(behaviour) => Some(behaviour),
                            model::Subject::Blob(_) => None,
                        },
                    );
                sources.collect()
            }
        };
        let load = |model: &model::Behaviour| {
            let blob = lower::behaviour(model, detail).ok()?.blob;
            let schema = Schema::new(lower::schema(&model.schema)).unwrap();
            let behaviour = Behaviour::load(schema, &blob).expect("the runtime refuses what the compiler wrote");
            Some(Example { blob, behaviour })
        };
        models.into_iter().filter(|model| model.stands_alone()).filter_map(|model| load(model)).collect()
    }

    /// The save of an agent after so many frames, with the events of the next still waiting.
    pub fn save(&self, frames: usize) -> Vec<u8> {
        let (mut agent, mut game) = (self.behaviour.spawn(1), Game::new(1));
        game.tune(&mut agent);
        game.play(&mut agent, frames);
        game.next_frame(&mut agent).events.into_iter().for_each(|event| agent.send(event));
        agent.save(game.now()).into()
    }

    /// The saves of two drafts with changes of every kind: a new one, and one that goes on from [`Example::save`].
    pub fn drafts(&self, frames: usize) -> [Vec<u8>; 2] {
        let (mut agent, mut game) = (self.behaviour.spawn(1), Game::new(1));
        let mut draft = Draft::new(self.behaviour.bindings().clone());
        draft.set_seed(1);
        for _ in 0..frames {
            game.next_frame(&mut agent).events.into_iter().for_each(|event| draft.send(event));
        }
        agent.view(game.now()).variables().for_each(|(name, value)| _ = draft.set(name, value));
        self.behaviour.params().for_each(|param| _ = draft.tune(param.name, param.default));
        draft.untune(self.behaviour.params().next().map_or("unknown", |param| param.name));
        draft.stop();
        let new = draft.save().into();
        draft.restore(self.save(frames).into(), Actions::Restart);
        [new, draft.save().into()]
    }

    /// The save of a crowd with gaps, whose agents have run for up to so many frames and have events waiting.
    pub fn saved_crowd(&self, frames: usize) -> Vec<u8> {
        let (mut crowd, mut agent, mut game) = (Crowd::new(&self.behaviour), self.behaviour.spawn(1), Game::new(1));
        let members = [0; 4].map(|_| {
            game.play(&mut agent, frames.div_ceil(4));
            game.next_frame(&mut agent).events.into_iter().for_each(|event| agent.send(event));
            crowd.insert(agent.clone()).unwrap()
        });
        let now = game.now();
        assert!([2, 0].into_iter().all(|index| crowd.remove(members[index], &mut game, now)));
        crowd.save(now).unwrap().into()
    }

    /// The save of the first group that an agent uses in so many frames, if it uses any.
    pub fn group_save(&self, frames: usize) -> Option<Vec<u8>> {
        let mut game = self.game_after(frames);
        let now = game.now();
        Some(game.groups().first()?.save(now).into())
    }

    /// A game that has played an agent for so many frames, and dropped it.
    pub(crate) fn game_after(&self, frames: usize) -> Game {
        let mut game = Game::new(1);
        game.play(&mut self.behaviour.spawn(1), frames);
        game
    }

    /// The recording of an agent's first frames, after one tick under another behaviour.
    pub fn recording(&self, frames: usize) -> Vec<u8> {
        static IDLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
            Example::compile_from(Overlay::new(Disk).with("idle.ron", "Tree(root: Hold)"), "idle.ron").blob
        });
        let mut agent = Behaviour::load(self.behaviour.bindings().clone(), &IDLE).unwrap().spawn(1);
        let (mut game, mut recorder) = (Game::new(1), Recorder::new(64 << 10));
        recorder.tick(&mut agent, &mut game, Time::ZERO, &[]);
        agent.reload(&self.behaviour, &mut game, Time::ZERO);
        for _ in 0..frames {
            game.tune(&mut agent);
            let frame = game.next_frame(&mut agent);
            recorder.tick(&mut agent, &mut game, frame.now, &frame.events);
            frame.phases.into_iter().for_each(|phase| _ = recorder.phase(&mut agent, &mut game, frame.now, phase));
        }
        recorder.to_bytes()
    }
}
