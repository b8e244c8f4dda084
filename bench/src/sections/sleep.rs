//! An agent that only waits, alone and in a crowd.

use aicc_compiler::Disk;
use anyhow::{Result, ensure};

use crate::clock::{Frame, busy_time, median};
use crate::engines::Engine;
use crate::engines::aicc::{AGENTS, Agents, CROWD, Reloading, Together};
use crate::report::{Report, Row, figure};
use crate::trace::Trace;
use crate::workloads::{Goblin, Workload, compile, source};

type Inputs = <Goblin as Workload>::Inputs;

const SLEEPERS: usize = 100_000;
const FRAMES: u32 = 200;

pub fn run(report: &mut Report) -> Result<()> {
    let behaviour = Goblin::load(&compile(Disk, &source("sleeper"))?)?;
    let (mut alone, mut crowd) =
        (Agents::<Inputs>::spawn(&behaviour, SLEEPERS), Together::<Inputs>::spawn(&behaviour, SLEEPERS));
    let mut traces = vec![Trace::default(); SLEEPERS];
    let mut tick = |engine: &mut dyn Engine<Inputs>, frame| {
        busy_time(|| engine.tick(&mut traces, Frame(frame).time())) / SLEEPERS as f64
    };
    let (alone, crowd): (Vec<_>, Vec<_>) =
        (0..FRAMES).map(|frame| (tick(&mut alone, frame), tick(&mut crowd, frame))).unzip();
    ensure!(traces.iter().all(|trace| *trace == Trace::default()), "a sleeping agent called the game");

    let (alone, crowd) = (median(alone), median(crowd));
    report.table(&format!("{SLEEPERS} sleeping agents"), &["engine", "ns a tick", "of one alone"])?;
    for (engine, ns) in [(AGENTS, alone), (CROWD, crowd)] {
        let row = Row { agents: Some(SLEEPERS), ns: Some(ns), ..Row::new("sleep", engine) };
        report.row(row.with("of_one_alone", ns / alone), &[&engine, &figure(ns), &figure(ns / alone)])?;
    }
    Ok(())
}
