//! Whether working out a reload takes time in proportion to the size of the tree.

use aicc_compiler::{Compiler, Disk};
use aicc_runtime::Time;
use anyhow::{Context, Result, ensure};

use super::project::{Project, root_of};
use crate::clock::{busy_time, median};
use crate::engines::aicc::AGENTS;
use crate::report::{Report, Row, figure};
use crate::trace::Trace;
use crate::workloads::{Goblin, Workload};

const SIZES: [usize; 2] = [2_000, 20_000];
const ROUNDS: usize = 9;

pub fn run(report: &mut Report) -> Result<()> {
    report.table("Matching a tree with an edit of it", &["nodes", "ms", "ns a node", "against the smallest"])?;
    let mut smallest = None;
    for nodes in SIZES {
        let ns = measure(nodes)? / nodes as f64;
        let ratio = ns / *smallest.get_or_insert(ns);
        let row =
            Row { ns: Some(ns), ..Row::new("matching", AGENTS) }.with("nodes", nodes).with("against_smallest", ratio);
        report.row(row, &[&nodes, &figure(ns * nodes as f64 / 1e6), &figure(ns), &figure(ratio)])?;
    }
    Ok(())
}

/// The hard case: every condition is retuned and every branch wrapped, so that only look-alikes are left to go by.
fn measure(nodes: usize) -> Result<f64> {
    let project = Project::new()?;
    let edited = root_of(nodes, 1).replace("[attack,", "[Commit(attack),");
    let paths = [project.write("old.ron", &root_of(nodes, 0))?, project.write("new.ron", &edited)?];
    let [old, new] = paths.map(|path| Compiler::new(Disk).compile(path).blob.context("the tree does not compile"));
    let (old, new, mut times) = (Goblin::load(&old?)?, new?, Vec::new());
    for _ in 0..ROUNDS {
        // Loaded afresh, since a behaviour keeps what it has worked out.
        let (mut agent, new, mut host, mut is_whole) = (old.spawn(0), Goblin::load(&new)?, Trace::default(), false);
        agent.tick(&mut host, Time::ZERO, &[]);
        times.push(busy_time(|| is_whole = agent.reload(&new, &mut host, Time::ZERO).lost.is_empty()));
        ensure!(is_whole, "the reload lost something");
    }
    Ok(median(times))
}
