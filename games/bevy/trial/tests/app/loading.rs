//! Loads that fail, and edits to real files under Bevy's watcher.

use aicc_bevy::Agent;

use crate::characters::{Body, Goblin, Trace};
use crate::game::{Game, blob, goblin_tree, source};

const ROOT: &str = "trees/guard.ron";
const PART: &str = "trees/parts/duty.ron";

fn user_of_part() -> String {
    goblin_tree(r#"Use("parts/duty.ron")"#)
}

fn wait_for_calls(game: &mut Game) {
    game.wait("a host is called", |game| !game.world().resource::<Trace>().0.is_empty());
}

#[test]
fn an_edit_to_a_subtree_moves_live_agents() {
    let mut game = Game::watching(&[(ROOT, &user_of_part()), (PART, &goblin_tree("Parallel([patrol, taunt])"))]);
    let goblins = [game.spawn::<Goblin>(ROOT), game.spawn::<Goblin>(ROOT)];
    game.agent::<Goblin>(goblins[0]).blackboard_mut().set_health(42.0);
    game.tick();

    game.write(PART, goblin_tree("Parallel([patrol, chase])"));
    wait_for_calls(&mut game);
    assert_eq!(game.trace(), ["halt taunt"; 2]);
    assert_eq!(game.tick(), ["resume patrol -> Running", "start chase -> Running"].repeat(2));
    assert_eq!(goblins.map(|goblin| game.agent::<Goblin>(goblin).blackboard().health()), [42.0, 100.0]);
    assert_eq!(game.agent::<Goblin>(goblins[0]).last_reload().unwrap().lost[0].to_string(), "the running `taunt`");
}

#[test]
fn an_edit_to_a_schema_is_seen() {
    let mut game = Game::watching(&[(ROOT, &goblin_tree("patrol"))]);
    let behaviour = game.load::<Goblin>(ROOT);
    game.start(Agent::new(behaviour.clone()));

    game.write(
        "schemas/goblin.ron",
        String::from_utf8(source("schemas/goblin.ron")).unwrap().replace("patrol", "roam"),
    );
    game.refusal(&behaviour, "error[unknown_node]");
}

#[test]
fn a_bad_edit_is_explained_and_the_last_good_behaviour_runs_on() {
    let mut game = Game::watching(&[(ROOT, &user_of_part()), (PART, &goblin_tree("patrol"))]);
    let behaviour = game.load::<Goblin>(ROOT);
    game.start(Agent::new(behaviour.clone()));
    game.tick();

    game.write(PART, goblin_tree("chsae"));
    let error = game.refusal(&behaviour, "chsae");
    for words in ["\nerror[unknown_node]", "trees/parts/duty.ron:1:30", "root: chsae", "`chase`"] {
        assert!(error.contains(words), "{words:?} is not in {error}");
    }
    assert_eq!(game.tick(), ["resume patrol -> Running"]);

    game.write(PART, goblin_tree("chase"));
    wait_for_calls(&mut game);
    assert_eq!(game.tick(), ["halt patrol", "start chase -> Running"]);
}

#[test]
fn an_agent_starts_once_a_missing_and_then_broken_subtree_is_mended() {
    let mut game = Game::watching(&[(ROOT, &user_of_part())]);
    let behaviour = game.load::<Goblin>(ROOT);
    let goblin = game.world().spawn((Agent::new(behaviour.clone()), Body::default())).id();
    game.refusal(&behaviour, "error[missing_file]");

    game.write(PART, goblin_tree("chsae"));
    game.refusal(&behaviour, "chsae");
    assert!(game.tick().is_empty());

    game.write(PART, goblin_tree("chase"));
    game.wait("the agent has started", |game| game.agent::<Goblin>(goblin).view().is_some());
    assert_eq!(game.tick(), ["start chase -> Running"]);
}

#[test]
fn what_is_no_behaviour_of_the_schema_is_refused_with_the_reason() {
    let mut game = Game::new();
    for (path, contents, reason) in [
        ("cut.aib", blob("goblin")[..40].to_vec(), "truncated"),
        ("hero.aib", blob("player"), "which the game does not register"),
        ("hero.ron", source("trees/player.ron"), "which the game does not register"),
        ("schema.ron", source("schemas/goblin.ron"), "it is a schema"),
        ("stray.ron", goblin_tree(r#"Use("../part.ron")"#).into(), "outside the assets folder"),
    ] {
        game.write(path, contents);
        let behaviour = game.load::<Goblin>(path);
        assert!(game.refusal(&behaviour, reason).contains(path));
    }
}
