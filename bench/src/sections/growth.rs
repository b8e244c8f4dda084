//! Whether the heap grows over many reloads.

use anyhow::Result;

use crate::clock::Frame;
use crate::engines::aicc::{Agents, Reloading, Together};
use crate::heap;
use crate::inputs::{Columns, Spread};
use crate::report::{Report, Row};
use crate::trace::Trace;
use crate::workloads::{Boss, Workload};

type Inputs = <Boss as Workload>::Inputs;

const AGENTS: usize = 16;
/// Even, so that the run ends on the behaviour that it began with.
const RELOADS: u32 = 10_000;

pub fn run(report: &mut Report) -> Result<()> {
    let title = format!("Live heap bytes of {AGENTS} bosses over {RELOADS} reloads");
    report.table(&title, &["engine", "before", "after", "growth"])?;
    measure::<Agents<_>>(report)?;
    measure::<Together<_>>(report)
}

fn measure<E: Reloading<Inputs>>(report: &mut Report) -> Result<()> {
    let blobs = [Boss::edited_blob()?, Boss::blob()?];
    let (mut inputs, mut traces) = (Inputs::new(AGENTS, Spread::Mixed, Boss::PACE), [Trace::default(); AGENTS]);
    let (live, _) = heap::count(|| -> Result<_> {
        let mut engine = E::spawn(&Boss::load(&blobs[1])?, AGENTS);
        let mut before = None;
        for (frame, blob) in (0..=RELOADS).map(Frame).zip(blobs.iter().cycle()) {
            inputs.move_to(frame);
            engine.write(&inputs);
            engine.tick(&mut traces, frame.time());
            engine.reload(&Boss::load(blob)?, &mut traces, frame.time());
            before.get_or_insert(heap::so_far().live);
        }
        Ok((before.unwrap_or_default(), heap::so_far().live))
    });
    let (before, after) = live?;
    let row = Row { agents: Some(AGENTS), bytes: Some(after - before), ..Row::new("growth", E::NAME) };
    let row = row.with("reloads", RELOADS).with("bytes_before", before).with("bytes_after", after);
    Ok(report.row(row, &[&E::NAME, &before, &after, &(after - before)])?)
}
