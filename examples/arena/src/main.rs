//! The command line.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, io};

use aicc_runtime::studio::Link;
use arena::game::{self, Game};
use arena::world::Kind;
use arena::{headless, ui};
use clap::{ArgGroup, Parser};

/// Slay the boss. Save a file in trees/ while you play, and the characters change.
#[derive(Parser)]
#[command(group = ArgGroup::new("pace").multiple(true))]
struct Options {
    /// The folder with player.ron, goblin.ron, hunter.ron and boss.ron [default: the checkout's trees/]
    #[arg(long, value_name = "DIR")]
    trees: Option<PathBuf>,
    /// Decides where characters appear and how they wander
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Let `aicc studio` attach to the game
    #[arg(long, group = "pace")]
    studio: bool,
    /// Let a bot play without a terminal, and print how things stand; as fast as it can, or with --studio in real time
    #[arg(long, requires = "pace")]
    headless: bool,
    /// How many frames the bot plays, at 60 to a second of game time [default: until it is stopped]
    #[arg(long, value_name = "N", requires = "headless", group = "pace")]
    frames: Option<u64>,
    /// Record a character while the bot plays, and write its last ticks to a file for `aicc view`
    #[arg(long, value_name = "CHARACTER", requires = "frames")]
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
    if options.studio {
        game.studio = Some(Link::open("Arena")?);
    }
    if !options.headless {
        return ui::play(game);
    }
    headless::play(&mut game, options.frames.unwrap_or(u64::MAX), options.record, &mut io::stdout().lock())?;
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
