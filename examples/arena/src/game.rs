//! The frame loop, where the world and the agents meet.

use std::path::{Path, PathBuf};

use aicc_compiler::SourceFolder;
use aicc_runtime::studio::Link;
use aicc_runtime::watch::Watching;
use aicc_runtime::{Library, View};
use anyhow::Context;

use crate::recording;
use crate::roles::{Stage, boss, goblin, hunter, player, shooter};
pub use crate::troop::Report;
use crate::troop::{self, AnyTroop};
use crate::world::{BodyId, Controls, Kind, World};

/// The root of the repository that the game was built from.
pub fn checkout() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).unwrap_or(package)
}

/// The world, and an agent for each body in it.
pub struct Game {
    /// The bodies and the score.
    pub world: World,
    /// Lets `aicc studio` attach.
    pub studio: Option<Link>,
    library: Library,
    troops: Vec<Box<dyn AnyTroop>>,
    latest_reload: Option<Report>,
}

impl Game {
    /// Compiles the behaviours in `trees`, and starts to watch them.
    ///
    /// # Errors
    ///
    /// If one is missing or has errors.
    pub fn new(trees: &Path, seed: u64) -> anyhow::Result<Game> {
        anyhow::ensure!(trees.is_dir(), "`{}` is not a folder; name one like trees/ with --trees", trees.display());
        // Wherever the behaviours are, they must fit the schemas that the game was built with.
        let sources = SourceFolder::new(trees).schemas(checkout().join("schemas"));
        let library = Library::builder().folder(sources).watch(Watching::Events)?;
        let troops = vec![
            troop::load(player::Schema, Kind::Player, &library)?,
            troop::load(goblin::Schema, Kind::Goblin, &library)?,
            troop::load(hunter::Schema, Kind::Hunter, &library)?,
            troop::load(boss::Schema, Kind::Boss, &library)?,
            troop::load(shooter::Schema, Kind::Shooter, &library)?,
            troop::load(shooter::Schema, Kind::Elite, &library)?,
            troop::load(shooter::Schema, Kind::Rookie, &library)?,
        ];
        Ok(Game { world: World::new(seed), studio: None, library, troops, latest_reload: None })
    }

    /// Moves the agents onto any files that were saved. Call it between frames, paused or not.
    pub fn reload(&mut self) {
        self.library.refresh();
        for troop in &mut self.troops {
            if let Some(report) = troop.reload(&mut self.world) {
                self.latest_reload = Some(report);
            }
        }
    }

    /// Answers the studio, and tells whether that has paused the game. Call it between frames, paused or not.
    pub fn update_studio(&mut self) -> bool {
        let Some(studio) = &mut self.studio else { return false };
        studio.update(self.world.now(), |agents| self.troops.iter_mut().for_each(|troop| troop.list(agents)));
        studio.is_paused()
    }

    /// Plays one frame.
    pub fn step(&mut self, controls: Controls) {
        self.world.begin_frame(controls);
        self.troops.iter_mut().for_each(|troop| troop.enlist(&self.world));
        for stage in [Stage::Early, Stage::Think, Stage::Physics, Stage::Late] {
            self.troops.iter_mut().for_each(|troop| troop.run(stage, &mut self.world));
        }
        self.troops.iter_mut().for_each(|troop| troop.dismiss_the_dead(&mut self.world));
        self.world.end_frame();
    }

    /// Records a body's agent from now on, in place of any other.
    pub fn record(&mut self, body: BodyId) {
        if let Some(kind) = self.world.get(body).map(|body| body.kind) {
            self.troops.iter_mut().for_each(|troop| troop.record(body, kind));
        }
    }

    /// Writes the recorded agent's latest ticks to a new file in `folder`, for `aicc view`.
    ///
    /// # Errors
    ///
    /// If no agent has been recorded, or the file cannot be written.
    pub fn write_recording(&self, folder: &Path) -> anyhow::Result<PathBuf> {
        let (kind, bytes) = self.troops.iter().find_map(|troop| troop.recording()).context("nobody was recorded")?;
        recording::write(folder, kind, &bytes).context("cannot write the recording")
    }

    /// What a body's agent is doing.
    pub fn view(&self, body: BodyId) -> Option<View<'_>> {
        self.troops.iter().find_map(|troop| troop.view(body, self.world.now()))
    }

    /// What the latest good save kept and restarted.
    pub fn latest_reload(&self) -> Option<&Report> {
        self.latest_reload.as_ref()
    }

    /// Why files as they stand now cannot be run, and the faults of those that do run.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        let faults = self.troops.iter().filter_map(|troop| troop.fault());
        self.library.problems().map(|problem| problem.to_string()).chain(faults)
    }

    /// The warnings of each file that compiles and has any.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.library.warnings().map(String::from)
    }
}
