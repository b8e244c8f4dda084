//! Moving running agents to an edited behaviour, against ticking them.

use anyhow::{Result, ensure};

use crate::clock::{Frame, busy_time, median};
use crate::engines::aicc::{Agents, Reloading, Together};
use crate::inputs::{Columns, Spread, play};
use crate::options::Options;
use crate::report::{Report, Row, figure};
use crate::trace::Trace;
use crate::workloads::Workload;

const AGENTS: usize = 10_000;
const RELOADS: u32 = 20;
const FRAMES_BETWEEN: u32 = 5;

pub fn run<W: Workload>(_: &Options, report: &mut Report) -> Result<()> {
    report.table(&format!("Reloading {AGENTS} agents"), &["workload", "engine", "ns an agent", "ticks' worth"])?;
    let alone = measure::<W, Agents<_>>(report)?;
    let together = measure::<W, Together<_>>(report)?;
    ensure!(alone == together, "agents alone and in a crowd made different calls across reloads of {}", W::NAME);
    Ok(())
}

/// Makes the edit and takes it back, in turns, and gives the calls that came of it all.
fn measure<W: Workload, E: Reloading<W::Inputs>>(report: &mut Report) -> Result<Vec<Trace>> {
    let blobs = [W::edited_blob()?, W::blob()?];
    let mut engine = E::spawn(&W::load(&blobs[1])?, AGENTS);
    let mut inputs = W::Inputs::new(AGENTS, Spread::Mixed, W::PACE);
    let (mut traces, mut ticks, mut reloads) = (vec![Trace::default(); AGENTS], Vec::new(), Vec::new());
    for (round, blob) in (0..RELOADS).zip(blobs.iter().cycle()) {
        let frames = round * FRAMES_BETWEEN..(round + 1) * FRAMES_BETWEEN;
        play(&mut inputs, frames.clone(), |inputs, now| {
            engine.write(inputs);
            ticks.push(busy_time(|| engine.tick(&mut traces, now)));
        });
        let edited = W::load(blob)?;
        reloads.push(busy_time(|| engine.reload(&edited, &mut traces, Frame(frames.end).time())));
    }
    let reload = median(reloads);
    let (ns, worth) = (reload / AGENTS as f64, reload / median(ticks));
    let row = Row::new(format!("reload-{}", W::NAME), E::NAME).with("ticks_worth", worth);
    let row = Row { agents: Some(AGENTS), inputs: Some(Spread::Mixed), ns: Some(ns), ..row };
    report.row(row, &[&W::NAME, &E::NAME, &figure(ns), &figure(worth)])?;
    Ok(traces)
}
