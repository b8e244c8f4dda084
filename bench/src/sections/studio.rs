//! What the studio costs a game's frames. This plays the page, against the games in `studio/` and `foreign/Attached.cs`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{fs, thread};

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::model::File;
use aicc_compiler::{Compiler, Disk};
use aicc_runtime::studio::client::{Client, running_games};
use aicc_runtime::studio::protocol::{Breakpoint, Breakpoints, Census, Query, Request, Trigger};
use anyhow::{Context, Result, bail, ensure};

use super::foreign::{Workbench, cargo_build, is_not_installed, output};
use crate::clock::median;
use crate::report::{Report, Row, figure};

const ROUNDS: usize = 9;
/// At 60 frames a second, the page polls 20 times a second, and waits a quarter of a second after each census.
const FRAMES_BETWEEN_POLLS: usize = 3;
const FRAMES_BETWEEN_COUNTS: usize = 15;

/// What the page has asked for. Each takes in those before it, but the second breakpoint replaces the first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Interest {
    NoPage,
    Counts,
    OneAgent,
    BreakOnFault,
    BreakOnNode,
}

const INTERESTS: [(Interest, &str); 5] = [
    (Interest::NoPage, "no-page"),
    (Interest::Counts, "counts"),
    (Interest::OneAgent, "one-agent"),
    (Interest::BreakOnFault, "break-on-state-or-fault"),
    (Interest::BreakOnNode, "break-on-node"),
];

pub fn run(report: &mut Report) -> Result<()> {
    let work = Workbench::new()?;
    let (game, library) = (format!("aicc-bench-game{EXE_SUFFIX}"), format!("{DLL_PREFIX}aicc_c{DLL_SUFFIX}"));
    let builds = ["plain", "studio"].map(|name| work.path().join(name));
    for (folder, features) in builds.iter().zip(["", "studio"]) {
        fs::create_dir(folder)?;
        for (package, file) in [("aicc-bench-game", &game), ("aicc-c", &library)] {
            fs::copy(cargo_build(package, features)?.join(file), folder.join(file))?;
        }
    }
    for (form, agents) in [("agents", 1000), ("crowd", 100_000)] {
        let mut games = builds.each_ref().map(|folder| work.command(folder.join(&game)));
        games.iter_mut().for_each(|game| _ = game.args(["goblin.aib", form, &agents.to_string()]));
        measure(form, agents, games, report)?;
    }
    match output(&mut work.mcs("Attached")?) {
        Err(error) if is_not_installed(&error) => eprintln!("warning: C# is not measured: {error}"),
        built => built.and_then(|_| measure("csharp", 1000, builds.each_ref().map(|it| work.mono(it)), report))?,
    }
    Ok(())
}

/// The two games play their frames in turns. The first is built without the studio.
fn measure(form: &str, agents: usize, games: [Command; 2], report: &mut Report) -> Result<()> {
    report
        .table(&format!("A frame of {agents} goblins with the studio: {form}"), &["page", "µs", "without", "ratio"])?;
    let folder = tempfile::tempdir()?;
    let [plain, attached] = games.map(|command| Game::start(command, folder.path()));
    let (mut plain, mut game, mut page) = (plain?, attached?, None::<Page>);
    for (interest, name) in INTERESTS {
        if interest > Interest::NoPage {
            page = Some(page.map_or_else(|| Page::attach(folder.path(), &mut game), Ok)?);
        }
        page.iter_mut().try_for_each(|page| page.ask_for(interest))?;
        // Long enough for a census of the largest crowd, unless a frame is slow.
        let frames = if interest >= Interest::BreakOnFault { 9 } else { 120 };
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let mut sums = [0.0; 2];
            for _ in 0..frames {
                page.iter_mut().try_for_each(Page::turn)?;
                sums = [sums[0] + plain.frame()?, sums[1] + game.frame()?];
            }
            rounds.push(sums.map(|sum| sum / f64::from(frames)));
        }
        let has_seen_ticks = page.as_ref().is_some_and(|page| page.has_seen_ticks);
        ensure!(has_seen_ticks == (interest >= Interest::OneAgent), "the page did not get what it asked for");
        let [without, ns] = [0, 1].map(|which| median(rounds.iter().map(|round| round[which])));
        let row = Row { agents: Some(agents), ns: Some(ns), ..Row::new(format!("studio-{form}"), name) };
        let cells = [ns / 1e3, without / 1e3, ns / without].map(figure);
        report.row(row.with("of_without", ns / without), &[&name, &cells[0], &cells[1], &cells[2]])?;
    }
    Ok(())
}

struct Game {
    process: Child,
    printed: Lines<BufReader<ChildStdout>>,
}

impl Game {
    fn start(mut command: Command, games: &Path) -> Result<Game> {
        let mut process = command.env("AICC_GAMES_DIR", games).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let printed = BufReader::new(process.stdout.take().context("the game has no output")?).lines();
        Ok(Game { process, printed })
    }

    /// Has it play a frame, and gives the nanoseconds that this took.
    fn frame(&mut self) -> Result<f64> {
        writeln!(self.process.stdin.as_mut().context("the game has no input")?)?;
        Ok(self.printed.next().context("the game has ended")??.parse()?)
    }
}

impl Drop for Game {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}

struct Page {
    client: Client,
    frame: usize,
    /// The frame in which to ask for the next census, unless one is in progress.
    next_count: Option<usize>,
    census: Census,
    has_seen_ticks: bool,
}

impl Page {
    fn attach(games: &Path, game: &mut Game) -> Result<Page> {
        let client = running_games(games).first().context("the game is not listed")?.connect()?;
        let mut page = Page { client, frame: 0, next_count: Some(0), census: Census::default(), has_seen_ticks: false };
        while page.census.listed.is_empty() {
            ensure!(page.frame < 10_000, "the game does not answer");
            page.turn()?;
            game.frame()?;
            thread::sleep(std::time::Duration::from_millis(1));
        }
        Ok(page)
    }

    /// Its breakpoints are for every goblin, and none is ever hit.
    fn ask_for(&mut self, interest: Interest) -> Result<()> {
        let version = self.census.counts[0].version;
        let break_on = |trigger, probed| {
            let list = vec![Breakpoint { behaviour: "goblin".into(), agent: None, trigger }];
            Request::Break(Breakpoints { list, probed })
        };
        Ok(self.client.send(&match interest {
            Interest::NoPage | Interest::Counts => return Ok(()),
            Interest::OneAgent => Request::Follow(Some(self.census.listed[0].id)),
            Interest::BreakOnFault => break_on(Trigger::Fault, Vec::new()),
            Interest::BreakOnNode => {
                break_on(Trigger::Start { version, node: 1, probes: Vec::new() }, vec![(version, probed_goblin()?)])
            }
        })?)
    }

    fn turn(&mut self) -> Result<()> {
        self.frame += 1;
        while let Some(report) = self.client.receive()? {
            self.has_seen_ticks |= !report.recording.is_empty();
            if let Some(census) = report.census {
                (self.census, self.next_count) = (census, Some(self.frame + FRAMES_BETWEEN_COUNTS));
            }
        }
        if self.next_count.take_if(|due| *due <= self.frame).is_some() {
            self.client.send(&Request::Count(Query { behaviour: Some("goblin".into()), ..Query::default() }))?;
        }
        if self.frame.is_multiple_of(FRAMES_BETWEEN_POLLS) {
            self.client.send(&Request::Poll)?;
        }
        Ok(())
    }
}

fn probed_goblin() -> Result<Vec<u8>> {
    let compiled = Compiler::new(Disk).compile(Path::new(env!("CARGO_MANIFEST_DIR")).join("../trees/goblin.ron"));
    let Some(File::Behaviour(goblin)) = compiled.model else { bail!("the goblin does not compile") };
    Ok(lower::behaviour(&goblin, Detail::Probes).ok().context("the goblin cannot be built with probes")?.blob)
}
