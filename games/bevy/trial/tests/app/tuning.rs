//! `params` and `vars`, by name.

use aicc_bevy::Agent;
use aicc_runtime::{Value, ValueError};

use crate::characters::{Goblin, Hunter, hunter};
use crate::game::Game;

#[test]
fn tuning_from_before_the_load_reaches_the_first_tick() {
    let mut game = Game::new();
    let root = r#"params: { brave: Bool(false) }, vars: { wins: Int }, root: Selector([Sequence([If("brave && wins > 1"), attack]), flee])"#;
    game.write("tuned.ron", format!(r#"Tree(schema: "goblin", {root})"#));
    let mut goblin = Agent::<Goblin>::new(game.load("tuned.ron"));
    assert_eq!((goblin.tune("brave", true), goblin.set("wins", 2)), (Ok(()), Ok(())));
    let entity = game.start(goblin);
    assert!(game.tick()[0].starts_with("start attack"));

    let mut goblin = game.agent::<Goblin>(entity);
    assert_eq!((goblin.tune("bold", true), goblin.untune("brave")), (Err(ValueError::UnknownName), Ok(())));
    assert!(goblin.view().unwrap().params().map(|param| param.value).eq([Value::Bool(false)]));
}

#[test]
fn an_inspector_lists_and_tunes_one_agent() {
    let mut game = Game::new();
    let hunters = [(); 2].map(|()| game.spawn::<Hunter>("hunter.aib"));
    let mut veteran = game.agent::<Hunter>(hunters[0]);
    veteran.tune("armour", 4).unwrap();
    veteran.set("kills", 3).unwrap();
    assert_eq!(veteran.tune("temper", Value::Variant("Bored")), Err(ValueError::WrongType));
    assert_eq!(veteran.set("kills", 0.5), Err(ValueError::WrongType));

    let view = veteran.view().unwrap();
    let rows = view.params().map(|row| format!("{} = {} ({}) {}", row.name, row.value, row.default, row.is_tuned));
    let expected = ["armour = 4.0 (0.0) true", "temper = Calm (Calm) false", "den = none (none) false"];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    assert!(view.params().flat_map(|row| row.variants()).eq(["Calm", "Wary", "Wild"]));
    assert_eq!(view.get("kills"), Some(Value::Int(3)));

    for entity in hunters {
        game.agent::<Hunter>(entity).send(hunter::Event::Hit { damage: 10.0 });
    }
    assert_eq!(game.tick(), ["note 6", "note 10"]);
}

#[test]
fn tuning_outlasts_an_edit_and_a_restart() {
    let tree =
        |default| format!(r#"Tree(schema: "goblin", params: {{ grit: Float({default}) }}, root: Set(health, grit))"#);
    let mut game = Game::with(&[("grit.ron", &tree(1))], false, Default::default());
    let goblins = [(); 2].map(|()| game.spawn::<Goblin>("grit.ron"));
    game.agent::<Goblin>(goblins[0]).tune("grit", 7.0).unwrap();

    game.write("grit.ron", tree(2));
    game.server().reload("grit.ron");
    game.wait("the agents have moved", |game| game.agent::<Goblin>(goblins[0]).last_reload().is_some());
    game.agent::<Goblin>(goblins[0]).restart();
    game.tick();
    assert_eq!(goblins.map(|goblin| game.agent::<Goblin>(goblin).blackboard().health()), [7.0, 2.0]);
}
