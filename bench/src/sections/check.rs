//! `aicc check` on many files, and on large ones.

use anyhow::Result;

use super::command;
use super::project::{Project, root_of};
use crate::report::Report;

pub fn run(report: &mut Report) -> Result<()> {
    report.table("aicc check", &command::COLUMNS)?;
    for (files, nodes) in [(1_000, 100), (10_000, 100), (1, 2_000), (1, 20_000)] {
        let project = Project::new()?;
        for file in 0..files {
            project.write(format!("{file}.ron"), &root_of(nodes, file))?;
        }
        let case = format!("{files} file{} of {nodes} nodes", if files == 1 { "" } else { "s" });
        command::measure("check", "check", &case, &project.trees(), |output| output.status.success(), report)?;
    }
    Ok(())
}
