//! Runs the real `aicc check` and measures it. The benchmark links the command, and starts itself to stand in for it.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode, Output};

use anyhow::{Context, Result, ensure};

use crate::clock::{median, time};
use crate::engines::aicc::AGENTS;
use crate::heap;
use crate::report::{Report, Row, figure};

/// Set in a process that is to be the command: to [`COUNTED`], or to anything else to run at full speed.
const ROLE: &str = "AICC_BENCH_COMMAND";
const COUNTED: &str = "counted";
const TIMED_RUNS: usize = 3;

pub const COLUMNS: [&str; 3] = ["input", "ms", "peak heap MB"];

/// Runs the command, if this process was started for that. A counted run ends standard error with its peak heap.
pub fn serve() -> Option<ExitCode> {
    if env::var_os(ROLE)? != COUNTED {
        return Some(aicc_cli::main());
    }
    let (status, usage) = heap::count(aicc_cli::main);
    eprintln!("\n{}", usage.peak);
    Some(status)
}

/// Reports on `aicc check PATH`, whose every output must be as `is_right` expects.
pub fn measure(workload: &str, case: &str, path: &Path, is_right: fn(&Output) -> bool, to: &mut Report) -> Result<()> {
    let check = |role: &str| -> Result<(Output, f64)> {
        let mut command = Command::new(env::current_exe()?);
        let (output, ns) = time(|| command.env(ROLE, role).arg("check").arg(path).output());
        let output = output?;
        let [findings, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
        ensure!(is_right(&output), "`aicc check` on {case} gave {}:\n{findings:.2000}{errors:.2000}", output.status);
        Ok((output, ns))
    };
    let counted = String::from_utf8(check(COUNTED)?.0.stderr)?;
    let peak: i64 = counted.lines().last().unwrap_or_default().parse().context("the command gave no peak heap")?;
    let ns = median((0..TIMED_RUNS).map(|_| Ok(check("timed")?.1)).collect::<Result<Vec<_>>>()?);
    let row = Row { ns: Some(ns), bytes: Some(peak), ..Row::new(workload, AGENTS) }.with("case", case);
    Ok(to.row(row, &[&case, &figure(ns / 1e6), &figure(peak as f64 / 1e6)])?)
}
