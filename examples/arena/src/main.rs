//! The command line.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, io};

use arena::game::{self, Game};
use arena::world::Kind;
use arena::{headless, ui};
use clap::Parser;

/// Slay the boss. Save a file in trees/ while you play, and the characters change.
#[derive(Parser)]
struct Options {
    /// The folder with player.ron, goblin.ron, hunter.ron and boss.ron [default: the checkout's trees/]
    #[arg(long, value_name = "DIR")]
    trees: Option<PathBuf>,
    /// Decides where characters appear and how they wander
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Let a bot play without a terminal, as fast as it can, and print how things stand
    #[arg(long, requires = "frames")]
    headless: bool,
    /// How many frames the bot plays, at 60 to a second of game time
    #[arg(long, value_name = "N", requires = "headless")]
    frames: Option<u64>,
    /// Record a character while the bot plays, and write its last ticks to a file for `aicc view`
    #[arg(long, value_name = "CHARACTER", requires = "headless")]
    record: Option<Kind>,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> anyhow::Result<()> {
    let trees = options.trees.unwrap_or_else(|| shortened(game::checkout().join("trees")));
    let mut game = Game::new(&trees, options.seed)?;
    let Some(frames) = options.frames else { return ui::play(game) };
    headless::play(&mut game, frames, options.record, &mut io::stdout().lock())?;
    if options.record.is_some() {
        eprintln!("Wrote {}", game.write_recording(Path::new(""))?.display());
    }
    Ok(())
}

/// Diagnostics show a path as it was given, and a relative one reads better.
fn shortened(path: PathBuf) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).ok().filter(|rest| rest.is_dir()).unwrap_or(&path).into()
}
