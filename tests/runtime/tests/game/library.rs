//! Folders of behaviours, by name and as they change.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use aicc_compiler::{SourceFolder, lower, model};
use aicc_runtime::library::{BlobFolder, Error};
use aicc_runtime::watch::Watching;
use aicc_runtime::{Actions, Agent, Library, Registry, Save, Time};
use aicc_rust_game::examples::Body;
use aicc_rust_game::{goblin, player};
use tempfile::TempDir;

use crate::{compile, tree};

const NOW: Time = Time::ZERO;

/// A game with blobs in `ai/`, and sources in `mods/`.
struct Game(TempDir);

impl Game {
    fn new() -> Game {
        let game = Game(tempfile::tempdir().unwrap());
        game.write("ai/goblin.aib", blob!("goblin"));
        game.write("ai/people/player.aib", blob!("player"));
        game
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    fn write_mod(&self, name: &str, root: &str) {
        self.write(&format!("mods/{name}.ron"), format!(r#"Tree(schema: "goblin", root: {root})"#));
    }

    fn library(&self) -> Library {
        let mods = SourceFolder::new(self.path("mods")).schemas(concat!(env!("CARGO_MANIFEST_DIR"), "/../../schemas"));
        Library::builder().folder(BlobFolder::new(self.path("ai"))).folder(mods).watch(Watching::Events).unwrap()
    }
}

fn spawn(library: &Library, name: &str) -> Agent<goblin::Schema> {
    library.behaviour(goblin::Schema, name).unwrap().spawn(0)
}

/// The action that it runs once it is up to date.
fn doing(agent: &mut Agent<goblin::Schema>) -> String {
    agent.reload_latest(&mut Body, NOW);
    agent.tick(&mut Body, NOW, &[]);
    agent.view(NOW).running_nodes().last().unwrap().name.into()
}

fn problems(library: &Library) -> String {
    library.problems().map(|problem| format!("{problem}\n")).collect()
}

#[track_caller]
fn wait(library: &mut Library, mut is_so: impl FnMut(&Library) -> bool) {
    let start = Instant::now();
    while !(library.refresh() && is_so(library)) {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain; {}", problems(library));
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn it_holds_the_behaviours_of_several_schemas_and_nothing_else() {
    let game = Game::new();
    game.write_mod("cave/Ge\u{301}ant", "flee");
    game.write("mods/part.ron", "Tree(params: { time: Float }, root: Wait(time))");
    game.write("mods/broken.test.ron", "Scenario(behaviour: \"gone.ron\", steps: [Tick])");
    game.write("mods/level.ron", "(size: 3)");
    game.write("ai/.goblin.aib", "a draft");
    let library = game.library();

    let found: Vec<_> = library.behaviours().map(|it| (it.behaviour, it.schema.unwrap())).collect();
    assert_eq!(found, [("cave/Géant", "goblin"), ("goblin", "goblin"), ("people/player", "player")]);
    assert_eq!(problems(&library), "");
    assert!(library.behaviour(player::Schema, "people/player").is_ok());
    for (name, words) in
        [("gobln", "no behaviour `gobln` in"), ("part", "run by itself"), ("people/player", "does not register")]
    {
        let error = library.behaviour(goblin::Schema, name).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn each_agent_follows_its_own_file_from_the_refresh_on() {
    let game = Game::new();
    game.write_mod("coward", "flee");
    let mut library = game.library();
    let [mut goblin, mut coward, mut late] = ["goblin", "coward", "coward"].map(|name| spawn(&library, name));
    assert!(library.refresh() && !library.refresh());

    for action in ["taunt", "chase"] {
        game.write_mod("coward", action);
        wait(&mut library, |_| doing(&mut coward) == action);
    }
    assert_eq!(doing(&mut late), "chase");
    assert!(goblin.reload_latest(&mut Body, NOW).is_none() && late.reload_latest(&mut Body, NOW).is_none());
    assert_eq!(
        allocation_counter::measure(|| _ = (library.refresh(), late.reload_latest(&mut Body, NOW))).count_total,
        0
    );
}

#[test]
fn a_crowd_follows_its_file_and_its_save_names_that() {
    let game = Game::new();
    game.write_mod("cave/rat", "flee");
    let mut library = game.library();
    let mut crowd = goblin::Crowd::new(&library.behaviour(goblin::Schema, "cave/rat").unwrap());
    let (member, mut bodies) = (crowd.spawn(0), [Body]);
    game.write_mod("cave/rat", "taunt");
    wait(&mut library, |_| crowd.reload_latest(&mut bodies[..], NOW).is_some());
    assert_eq!(doing(&mut crowd.agent(member).unwrap()), "taunt");
    assert_eq!(library.find(&crowd.save(NOW).unwrap()).unwrap().behaviour, "cave/rat");
}

#[test]
fn new_files_and_folders_are_seen() {
    let game = Game::new();
    let mut library = game.library();
    game.write_mod("deep/down/imp", "taunt");
    game.write("ai/more/twin.aib", blob!("goblin"));
    wait(&mut library, |library| library.behaviours().count() == 4);
    assert_eq!(doing(&mut spawn(&library, "deep/down/imp")), "taunt");
}

#[test]
fn a_mod_replaces_its_namesake_until_it_is_removed() {
    let game = Game::new();
    let mut library = game.library();
    let mut goblin = spawn(&library, "goblin");
    game.write_mod("goblin", "taunt");
    wait(&mut library, |_| doing(&mut goblin) == "taunt");
    fs::remove_dir_all(game.path("mods")).unwrap();
    wait(&mut library, |_| doing(&mut goblin) == "patrol");
    assert_eq!(problems(&library), "");
}

#[test]
fn a_bad_mod_leaves_the_games_own_behaviour_and_is_reported() {
    for (text, words) in
        [("Tree(root: Wiat(1))", "Wiat"), ("Tree(schema: Schema(actions: { jig: () }), root: jig)", "jig")]
    {
        let game = Game::new();
        game.write("mods/goblin.ron", text);
        let mut library = game.library();
        library.refresh();
        assert_eq!(doing(&mut spawn(&library, "goblin")), "patrol");
        assert_eq!(library.refresh(), words == "jig");
        assert!(problems(&library).contains(words));
    }
}

#[test]
fn a_mod_that_does_not_fit_hides_no_edit_of_the_games_own_behaviour() {
    const UNFIT: &str = "Tree(schema: Schema(actions: { jig: () }), root: jig)";
    let game = Game::new();
    game.write("mods/goblin.ron", UNFIT);
    let mut library = game.library();
    let mut goblin = spawn(&library, "goblin");
    game.write("ai/goblin.aib", tree("actions: { taunt: () }", "taunt"));
    wait(&mut library, |library| doing(&mut goblin) == "taunt" && problems(library).contains("jig"));

    // Once the mod has run, its last good version stays.
    game.write_mod("goblin", "flee");
    wait(&mut library, |library| doing(&mut goblin) == "flee" && problems(library).is_empty());
    game.write("mods/goblin.ron", UNFIT);
    wait(&mut library, |library| problems(library).contains("jig"));
    assert_eq!(doing(&mut goblin), "flee");
}

#[test]
fn the_last_good_version_runs_while_a_file_is_broken_or_gone() {
    let game = Game::new();
    game.write_mod("part", "flee");
    ["one", "two"].iter().for_each(|name| game.write_mod(name, r#"Use("part.ron")"#));
    let mut library = game.library();
    let mut one = spawn(&library, "one");

    game.write_mod("part", "flea");
    wait(&mut library, |library| problems(library).contains("flea"));
    assert_eq!(library.problems().count(), 1);
    assert_eq!([doing(&mut one), doing(&mut spawn(&library, "two"))], ["flee", "flee"]);

    game.write_mod("part", r#"Sequence([If("1 < 2"), taunt])"#);
    wait(&mut library, |library| library.problems().count() == 0 && doing(&mut one) == "taunt");
    assert_eq!(library.warnings().count(), 1);

    fs::remove_file(game.path("mods/one.ron")).unwrap();
    wait(&mut library, |library| problems(library).contains("cannot read"));
    assert_eq!(doing(&mut one), "taunt");
    game.write_mod("one", "chase");
    wait(&mut library, |library| library.problems().count() == 0 && doing(&mut one) == "chase");
}

#[test]
fn a_single_file_goes_by_its_own_name() {
    let game = Game::new();
    let library = Library::builder().folder(BlobFolder::new(game.path("ai/goblin.aib"))).load();
    assert_eq!(doing(&mut spawn(&library, "goblin")), "patrol");
}

#[test]
fn a_damaged_blob_is_a_problem_before_anyone_asks_for_it() {
    let game = Game::new();
    game.write("ai/half.aib", &blob!("goblin")[..100]);
    assert!(problems(&game.library()).contains("truncated"));
}

#[test]
fn a_save_restores_into_the_behaviour_that_it_names() {
    let game = Game::new();
    game.write_mod("cave/bat", "flee");
    game.write_mod("wood/bat", "taunt");
    let restore = |save: &Save| game.library().restore(goblin::Schema, save, Actions::Resume, &mut Body, NOW);
    let save = spawn(&game.library(), "wood/bat").save(NOW);
    assert_eq!(doing(&mut restore(&save).unwrap().0), "taunt");

    game.write_mod("wood/bat", "tuant");
    assert!(matches!(restore(&save), Err(Error::Refused(_))));
    // Another folder's bat is another animal.
    fs::remove_dir_all(game.path("mods/wood")).unwrap();
    assert!(matches!(restore(&save), Err(Error::Unknown { name, .. }) if name == "wood/bat"));
    assert!(matches!(restore(&vec![1, 2, 3].into()), Err(Error::Save(_))));
}

#[test]
fn a_blob_of_version_1_gets_a_name_for_its_saves() {
    let Some(model::File::Behaviour(source)) = compile("Tree(root: Wait(1))").model else { panic!() };
    let (game, blob) = (Game::new(), lower::behaviour_as(&source, lower::Detail::Stripped, 1).unwrap().blob);
    game.write("ai/old.aib", &blob);
    let library = game.library();
    assert_eq!(library.find(&spawn(&library, "old").save(NOW)).unwrap().behaviour, "old");
    assert!(matches!(library.find(&goblin::load(&blob).unwrap().spawn(0).save(NOW)), Err(Error::Unnamed)));
}

#[test]
fn two_registries_that_declare_the_same_keep_their_own_closures() {
    let game = Game::new();
    game.write("mods/count.ron", "Tree(schema: Schema(actions: { count: (instant: true) }), root: count)");
    let (library, mut total) = (game.library(), 0);
    for step in [1, 10] {
        let mut registry = Registry::<i32>::builder();
        registry.instant("count", [], move |total: &mut i32| *total += step);
        library.behaviour(registry.finish().unwrap(), "count").unwrap().spawn(0).tick(&mut total, NOW, &[]);
    }
    assert_eq!(total, 11);
}
