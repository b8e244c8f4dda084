//! An app with several schemas and an assets folder of its own. Its virtual time runs only when a test says so.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use aicc_bevy::{Agent, AgentPlugin, Behaviour, Character};
use bevy_app::{App, Plugins, TaskPoolOptions, TaskPoolPlugin};
use bevy_asset::processor::{AssetProcessor, FileTransactionLogFactory};
use bevy_asset::{AssetPlugin, AssetServer, Handle, LoadState};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};
use tempfile::TempDir;

use crate::characters::{Body, Goblin, Hunter, Player, Trace, player};

const FRAME: Duration = Duration::from_millis(100);
const DEADLINE: Duration = Duration::from_secs(120);

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Physics;

pub struct Game {
    pub app: App,
    folder: TempDir,
    plugin: AssetPlugin,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

pub fn source(path: &str) -> Vec<u8> {
    fs::read(repository().join(path)).unwrap()
}

pub fn blob(name: &str) -> Vec<u8> {
    fs::read(format!("{}/{name}.aib", env!("OUT_DIR"))).unwrap()
}

pub fn goblin_tree(root: &str) -> String {
    format!(r#"Tree(schema: "goblin", root: {root})"#)
}

impl Game {
    pub fn new() -> Game {
        Game::with(&[], false, AgentPlugin::default().phase_in(Physics, player::Phase::Physics))
    }

    /// The files are written before the watcher starts, so that only later edits cause a reload.
    pub fn watching(files: &[(&str, &str)]) -> Game {
        Game::with(files, true, AgentPlugin::default())
    }

    pub fn with(files: &[(&str, &str)], watch: bool, players: AgentPlugin<Player>) -> Game {
        let assets = AssetPlugin { watch_for_changes_override: Some(watch), ..AssetPlugin::default() };
        let mut game = Game::bare(assets);
        files.iter().for_each(|(path, text)| game.write(path, text));
        game.begin((AgentPlugin::<Goblin>::default(), players, AgentPlugin::<Hunter>::default()));
        game
    }

    /// With the blobs and the schemas in its folder, and no plugins until it [begins](Game::begin).
    pub fn bare(plugin: AssetPlugin) -> Game {
        let game = Game { app: App::new(), folder: TempDir::new().unwrap(), plugin };
        for name in ["goblin", "player", "hunter", "raider"] {
            game.write(&format!("{name}.aib"), blob(name));
        }
        for name in ["goblin", "player"] {
            game.write(&format!("schemas/{name}.ron"), source(&format!("schemas/{name}.ron")));
        }
        game.write("schemas/hunter.ron", include_str!("../../fixtures/schemas/hunter.ron"));
        game
    }

    pub fn begin<M>(&mut self, plugins: impl Plugins<M>) {
        let folder = self.folder.path().canonicalize().unwrap();
        let [file_path, processed_file_path] =
            ["assets", "imported"].map(|name| folder.join(name).display().to_string());
        let assets = AssetPlugin { file_path, processed_file_path, ..mem::take(&mut self.plugin) };
        // The default gives a small machine one thread for systems, on which nothing runs in parallel.
        let task_pool_options = TaskPoolOptions::with_num_threads(6);
        self.app.add_plugins((TaskPoolPlugin { task_pool_options }, TimePlugin, assets)).add_plugins(plugins);
        if let Some(processor) = self.app.world().get_resource::<AssetProcessor>() {
            let log = FileTransactionLogFactory { file_path: folder.join("log") };
            processor.data().set_log_factory(Box::new(log)).unwrap();
        }
        self.app.init_resource::<Trace>().insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        self.clock().pause();
        self.app.update();
    }

    /// Ends the app, and keeps its files for another.
    pub fn relaunch(self, plugin: AssetPlugin) -> Game {
        Game { app: App::new(), folder: self.folder, plugin }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn clock(&mut self) -> Mut<'_, Time<Virtual>> {
        self.world().resource_mut()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.path().join("assets").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn server(&self) -> &AssetServer {
        self.app.world().resource()
    }

    pub fn load<C: Character>(&self, path: &str) -> Handle<Behaviour<C>> {
        self.server().load(path.to_owned())
    }

    pub fn loaded<C: Character>(&mut self, path: &str) -> Handle<Behaviour<C>> {
        let behaviour = self.load(path);
        self.wait("the behaviour has loaded", |game| game.server().is_loaded(&behaviour));
        behaviour
    }

    pub fn agent<C: Character>(&mut self, entity: Entity) -> Mut<'_, Agent<C>> {
        self.world().get_mut(entity).unwrap()
    }

    /// Spawns an agent and waits until it has started.
    pub fn start<C: Character>(&mut self, agent: Agent<C>) -> Entity {
        let entity = self.world().spawn((agent, Body::default())).id();
        self.wait("the agent has started", |game| game.agent::<C>(entity).view().is_some());
        entity
    }

    pub fn spawn<C: Character>(&mut self, path: &str) -> Entity {
        self.start(Agent::<C>::new(self.load(path)))
    }

    /// Runs frames until something is so.
    pub fn wait(&mut self, what: &str, mut is_so: impl FnMut(&mut Game) -> bool) {
        let start = Instant::now();
        loop {
            self.app.update();
            if is_so(self) {
                return;
            }
            assert!(start.elapsed() < DEADLINE, "gave up waiting until {what}");
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Waits until a load fails with these words, and gives the error as Bevy logs it.
    pub fn refusal<C: Character>(&mut self, behaviour: &Handle<Behaviour<C>>, words: &str) -> String {
        let mut text = String::new();
        self.wait(&format!("the load fails with {words:?}"), |game| {
            if let LoadState::Failed(error) = game.server().load_state(behaviour) {
                text = error.to_string();
            }
            text.contains(words)
        });
        text
    }

    /// Runs one frame in which time passes, and gives the trace since it was last taken.
    pub fn tick(&mut self) -> Vec<String> {
        self.clock().unpause();
        self.app.update();
        self.clock().pause();
        self.trace()
    }

    pub fn trace(&mut self) -> Vec<String> {
        mem::take(&mut self.world().resource_mut::<Trace>().0)
    }
}
