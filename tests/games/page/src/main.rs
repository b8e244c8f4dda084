//! Starts the game that its arguments name, attaches to it as the studio's page does, and checks what it reports.
//!
//! The game is `games/c/tests/studio.c` or `games/csharp/Tests~/Studio.cs`. It runs a frame for each line that it reads.

mod game;

use std::process::Command;

use aicc_runtime::record::Recording;
use aicc_runtime::studio::protocol::*;

use crate::game::Game;

fn main() {
    let mut command = Command::new(std::env::args_os().nth(1).expect("name the game's command"));
    command.args(std::env::args_os().skip(2));
    let mut game = Game::start(command);

    let listed = census(&mut game);
    let labels = Vec::from_iter(listed.iter().map(|agent| agent.label.as_str()));
    assert_eq!(labels, ["Gawain", "Agent 1", "Galahad", "Guard 0", "Captain", "Guard 2", "Crowd 1, member 0"]);
    // Another thread ticks Galahad all the while, and ends the game if it is ever refused.
    (0..100).for_each(|_| assert_eq!(census(&mut game).len(), listed.len()));

    for agent in [&listed[0], &listed[4]] {
        it_is_followed_through_a_reload_and_a_restore(&mut game, agent);
        a_breakpoint_pauses_the_game_and_a_step_is_one_tick(&mut game, agent);
    }
    the_page_and_the_game_see_each_others_variables(&mut game, &listed[0], &listed[4]);

    // A breakpoint for every knight has each update go through the agents.
    break_when_hurt(&mut game, None);
    census(&mut game);
    game.play("update-in-callback");

    game.send(Request::Pause);
    game.wait_for(|report| report.is_paused.then_some(()));
    let paused = game.play("frame");
    game.detach();
    game.play_until(|_, frame| (frame.ticks > paused.ticks).then_some(()));
    game.quit();
}

fn it_is_followed_through_a_reload_and_a_restore(game: &mut Game, agent: &Listed) {
    assert_eq!(follow(game, agent).label, agent.label);
    for order in ["reload", "restore"] {
        game.play(order);
        // The first report may hold ticks from before the order.
        for _ in 0..2 {
            let report = game.wait_for(|report| (!report.recording.is_empty()).then_some(report));
            assert_eq!(report.followed, Some(agent.id));
            assert_eq!(Recording::read(&report.recording).unwrap().len(), 1);
        }
        assert!(census(game).iter().any(|now| (now.id, &now.label) == (agent.id, &agent.label)));
    }
}

fn a_breakpoint_pauses_the_game_and_a_step_is_one_tick(game: &mut Game, agent: &Listed) {
    break_when_hurt(game, Some(agent.id));
    let fields = vec![
        ("damage".into(), Literal::Int(30)),
        ("from".into(), Literal::Vec3([0.0; 3])),
        ("by".into(), Literal::Handle(None)),
        ("how".into(), Literal::Variant("Prone".into())),
    ];
    game.send(Request::Change(Change::Send { event: "hit".into(), fields }));
    let report = game.wait_for(|report| report.hit.is_some().then_some(report));
    assert!(report.is_paused && report.followed == Some(agent.id));
    let paused = game.play("frame");
    assert!(census(game).iter().any(|now| now.id == agent.id && now.doing == "Hurt"));
    assert_eq!(game.play("frame"), paused);

    game.send(Request::Step);
    game.play_until(|_, frame| (frame != paused).then_some(()));
    game.wait_for(|report| report.is_paused.then_some(()));
    assert_eq!(game.play("frame").ticks, paused.ticks + 1);
    resume(game);
}

fn the_page_and_the_game_see_each_others_variables(game: &mut Game, gawain: &Listed, captain: &Listed) {
    game.send(Request::Pause);
    game.wait_for(|report| report.is_paused.then_some(()));
    let unhurt = follow(game, gawain).save;
    assert_eq!(game.play("wound").gawain_health, 40);
    assert_ne!(follow(game, gawain).save, unhurt, "the page sees a write that no tick has followed");

    // That is the value which the last tick had, so only the game's own write tells that it is a change.
    set_health(game, 100.0);
    assert_eq!(game.play("frame").gawain_health, 100);
    set_health(game, 55.0);
    follow(game, captain);
    set_health(game, 66.0);
    resume(game);
    let frame = game.play("frame");
    assert_eq!((frame.gawain_health, frame.captain_health), (55, 66));
}

fn census(game: &mut Game) -> Vec<Listed> {
    game.send(Request::Count(Query::default()));
    game.wait_for(|report| report.census).listed
}

fn follow(game: &mut Game, agent: &Listed) -> Present {
    game.send(Request::Follow(Some(agent.id)));
    game.wait_for(|report| report.present)
}

fn break_when_hurt(game: &mut Game, agent: Option<AgentId>) {
    let list = vec![Breakpoint { behaviour: "duel".into(), agent, trigger: Trigger::Enter("Combat.Hurt".into()) }];
    game.send(Request::Break(Breakpoints { list, probed: Vec::new() }));
}

fn set_health(game: &mut Game, health: f32) {
    game.send(Request::Change(Change::Set { variable: "health".into(), value: Literal::Float(health) }));
    assert_eq!(game.wait_for(|mut report| report.changes.pop()), Ok(()));
}

fn resume(game: &mut Game) {
    game.send(Request::Resume);
    game.wait_for(|report| (!report.is_paused).then_some(()));
}
