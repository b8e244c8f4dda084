//! The game as it is checked in.

use std::collections::BTreeSet;

use arena::headless::bot;
use arena::world::{Body, FIELD, Kind, MAX_BODIES};
use ratatui::crossterm::event::KeyCode;

use crate::table::{Table, Trees};

#[test]
fn the_keys_drive_the_players_graph() {
    let mut table = Table::new(Trees::copy());
    let mut after = |key, frames, state| {
        let start = table.first(Kind::Player).position;
        table.press(key);
        table.play(frames);
        assert!(table.mind(Kind::Player).is_in(state), "{key} should lead to {state}");
        (table.first(Kind::Player).position - start).round().to_array()
    };
    assert_eq!(after(KeyCode::Left, 20, "Run"), [-3.0, 0.0]);
    assert_eq!(after(KeyCode::Char(' '), 30, "Attack"), [0.0, 0.0]);
    assert_eq!(after(KeyCode::Null, 1, "Idle"), [0.0, 0.0]);
    assert_eq!(after(KeyCode::Char('W'), 20, "Run"), [0.0, -3.0]);
    assert_eq!(after(KeyCode::Char('f'), 20, "Jump"), [0.0, -3.0]);
    assert_eq!(after(KeyCode::Char('x'), 25, "Idle"), [0.0, 0.0]);
}

#[test]
fn the_player_is_safe_until_the_first_key() {
    let mut table = Table::new(Trees::copy());
    table.play(1200);
    assert_eq!((table.first(Kind::Player).health, table.app.game.world.progress.deaths), (100.0, 0));
    table.press(KeyCode::Char('f'));
    table.play_until(|table| table.app.game.world.player().is_none());
    table.assert_shows(&["You died"]);
    table.play_until(|table| table.app.game.world.player().is_some());
    table.assert_shows(&["safe until you move"]);
}

#[test]
fn a_bot_wins_a_round_and_meets_every_state_on_the_way() {
    let mut game = Table::new(Trees::copy()).app.game;
    let mut seen = BTreeSet::new();
    for _ in 0..3600 {
        game.step(bot(&game.world));
        for view in game.world.bodies().filter_map(|body| game.view(body.id)) {
            seen.extend(view.active_states().map(|state| state.path.to_string()));
            seen.extend(view.running_nodes().map(|node| node.name.to_string()));
        }
    }
    let wanted = "flee chase patrol Run Jump Attack Behaviour.Rotate Behaviour.Move Behaviour.Attack Animation.Strike \
        Proud Angry Desperate Stunned wind_up move_to shoot taunt reload Hurt.Stagger";
    assert_eq!(wanted.split(' ').filter(|name| !seen.contains(*name)).collect::<Vec<_>>(), [""; 0]);
    assert!(game.world.progress.round > 1);
    assert_eq!(game.problems().count(), 0);
}

#[test]
fn no_more_than_two_of_the_squad_fire_at_once_and_all_get_a_turn() {
    let mut game = Table::new(Trees::copy()).app.game;
    let (mut most, mut have_fired) = (0, BTreeSet::new());
    for _ in 0..3600 {
        game.step(bot(&game.world));
        let is_firing = |body: &&Body| {
            game.view(body.id).is_some_and(|view| view.running_nodes().any(|node| node.name == "WithToken"))
        };
        let firing: Vec<_> = game.world.bodies().filter(is_firing).map(|body| body.kind.name()).collect();
        most = most.max(firing.len());
        have_fired.extend(firing);
    }
    assert_eq!((most, Vec::from_iter(have_fired)), (2, vec!["elite", "rookie", "shooter"]));
}

#[test]
fn the_panel_shows_the_selected_agent() {
    let mut table = Table::new(Trees::copy());
    table.assert_shows(&[" goblin 2 ", "Selector", " patrol", "health", "100.0"]);
    table.press(KeyCode::BackTab);
    table.assert_shows(&[" boss 1 ", "Proud", "Use parts/approach.ron", " chase", "since_stun"]);
    table.press(KeyCode::BackTab);
    table.press(KeyCode::BackTab);
    table.assert_shows(&[" hunter ", "Behaviour", "Animation", "target"]);
    table.press(KeyCode::Tab);
    table.assert_shows(&[" player 0 ", "Idle", "move_x"]);
}

#[test]
fn a_pause_stops_the_clock() {
    let mut table = Table::new(Trees::copy());
    let before = table.app.game.world.now();
    table.press(KeyCode::Char('p'));
    table.play(10);
    assert_eq!(table.app.game.world.now(), before);
    table.assert_shows(&["Paused"]);
}

#[test]
fn a_small_terminal_gets_a_message() {
    let table = Table::new(Trees::copy());
    for (width, height, text) in [(79, 20, "needs 80x20"), (80, 19, "not 80x19"), (80, 20, "Arena"), (3, 1, "The")] {
        assert!(table.screen_of(width, height).contains(text), "{width}x{height}");
    }
}

#[test]
fn wild_numbers_in_a_behaviour_do_no_harm() {
    for wild in ["\"distance / 0\"", "\"0 * distance / 0\"", "-1e30"] {
        let trees = Trees::copy();
        trees.replace("boss.ron", "play(\"Boss_Proud\")", "summon(2000000000)");
        trees.replace("parts/approach.ron", "chase(speed)", &format!("Parallel([chase({wild}), wind_up({wild})])"));
        trees.replace("parts/blow.ron", "strike(radius, damage)", &format!("strike(100, {wild})"));
        let mut table = Table::new(trees);
        table.press(KeyCode::Right);
        table.play(200);
        let bodies = table.app.game.world.bodies();
        assert!(bodies.clone().count() <= MAX_BODIES + 2);
        for body in bodies {
            assert_eq!(body.position, body.position.clamp(glam::Vec2::ZERO, FIELD));
            assert!((0.0..=body.kind.full_health()).contains(&body.health));
        }
        table.assert_shows(&["Arena"]);
    }
}
