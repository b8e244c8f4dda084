//! The game without a terminal, played by a bot.

use std::io::{self, Write};
use std::thread;

use crate::game::Game;
use crate::world::{Button, Controls, FRAME, Kind, SWORD_REACH, World};

/// Plays `frames` frames, then prints the score, every agent's doings and any problems or warnings. It records the oldest
/// character of the kind `recorded`. It plays as fast as it can, unless the studio is to watch.
///
/// # Errors
///
/// If `out` cannot be written.
pub fn play(game: &mut Game, frames: u64, recorded: Option<Kind>, out: &mut impl Write) -> io::Result<()> {
    let mut played = 0;
    while played < frames {
        if game.studio.is_some() {
            thread::sleep(FRAME);
        }
        game.reload();
        if game.update_studio() {
            continue;
        }
        if let Some(body) = recorded.and_then(|kind| game.world.all(kind).next()) {
            game.record(body.id);
        }
        game.step(bot(&game.world));
        played += 1;
    }
    let progress = &game.world.progress;
    writeln!(
        out,
        "frame {frames}: round {}, best score {}, deaths {}",
        progress.round, progress.best, progress.deaths
    )?;
    for body in game.world.bodies() {
        let (name, position) = (format!("{} {}", body.kind.name(), body.id.0), body.position);
        write!(out, "{name:<11} at {:4.1} {:4.1}  health {:3.0} ", position.x, position.y, body.health)?;
        if let Some(view) = game.view(body.id) {
            view.active_states().try_for_each(|state| write!(out, " {}", state.path))?;
            let mut actions = view.running_nodes().filter(|node| node.is_action);
            actions.try_for_each(|action| write!(out, " {}", action.name))?;
        }
        writeln!(out)?;
    }
    game.problems().chain(game.warnings()).try_for_each(|problem| writeln!(out, "{problem}"))
}

/// Runs at the nearest enemy and swings, but jumps at it when a blow is coming.
pub fn bot(world: &World) -> Controls {
    let Some(player) = world.player() else { return Controls::default() };
    let mut enemies = world.bodies().filter(|body| body.id != player.id);
    let Some(nearest) = player.nearest(enemies.clone()) else { return Controls::default() };
    let pressed = if enemies.any(|enemy| enemy.threat.is_some_and(|radius| enemy.reaches(player, radius))) {
        Some(Button::Jump)
    } else {
        player.reaches(nearest, SWORD_REACH).then_some(Button::Fire)
    };
    Controls { stick: player.way_to(nearest), pressed }
}
