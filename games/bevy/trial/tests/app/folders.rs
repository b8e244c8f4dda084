//! Loads in which Bevy does not know the type: folders, and processed assets.

use aicc_bevy::{AgentPlugin, Behaviour, Character};
use bevy_asset::{AssetMode, AssetPlugin, Assets, Handle, LoadedFolder, RecursiveDependencyLoadState};

use crate::characters::{Goblin, Hunter, Player};
use crate::game::{Game, blob};

fn processed(runs_processor: bool) -> AssetPlugin {
    AssetPlugin {
        mode: AssetMode::Processed,
        use_asset_processor_override: Some(runs_processor),
        ..AssetPlugin::default()
    }
}

fn with_folder(plugin: AssetPlugin) -> Game {
    let game = Game::bare(AssetPlugin { watch_for_changes_override: Some(false), ..plugin });
    for name in ["goblin", "goblin_edited", "heckler", "hunter", "player", "ranger"] {
        game.write(&format!("ai/{name}.aib"), blob(name));
    }
    game.write("ai/.aicc-blobs.json", "{}");
    game
}

fn begin(game: &mut Game) {
    game.begin((AgentPlugin::<Goblin>::default(), AgentPlugin::<Player>::default(), AgentPlugin::<Hunter>::default()));
}

fn load_folder(game: &mut Game) -> Result<Handle<LoadedFolder>, String> {
    let folder = game.server().load_folder("ai");
    let state = |game: &Game| game.server().recursive_dependency_load_state(&folder);
    game.wait("the folder has loaded or failed", |game| state(game).is_loaded() || state(game).is_failed());
    match state(game) {
        RecursiveDependencyLoadState::Failed(error) => Err(error.to_string()),
        _ => Ok(folder),
    }
}

/// The folder's behaviours of one schema, found as the manual says.
fn names<C: Character>(game: &Game, folder: &Handle<LoadedFolder>) -> Vec<String> {
    let files = &game.app.world().resource::<Assets<LoadedFolder>>().get(folder).unwrap().handles;
    let behaviours = files.iter().filter_map(|file| game.server().get_handle::<Behaviour<C>>(file.path()?));
    let loaded = behaviours.filter(|behaviour| game.server().is_loaded(behaviour));
    let mut names: Vec<_> = loaded.map(|behaviour| behaviour.path().unwrap().to_string()).collect();
    names.sort();
    names
}

fn check(game: &mut Game) {
    begin(game);
    let folder = load_folder(game).unwrap();
    assert_eq!(names::<Goblin>(game, &folder), ["ai/goblin.aib", "ai/goblin_edited.aib", "ai/heckler.aib"]);
    assert_eq!(names::<Player>(game, &folder), ["ai/player.aib"]);
    assert_eq!(names::<Hunter>(game, &folder), ["ai/hunter.aib", "ai/ranger.aib"]);

    game.spawn::<Goblin>("goblin.aib");
    assert_eq!(game.tick(), ["start patrol -> Running"]);
}

#[test]
fn a_folder_gives_each_blob_to_its_own_schema() {
    check(&mut with_folder(AssetPlugin::default()));
}

#[test]
fn processing_gives_each_blob_to_its_own_schema_also_in_the_shipped_game() {
    let mut game = with_folder(processed(true));
    check(&mut game);
    check(&mut game.relaunch(processed(false)));
}

#[test]
fn with_one_schema_a_folder_holds_typed_handles() {
    for plugin in [AssetPlugin::default(), processed(true)] {
        let mut game = Game::bare(plugin);
        game.write("ai/goblin.aib", blob("goblin"));
        game.begin(AgentPlugin::<Goblin>::default());
        let folder = load_folder(&mut game).unwrap();
        let files = &game.world().resource::<Assets<LoadedFolder>>().get(&folder).unwrap().handles;
        assert!(files[0].clone().try_typed::<Behaviour<Goblin>>().is_ok());
    }
}

#[test]
fn a_blob_that_fits_no_schema_fails_its_folder_with_the_reason() {
    for (contents, reason) in [(blob("raider"), "no `AgentPlugin`"), (blob("goblin")[..40].to_vec(), "truncated")] {
        let mut game = with_folder(AssetPlugin::default());
        game.write("ai/odd.aib", contents);
        begin(&mut game);
        let error = load_folder(&mut game).unwrap_err();
        assert!(error.contains("odd.aib") && error.contains(reason), "{error}");
    }
}
